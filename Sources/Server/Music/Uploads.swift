import Core
import Library
import Media
import Posix
import Store
import Transport

/// The files that rooms have been sent. Each is stored under its track's id.
@MainActor
final class Uploads {
  /// A file has this ending until its track is in the database.
  nonisolated static let unfinished = ".part"

  let folder: Path
  let worker: Worker
  let helper: Helper
  let services: Services
  private(set) var ledger: UploadQuotas
  private let library: MusicLibrary
  private var byRoom: [RoomID: [TrackID]] = [:]

  init(in folder: Path, library: MusicLibrary, services: Services) throws(Failure) {
    (self.folder, self.library, self.services) = (folder, library, services)
    (worker, helper) = (try Worker(), services.helper(.scanning))
    ledger = UploadQuotas(limits: services.limits)
    finishInterrupted()
    let files = library.catalog.files.values.lazy.map(\.value).filter { $0.owner != nil }
    for var file in files.sorted(by: { $0.touched < $1.touched }) {
      guard let room = file.owner else { continue }
      ledger.add(file.stamp.size, in: room)
      byRoom[room, default: []].append(file.track.id)
      // Copied here from a backup, it must pass analysis again.
      guard let stamp = try? FileStatus(of: file.location).stamp, stamp.size == file.stamp.size,
        stamp != file.stamp
      else { continue }
      (file.stamp, file.analysis) = (stamp, nil)
      library.put([file])
    }
  }

  var rooms: [RoomID] { Array(byRoom.keys) }

  func tracks(in room: RoomID) -> [Track] {
    byRoom[room]?.compactMap { library.catalog[$0]?.track } ?? []
  }

  /// Follow with `keep` or `abandon`.
  func reserve(_ bytes: Int, in room: SavedRoom, isGuest: Bool) throws(Refusal) {
    try ledger.reserve(bytes, in: room.id, isOpen: room.isOpen, isGuest: isGuest)
  }

  func abandon(_ bytes: Int, in room: RoomID, isGuest: Bool) {
    ledger.settle(bytes, in: room, isGuest: isGuest, isKept: false)
  }

  func keep(_ file: LibraryFile, in room: RoomID, isGuest: Bool) {
    ledger.settle(file.stamp.size, in: room, isGuest: isGuest, isKept: true)
    byRoom[room, default: []].append(file.track.id)
    library.put([file])
  }

  func delete(_ id: TrackID, from room: LiveRoom, then done: @escaping @MainActor () -> Void)
    throws(Refusal)
  {
    guard byRoom[room.id]?.contains(id) == true else {
      throw Refusal(.unknownTrack, "The room has no upload \(id.text.quoted).")
    }
    discard([id], from: room.id, unqueue: { room.arrange(.removeTracks([id])) }, then: done)
  }

  func deleteAll(in room: RoomID) { discard(byRoom[room] ?? [], from: room) }

  func discard(
    _ ids: [TrackID], from room: RoomID, unqueue: @escaping @MainActor () -> Void = {},
    then done: @escaping @MainActor () -> Void = {}
  ) {
    let files = ids.compactMap { library.catalog[$0] }
    for file in files { ledger.remove(file.stamp.size, in: room) }
    let kept = byRoom[room]?.filter { [gone = Set(ids)] in !gone.contains($0) } ?? []
    byRoom[room] = kept.isEmpty ? nil : kept
    // Under this name, a crash leaves both the track and its file, or neither.
    let doomed = files.map { folder / ($0.track.id.text + Self.unfinished) }
    onDisk {
      for (file, path) in zip(files, doomed) { try? File.rename(file.location, to: path) }
    } then: { [self] in
      unqueue()
      for id in ids { library.remove(upload: id) }
      services.journal.whenSaved { [self] _ in onDisk({ doomed.forEach(File.remove) }, then: done) }
    }
  }

  private func onDisk(_ work: @escaping Worker.Job, then next: @escaping @MainActor () -> Void) {
    worker.run { [services] in
      work()
      services.mailbox.post(next)
    }
  }

  /// After a crash: a file whose track was saved gets its name, and any other is removed.
  private func finishInterrupted() {
    for name in (try? Folder.visibleNames(in: folder)) ?? []
    where name.text.hasSuffix(Self.unfinished) {
      if let file = library.catalog[TrackID(name.stemAndExtension.stem)], file.owner != nil {
        try? File.rename(folder / name, to: file.location)
      } else {
        File.remove(folder / name)
      }
    }
  }
}
