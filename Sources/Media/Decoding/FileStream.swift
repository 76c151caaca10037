import Glibc
import Posix

/// A file from some offset on, behind the read and seek callbacks that C libraries take. The
/// libraries never see a path, so nothing in a file can make them open another.
final class FileStream {
  private static let readAheadBytes = 32_768

  private let file: File
  private let start: Int
  private let end: Int
  /// The stream that this one is a part of, which reports its read errors.
  private var whole: FileStream?
  private(set) var position = 0
  /// A read error that has not been reported. Libraries mistake one for damage or for the end.
  private var readFailure: Failure?
  private let readAhead = UnsafeMutableRawBufferPointer.allocate(
    byteCount: readAheadBytes, alignment: 1)
  /// The positions whose bytes `readAhead` holds.
  private var readAheadRange = 0..<0

  init(_ file: File, from start: Int, to end: Int = .max) {
    self.file = file
    self.start = start
    self.end = end
  }

  deinit { readAhead.deallocate() }

  /// Some of this stream, with a position of its own.
  func part(from offset: Int, to limit: Int? = nil) -> FileStream {
    let part = FileStream(file, from: start + offset, to: limit.map { start + $0 } ?? end)
    part.whole = whole ?? self
    return part
  }

  var size: Int { max(min(file.status.size, end) - start, 0) }
  /// The pointer to pass to callbacks. It is valid only while the stream is alive.
  var context: UnsafeMutableRawPointer { Unmanaged.passUnretained(self).toOpaque() }

  static func at(_ context: UnsafeMutableRawPointer?) -> FileStream? {
    context.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
  }

  /// Returns the count read, or -1.
  func read(into buffer: UnsafeMutableRawPointer?, count: Int) -> Int {
    guard readFailure == nil, whole?.readFailure == nil else { return -1 }
    let count = min(count, max(end - start - position, 0))
    do {
      let bytes = UnsafeMutableRawBufferPointer(start: buffer, count: buffer == nil ? 0 : count)
      let got =
        count < Self.readAheadBytes / 16
        ? try readBuffered(into: bytes) : try file.read(into: bytes, at: start + position)
      position += got
      return got
    } catch {
      (whole ?? self).readFailure = error
      return -1
    }
  }

  /// libmpg123 reads each frame's header and body by themselves, which would be two system calls.
  private func readBuffered(into buffer: UnsafeMutableRawBufferPointer) throws(Failure) -> Int {
    if position < readAheadRange.lowerBound || position + buffer.count > readAheadRange.upperBound {
      readAheadRange = 0..<0
      readAheadRange = position..<position + (try file.read(into: readAhead, at: start + position))
    }
    let count = min(buffer.count, readAheadRange.upperBound - position)
    let first = readAhead.baseAddress?.advanced(by: position - readAheadRange.lowerBound)
    buffer.copyMemory(from: UnsafeRawBufferPointer(start: first, count: count))
    return count
  }

  /// Returns the new position, or -1.
  func seek(by offset: Int64, from whence: Int32) -> Int64 {
    let origin = whence == SEEK_CUR ? position : whence == SEEK_END ? size : 0
    guard let target = Int(exactly: Int128(origin) + Int128(offset)), (0..<1 << 60).contains(target)
    else { return -1 }
    position = target
    return Int64(target)
  }

  /// The first bytes. The position stays as it is.
  func head(_ count: Int) -> [UInt8] {
    [UInt8](unsafeUninitializedCapacity: count) { buffer, filled in
      filled = max(part(from: 0).read(into: buffer.baseAddress, count: count), 0)
    }
  }

  func checkReads() throws(Failure) {
    if let failure = readFailure.take() { throw failure }
  }

  /// Runs a library's call. If a read failed meanwhile, that is the outcome, whatever the library
  /// made of it.
  func checkingReads<Value>(_ work: () throws(Failure) -> Value) throws(Failure) -> Value {
    let result = Result(catching: work)
    try checkReads()
    return try result.get()
  }
}
