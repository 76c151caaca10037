import CZlib

/// Undoes gzip on a body that arrives in pieces.
final class Gunzip {
  private static let pieceBytes = 64 * 1024

  /// zlib remembers the stream's address.
  private let stream = UnsafeMutablePointer<z_stream>.allocate(capacity: 1)
  private let output = UnsafeMutableRawBufferPointer.allocate(byteCount: pieceBytes, alignment: 1)
  private var status: Int32

  init() {
    stream.initialize(to: z_stream())
    status = tutti_gunzip_init(stream)
  }

  deinit {
    inflateEnd(stream)
    stream.deallocate()
    output.deallocate()
  }

  /// Whether a body that starts with `piece` is what its header says. Some hosts label plain ones.
  func fits(_ piece: UnsafeRawBufferPointer) -> Bool {
    stream.pointee.total_in > 0 || [0x1f, 0x78].contains(piece.first)
  }

  var isFinished: Bool { status == Z_STREAM_END }
  var isDamaged: Bool { ![Z_OK, Z_BUF_ERROR, Z_STREAM_END].contains(status) }

  /// Passes on what `piece` holds. Returns false if it is damaged, or once `receive` does.
  func expand(_ piece: UnsafeRawBufferPointer, to receive: (UnsafeRawBufferPointer) -> Bool) -> Bool
  {
    stream.pointee.next_in = .init(mutating: piece.bindMemory(to: UInt8.self).baseAddress)
    stream.pointee.avail_in = uInt(clamping: piece.count)
    repeat {
      if isFinished {
        // One gzip member may follow another. Anything else after the end is padding.
        guard stream.pointee.avail_in > 0, stream.pointee.next_in.pointee == 0x1f else { break }
        inflateReset(stream)
      }
      stream.pointee.next_out = output.bindMemory(to: UInt8.self).baseAddress
      stream.pointee.avail_out = uInt(output.count)
      status = inflate(stream, Z_NO_FLUSH)
      let expanded = UnsafeRawBufferPointer(
        rebasing: output.dropLast(Int(stream.pointee.avail_out)))
      guard !isDamaged, expanded.isEmpty || receive(expanded) else { return false }
    } while stream.pointee.avail_in > 0 || stream.pointee.avail_out == 0
    return true
  }
}
