import Glibc
import Posix

/// A file from some offset on, behind the read and seek callbacks that C libraries take. The
/// libraries never see a path, so nothing in a file can make them open another.
final class FileStream {
  private let file: File
  private let start: Int
  private(set) var position = 0
  /// The last read error. It is kept here because libraries mistake one for damage or for the end.
  private var readFailure: Failure?

  init(_ file: File, from start: Int) {
    self.file = file
    self.start = start
  }

  var size: Int { max(file.status.size - start, 0) }
  /// The pointer to pass to callbacks. It is valid only while the stream is alive.
  var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  static func at(_ context: UnsafeMutableRawPointer?) -> FileStream? {
    context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// Returns the count read, or -1.
  func read(into buffer: UnsafeMutableRawPointer?, count: Int) -> Int {
    let got = pread(file.descriptor, buffer, count, start + position)
    if got < 0 { readFailure = .last } else { position += got }
    return got
  }

  /// Returns the new position, or -1.
  func seek(by offset: Int64, from whence: Int32) -> Int64 {
    let origin = whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0
    guard let target = Int(exactly: Int128(origin) + Int128(offset)), (0..<1 << 60).contains(target)
    else { return -1 }
    position = target
    return Int64(target)
  }

  func checkReads() throws(Failure) {
    if let readFailure { throw readFailure }
  }
}
