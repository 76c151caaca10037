import Core
import Crypto
import Library
import Media
import Posix
import Store
import Transport

/// One file on its way from a request to the disk. Whatever goes wrong, it leaves nothing behind.
@MainActor
final class Upload: BodySink {
  private static let chunkBytes = 256 << 10
  /// The client waits while this many chunks do.
  private static let maxChunks = 4

  private let exchange: Exchange
  private let uploads: Uploads
  private let room: RoomID
  private let length: Int
  private let isGuest: Bool
  /// Throws once the sender may no longer upload, as after a ban.
  private let checkSender: () throws(Refusal) -> Void
  private var nextCheck = ServerInstant.origin
  /// Only ever shown. The file is stored under its id.
  private let name: Path
  private let id = TrackID(Secret.text(length: 14))
  private let done: (Result<Track, Refusal>) -> Void
  private let disk: Confined<UploadDraft?>
  private var chunk: [UInt8] = []
  private var chunksWaiting = 0
  private var isOver = false

  init(
    _ exchange: Exchange, length: Int, name: String, to room: SavedRoom, in uploads: Uploads,
    isGuest: Bool,
    checkSender: @escaping () throws(Refusal) -> Void,
    done: @escaping (Result<Track, Refusal>) -> Void
  ) throws(Refusal) {
    try uploads.reserve(length, in: room, isGuest: isGuest)
    (self.isGuest, self.checkSender) = (isGuest, checkSender)
    (self.exchange, self.length, self.room, self.uploads, self.done) = (
      exchange, length, room.id, uploads, done
    )
    let last = name.unicodeScalars.split { $0 == "/" || $0 == "\\" }.last.map(String.init)
    self.name = Path(last?.plainLine(limit: 255) ?? "Upload")
    disk = Confined(nil, to: uploads.worker)
    let path = uploads.folder / (id.text + Uploads.unfinished)
    onDisk { draft throws(Failure) in
      draft = try UploadDraft(path, length: length)
    } then: {
    }
  }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) {
    if EventLoop.now >= nextCheck {
      nextCheck = EventLoop.now + .seconds(1)
      do { try checkSender() } catch { fail(error) }
    }
    guard !isOver else { return }
    chunk += bytes
    if chunk.count >= Self.chunkBytes { writeChunk() }
  }

  func bodyEnded() {
    writeChunk()
    let (helper, folder, name, id) = (uploads.helper, uploads.folder, name, id)
    onDisk { draft throws(Failure) -> Result<LibraryFile, Failure>? in
      guard let draft = draft?.file else { return nil }
      try draft.flush()
      return Result { () throws(Failure) in
        try LibraryFile(
          describedAs: helper.describe(draft.path), file: File(draft.path), folder: folder,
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

  func bodyWasCut() { fail(Refusal(.invalidField, "The upload was cut short.")) }

  private func writeChunk() {
    chunksWaiting += 1
    if chunksWaiting >= Self.maxChunks { exchange.setReading(false) }
    onDisk { [bytes = Swift.exchange(&chunk, with: [])] draft throws(Failure) in
      try draft?.append(bytes)
    } then: { [self] in
      chunksWaiting -= 1
      exchange.setReading(true)
    }
  }

  /// The track is saved before the file gets its name, so that a crash between them can be mended.
  private func save(_ described: LibraryFile) {
    var file = described
    (file.track.id, file.owner) = (id, room)
    // Every upload lies in one folder, so an album is told by its name within the room.
    file.track.albumID = file.track.albumID.map { $0 + room.text }
    let journal = uploads.services.journal
    journal.record(durably: true) { $0.tracks[id] = SharedFile(file) }
    journal.whenSaved { [self, file] refusal in
      guard refusal == nil else {
        return fail(Self.refusal(Failure("the database cannot be written")))
      }
      onDisk { draft throws(Failure) in
        try draft.take()?.file.publish(as: file.location)
      } then: { [self] in
        isOver = true
        uploads.keep(file, in: room, isGuest: isGuest)
        done(.success(file.track))
      }
    }
  }

  private func fail(_ refusal: Refusal) {
    guard !Swift.exchange(&isOver, with: true) else { return }
    uploads.services.journal.record(durably: false) { $0.tracks[id] = .some(nil) }
    uploads.abandon(length, in: room, isGuest: isGuest)
    // The file is gone before the client hears.
    disk.run { [self, mailbox = uploads.services.mailbox] draft in
      draft = nil
      mailbox.post { self.done(.failure(refusal)) }
    }
  }

  private func onDisk<Value: Sendable>(
    _ work: @escaping @Sendable (inout UploadDraft?) throws(Failure) -> Value,
    then next: @escaping @MainActor (Value) -> Void
  ) {
    guard !isOver else { return }
    disk.run { [self, mailbox = uploads.services.mailbox] draft in
      do throws(Failure) {
        let value = try work(&draft)
        mailbox.post { if !self.isOver { next(value) } }
      } catch {
        draft = nil
        mailbox.post { self.fail(Self.refusal(error)) }
      }
    }
  }

  private static func refusal(_ failure: Failure) -> Refusal {
    Refusal(.storageFailed, "The server cannot store the file: \(failure.reason).")
  }
}

/// An upload's file, on the uploads' thread.
private struct UploadDraft {
  /// Left free for the database.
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
