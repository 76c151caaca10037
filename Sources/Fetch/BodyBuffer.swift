/// A response's body, as libcurl's write callback gathers it.
final class BodyBuffer {
  private let limit: Int
  private(set) var bytes: [UInt8] = []
  private(set) var isTooLarge = false

  init(limit: Int) {
    self.limit = limit
  }

  /// The pointer to pass to `receive`. It does not keep the buffer alive.
  var reference: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  /// Returns the number of bytes taken. Anything but `count` ends the transfer.
  static func receive(
    _ start: UnsafeRawPointer?, count: Int, into reference: UnsafeMutableRawPointer?
  ) -> Int {
    guard let reference else { return 0 }
    let buffer = Unmanaged<BodyBuffer>.fromOpaque(reference).takeUnretainedValue()
    return buffer.append(UnsafeRawBufferPointer(start: start, count: count)) ? count : 0
  }

  /// False, with nothing taken, if the body would pass its limit.
  func append(_ piece: UnsafeRawBufferPointer) -> Bool {
    guard piece.count <= limit - bytes.count else {
      isTooLarge = true
      return false
    }
    bytes += piece
    return true
  }
}
