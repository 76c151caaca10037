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
  package private(set) var quotas: UploadQuotas
  let folder: Path
  let worker: Worker
  let helper: Helper
  let store: WriteBehindStore
  let scheduler: any Scheduler
  private let library: MusicLibrary
  private var byRoom: [RoomID: [TrackID]] = [:]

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

  package func discard(
    _ ids: [TrackID], from room: RoomID, unqueue: @escaping @MainActor () -> Void = {},
    then finish: @escaping @MainActor () -> Void = {}
  ) {
    let files = ids.compactMap { library.catalog[$0] }
    for file in files { quotas.remove(file.stamp.size, in: room) }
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

  /// Follow with `keep` or `abandon`.
  func reserve(_ bytes: Int, in room: SavedRoom, isGuest: Bool) throws(Refusal) {
    try quotas.reserve(bytes, in: room.id, isOpen: room.isOpen, isGuest: isGuest)
  }

  func abandon(_ bytes: Int, in room: RoomID, isGuest: Bool) {
    quotas.finish(bytes, in: room, isGuest: isGuest, isKept: false)
  }

  func keep(_ file: LibraryFile, in room: RoomID, isGuest: Bool) {
    quotas.finish(file.stamp.size, in: room, isGuest: isGuest, isKept: true)
    byRoom[room, default: []].append(file.track.id)
    library.put([file])
  }

  private func restore(_ saved: LibraryFile) {
    guard let room = saved.owner else { return }
    quotas.add(saved.stamp.size, in: room)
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
