package import Core
import Library
package import Media
package import Posix
package import Rooms
package import Runtime
package import Store

/// The files that rooms have been sent. Each is stored under its track's id.
@MainActor
package final class Uploads: RoomObserver {
  package let quotas: UploadQuotas
  let folder: Path
  let worker: Worker
  let helper: Helper
  let store: WriteBehindStore
  let scheduler: any Scheduler
  private let library: MusicLibrary
  private var byRoom: [RoomID: [TrackID]] = [:]
  private var reservations: [TrackID: UploadQuotas.Usage] = [:]
  /// Where each guest's upload came from, for those of this run.
  private var addresses: [TrackID: String] = [:]

  /// Uploads of any room that is not among `rooms` are deleted: a crash can come between a room's
  /// deletion and theirs.
  package init(
    in folder: Path, of rooms: Set<RoomID>, limits: Limits, library: MusicLibrary, helper: Helper,
    store: WriteBehindStore, scheduler: any Scheduler
  ) throws(Failure) {
    self.folder = folder
    self.library = library
    self.helper = helper
    self.store = store
    self.scheduler = scheduler
    worker = try scheduler.makeWorker()
    quotas = UploadQuotas(limits: limits)
    finishInterrupted()
    let files = library.catalog.files.values.lazy.map(\.value).filter { $0.owner != nil }
    for file in files.sorted(by: { $0.touched < $1.touched }) { restore(file) }
    for room in byRoom.keys where !rooms.contains(room) { roomWasDeleted(room) }
  }

  package func tracks(in room: RoomID) -> [Track] {
    byRoom[room]?.compactMap { library.catalog[$0]?.track } ?? []
  }

  /// The uploads that may play without a DJ choosing them.
  func approvedTracks(in room: SavedRoom) -> [TrackID] {
    let all = byRoom[room.id] ?? []
    guard room.snapshot.options.guestUploadsNeedApproval else { return all }
    let queued = Set(room.snapshot.bookmark.queue.entries.map(\.track))
    return all.filter { library.catalog[$0]?.guestUploader == nil || queued.contains($0) }
  }

  /// With the uploads that are in progress.
  package func usage(in room: RoomID) -> [UploadQuotas.Usage] {
    keptUsage(in: room) + reservations.values.filter { $0.room == room }
  }

  package func delete(
    _ id: TrackID, from room: RoomController, then finish: @escaping @MainActor () -> Void
  ) throws(Refusal) {
    guard byRoom[room.id]?.contains(id) == true else {
      throw Refusal(.unknownTrack, "The room has no upload \(id.text.quoted).")
    }
    discard(
      [id], from: room.id, unqueue: { room.submitAsServer(.removeTracks([id])) }, then: finish)
  }

  package func roomWasDeleted(_ id: RoomID) { discard(byRoom[id] ?? [], from: id) }

  package func memberWasBanned(_ member: MemberID, from room: RoomController) {
    let own =
      byRoom[room.id]?.filter { library.catalog[$0]?.guestUploader == .member(member) } ?? []
    guard !own.isEmpty else { return }
    discard(own, from: room.id, unqueue: { room.submitAsServer(.removeTracks(Set(own))) })
  }

  package func discard(
    _ ids: [TrackID], from room: RoomID, unqueue: @escaping @MainActor () -> Void = {},
    then finish: @escaping @MainActor () -> Void = {}
  ) {
    let files = ids.compactMap { library.catalog[$0] }
    for id in ids { addresses[id] = nil }
    let gone = Set(ids)
    let kept = byRoom[room]?.filter { !gone.contains($0) } ?? []
    byRoom[room] = kept.isEmpty ? nil : kept
    // With the files renamed first, a crash leaves both a track and its file, or neither.
    let partials = files.map { folder / ($0.track.id.text + DataFolder.partialSuffix) }
    worker.run {
      for (file, path) in zip(files, partials) { try? File.rename(file.location, to: path) }
    } then: { [self] in
      unqueue()
      for id in ids { library.remove(upload: id) }
      store.whenSaved { [self] _ in worker.run({ partials.forEach(File.remove) }, then: finish) }
    }
  }

  /// Reserves space for an upload, or changes how much it has. Follow with `keep` or `abandon`.
  func reserve(_ usage: UploadQuotas.Usage, for id: TrackID, isOpenRoom: Bool) throws(Refusal) {
    let others = byRoom.keys.flatMap(keptUsage) + reservations.filter { $0.key != id }.values
    try quotas.check(usage, isOpenRoom: isOpenRoom, beside: others)
    reservations[id] = usage
  }

  func abandon(_ id: TrackID) { reservations[id] = nil }

  func keep(_ file: LibraryFile, in room: RoomID) {
    addresses[file.track.id] = reservations.removeValue(forKey: file.track.id)?.guest?.address
    byRoom[room, default: []].append(file.track.id)
    library.put([file])
  }

  private func keptUsage(in room: RoomID) -> [UploadQuotas.Usage] {
    (byRoom[room] ?? []).compactMap { library.catalog[$0] }.map { file in
      let guest = file.guestUploader.map { Guest(sender: $0, address: addresses[file.track.id]) }
      return UploadQuotas.Usage(
        room: room, bytes: file.storedBytes, guest: guest, isInProgress: false)
    }
  }

  private func restore(_ saved: LibraryFile) {
    guard let room = saved.owner else { return }
    byRoom[room, default: []].append(saved.track.id)
    // A file that was copied here from a backup must pass analysis again.
    guard let stamp = try? FileStatus(of: saved.location).stamp, stamp.size == saved.stamp.size,
      stamp != saved.stamp
    else { return }
    var file = saved
    file.stamp = stamp
    file.analysis = nil
    library.put([file])
  }

  /// After a crash, a partial file whose track was saved gets its name, and any other is removed.
  private func finishInterrupted() {
    for name in (try? Folder.visibleNames(in: folder)) ?? []
    where name.text.hasSuffix(DataFolder.partialSuffix) {
      if let file = library.catalog[TrackID(name.stemAndExtension.stem)], file.owner != nil {
        try? File.rename(folder / name, to: file.location)
      } else {
        File.remove(folder / name)
      }
    }
  }
}
