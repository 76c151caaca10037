import Audio
package import Core
package import Transport

/// The players of one room's MP3 stream that this process writes to, and the backlog that they read.
@MainActor
package struct MP3Readers {
  /// A new reader gets this much at once, to fill its player's buffer. For the first it is silence.
  static let burstSeconds = 2
  /// A reader that is further behind than this has stalled, and is dropped.
  private static let backlogSeconds = 20
  /// They are all written to in one turn of the loop, which this keeps short.
  private static let maxCount = 1000

  private struct Reader {
    let body: any EndlessBody
    /// The next byte of the stream to send. Nil until the stream has begun.
    var offset: Int?
    /// Nil unless the reader asked for titles.
    var framing: ICYFraming?
  }

  package private(set) var backlog = MP3Readers.emptyBacklog(at: 0)
  private var readers: [Reader] = []

  package init() {}

  package var count: Int { readers.count }

  package func checkSpace() throws(Refusal) {
    guard count >= Self.maxCount else { return }
    throw Refusal(.roomFull, "The room's stream is full: it takes \(Self.maxCount) players.")
  }

  package mutating func add(_ body: any EndlessBody, withTitles: Bool) {
    var reader = Reader(body: body, framing: withTitles ? ICYFraming() : nil)
    serve(&reader)
    readers.append(reader)
  }

  /// Adds to the stream. Follow with `serveAll`.
  package mutating func append(_ bytes: some Collection<UInt8>, title: String) {
    backlog.append(Array(bytes), title: title)
  }

  /// Drops the backlog, for a copy of the stream that goes on at another offset.
  package mutating func restart(at offset: Int) {
    backlog = Self.emptyBacklog(at: offset)
    for index in readers.indices { readers[index].offset = nil }
  }

  package mutating func serveAll() {
    for index in readers.indices {
      var reader = readers[index]
      serve(&reader)
      readers[index] = reader
    }
  }

  package mutating func dropClosed() { readers.removeAll { !$0.body.isOpen } }

  mutating func closeAll() {
    for reader in exchange(&readers, with: []) { reader.body.close() }
  }

  private static func emptyBacklog(at offset: Int) -> MP3Backlog {
    MP3Backlog(capacity: backlogSeconds * MP3StreamEncoder.bytesPerSecond, start: offset)
  }

  /// The start of the first whole frame in the burst.
  private var burstStart: Int {
    let frame = MP3StreamEncoder.frameBytes
    let earliest = max(backlog.end - Self.burstSeconds * MP3StreamEncoder.bytesPerSecond, 0)
    return max(earliest / frame, (backlog.start + frame - 1) / frame) * frame
  }

  private func serve(_ reader: inout Reader) {
    guard backlog.end > backlog.start else { return }
    var offset = reader.offset ?? burstStart
    defer { reader.offset = offset }
    guard offset >= backlog.start else { return reader.body.close() }
    while let (audio, title) = backlog.chunk(from: offset) {
      let canWrite = reader.body.flush()
      guard canWrite else { return }
      offset += audio.count
      reader.body.write(reader.framing?.frame(audio, title: title) ?? Array(audio))
    }
  }
}
