package import Core
import Crypto
import Library
import Media
import Posix
import Runtime
package import Store

/// One file on its way from a request to the disk. Whatever goes wrong, it leaves nothing behind.
@MainActor
package final class Upload {
  private static let chunkBytes = 256 << 10
  /// The client is held back while this many chunks wait for the disk.
  private static let maxChunks = 4

  private let uploads: Uploads
  private var usage: UploadQuotas.Usage
  private let isOpenRoom: Bool
  /// Throws once the sender may no longer upload, as after a ban.
  private let checkSender: () throws(Refusal) -> Void
  /// Holds the client back, or lets it go on.
  private let setReading: (Bool) -> Void
  private var nextCheck = ServerInstant.origin
  /// This is only ever shown. The file is stored under its id.
  private let name: Path
  private let id = TrackID(Secret.text(length: 14))
  private let done: (Result<Track, Refusal>) -> Void
  private let disk: Confined<PartialFile?>
  private var chunk: [UInt8] = []
  private var chunksWaiting = 0
  private var isOver = false

  package init(
    length: Int, name: String, to room: SavedRoom, in uploads: Uploads,
    guest: Guest?,
    checkSender: @escaping () throws(Refusal) -> Void, setReading: @escaping (Bool) -> Void,
    done: @escaping (Result<Track, Refusal>) -> Void
  ) throws(Refusal) {
    usage = UploadQuotas.Usage(room: room.id, bytes: length, guest: guest, isInProgress: true)
    isOpenRoom = room.isOpen
    try uploads.quotas.check(length: length)
    try uploads.reserve(usage, for: id, isOpenRoom: isOpenRoom)
    self.uploads = uploads
    self.checkSender = checkSender
    self.setReading = setReading
    self.done = done
    let last = name.unicodeScalars.split { $0 == "/" || $0 == "\\" }.last.map(String.init)
    self.name = Path(last?.plainLine(limit: 255) ?? "Upload")
    disk = Confined(nil, to: uploads.worker)
    let path = uploads.folder / (id.text + DataFolder.partialSuffix)
    onDisk { partial throws(Failure) in
      partial = try PartialFile(path, length: length)
    } then: {
    }
  }

  package func append(_ bytes: UnsafeRawBufferPointer) {
    if uploads.scheduler.now >= nextCheck {
      nextCheck = uploads.scheduler.now + .seconds(1)
      do { try checkSender() } catch { fail(error) }
    }
    guard !isOver else { return }
    chunk += bytes
    if chunk.count >= Self.chunkBytes { writeChunk() }
  }

  package func finish() {
    writeChunk()
    onDisk {
      [helper = uploads.helper, folder = uploads.folder, name, id] partial throws(Failure)
        -> Result<LibraryFile, Failure>? in
      guard let file = partial?.file else { return nil }
      try file.flush()
      return Result { () throws(Failure) in
        try LibraryFile(
          describedAs: helper.describe(file.path), file: File(file.path), folder: folder,
          name: Path(id.text), shownName: name)
      }
    } then: { [self] described in
      switch described {
      case .success(let file): save(file)
      case .failure(let failure) where failure.code == nil:
        fail(Refusal(.notAudio, "\(name.text.quoted) cannot be played: \(failure.reason)."))
      case .failure(let failure): fail(Self.refusal(failure))
      case nil: break
      }
    }
  }

  package func cancel() { fail(Refusal(.invalidField, "The upload was cut short.")) }

  private func writeChunk() {
    chunksWaiting += 1
    if chunksWaiting >= Self.maxChunks { setReading(false) }
    onDisk { [bytes = exchange(&chunk, with: [])] partial throws(Failure) in
      try partial?.append(bytes)
    } then: { [self] in
      chunksWaiting -= 1
      setReading(true)
    }
  }

  /// The track is saved before the file gets its name, so that a crash between them can be mended.
  private func save(_ described: LibraryFile) {
    var file = described
    file.track.id = id
    file.owner = usage.room
    file.guestUploader = usage.guest?.sender
    usage.bytes = file.storedBytes
    do { try uploads.reserve(usage, for: id, isOpenRoom: isOpenRoom) } catch { return fail(error) }
    // Every upload lies in one folder, so an album is told by its name within the room.
    file.track.albumID = file.track.albumID.map { $0 + usage.room.text }
    uploads.store.record(durably: true) { $0.tracks[id] = SharedFile(file) }
    uploads.store.whenSaved { [self, file] refusal in
      guard refusal == nil else {
        return fail(Self.refusal(Failure("the database cannot be written")))
      }
      onDisk { partial throws(Failure) in
        try partial.take()?.file.publish(as: file.location)
      } then: { [self] in
        isOver = true
        uploads.keep(file, in: usage.room)
        done(.success(file.track))
      }
    }
  }

  private func fail(_ refusal: Refusal) {
    guard !isOver else { return }
    isOver = true
    uploads.store.record(durably: false) { $0.tracks[id] = .some(nil) }
    uploads.abandon(id)
    // The file is gone before the client hears.
    disk.run { partial in
      partial = nil
    } then: { [self] in
      done(.failure(refusal))
    }
  }

  private func onDisk<Value: Sendable>(
    _ work: @escaping @Sendable (inout PartialFile?) throws(Failure) -> Value,
    then next: @escaping @MainActor (Value) -> Void
  ) {
    guard !isOver else { return }
    disk.run { partial -> Result<Value, Failure> in
      do throws(Failure) {
        return .success(try work(&partial))
      } catch {
        partial = nil
        return .failure(error)
      }
    } then: { [self] result in
      switch result {
      case .success(let value): if !isOver { next(value) }
      case .failure(let failure): fail(Self.refusal(failure))
      }
    }
  }

  private static func refusal(_ failure: Failure) -> Refusal {
    Refusal(.storageFailed, "The server cannot store the file: \(failure.reason).")
  }
}

/// An upload's file, on the uploads' thread.
private struct PartialFile {
  /// This much of the disk is left free for the database.
  private static let spareBytes = 32 << 20
  /// More unwritten data than this would hold up the database's own flushes.
  private static let bytesPerFlush = 8 << 20

  let file: AtomicFile
  private var unflushed = 0

  init(_ path: Path, length: Int) throws(Failure) {
    guard try Folder.freeBytes(in: path.parent ?? path) - Self.spareBytes >= length else {
      throw Failure("its disk is full")
    }
    file = try AtomicFile(path)
  }

  mutating func append(_ bytes: [UInt8]) throws(Failure) {
    try file.append(bytes)
    unflushed += bytes.count
    guard unflushed >= Self.bytesPerFlush else { return }
    unflushed = 0
    try file.flush()
  }
}
