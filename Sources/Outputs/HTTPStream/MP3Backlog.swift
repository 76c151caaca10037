/// The latest stretch of an MP3 stream, in chunks that each know their title. An offset counts bytes
/// from the stream's start.
package struct MP3Backlog {
  private struct Chunk {
    let offset: Int
    let bytes: [UInt8]
    let title: String
  }

  private let capacity: Int
  private var chunks: [Chunk] = []
  package private(set) var end: Int

  /// It keeps `capacity` bytes, and up to one chunk more.
  init(capacity: Int, start: Int) {
    end = start
    self.capacity = capacity
  }

  package var start: Int { chunks.first?.offset ?? end }

  mutating func append(_ bytes: [UInt8], title: String) {
    guard !bytes.isEmpty else { return }
    chunks.append(Chunk(offset: end, bytes: bytes, title: title))
    end += bytes.count
    let oldest = end - capacity
    chunks.removeAll { $0.offset + $0.bytes.count <= oldest }
  }

  /// The rest of the chunk that holds `offset`, or nil if none does.
  package func chunk(from offset: Int) -> (bytes: ArraySlice<UInt8>, title: String)? {
    guard offset < end, let chunk = chunks.last(where: { $0.offset <= offset }) else { return nil }
    return (chunk.bytes.dropFirst(offset - chunk.offset), chunk.title)
  }
}
