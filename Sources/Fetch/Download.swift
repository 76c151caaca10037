/// A response's body, as libcurl's write callback gathers it.
final class Download {
  private let limit: Int
  private(set) var bytes: [UInt8] = []
  private(set) var isTooLarge = false

  init(limit: Int) {
    self.limit = limit
  }

  /// For `receive`. It does not keep the download alive.
  var reference: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  /// Returns how much it took. Anything but `count` ends the transfer.
  static func receive(
    _ start: UnsafeRawPointer?, count: Int, into reference: UnsafeMutableRawPointer?
  ) -> Int {
    guard let reference else { return 0 }
    let download = Unmanaged<Download>.fromOpaque(reference).takeUnretainedValue()
    return download.append(UnsafeRawBufferPointer(start: start, count: count)) ? count : 0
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
