import Core
import Posix

/// Values packed for the other end of a helper's channel. Both ends are one build of the program,
/// but a file may have corrupted the helper, so unpacking checks every length.
struct IPCMessage {
  private static let garbled = Failure("its decoder gave a garbled answer")

  private(set) var bytes: ArraySlice<UInt8> = []

  init() {}

  init(_ bytes: [UInt8]) {
    self.bytes = bytes[...]
  }

  init(packing value: some Packable) {
    value.pack(into: &self)
  }

  mutating func add(_ values: any Packable...) {
    for value in values { value.pack(into: &self) }
  }

  mutating func take<Value: Packable>() throws(Failure) -> Value { try Value(from: &self) }

  fileprivate mutating func addRaw<Element: BitwiseCopyable>(_ elements: [Element]) {
    elements.withUnsafeBytes { bytes += $0 }
  }

  fileprivate mutating func takeRaw<Element: BitwiseCopyable>(count: Int) throws(Failure)
    -> [Element]
  {
    let stride = MemoryLayout<Element>.stride
    guard (0...bytes.count / stride).contains(count) else { throw Self.garbled }
    // Filling an array of no capacity writes to the storage that all empty arrays share.
    guard count > 0 else { return [] }
    defer { bytes = bytes.dropFirst(count * stride) }
    return [Element](unsafeUninitializedCapacity: count) { buffer, filled in
      bytes.prefix(count * stride).withUnsafeBytes(UnsafeMutableRawBufferPointer(buffer).copyMemory)
      filled = count
    }
  }
}

/// A value that can travel in an `IPCMessage`.
protocol Packable {
  init(from message: inout IPCMessage) throws(Failure)
  func pack(into message: inout IPCMessage)
}

/// An array of plain numbers, packed in one copy.
struct RawArray<Element: BitwiseCopyable>: Packable {
  let elements: [Element]

  init(_ elements: [Element]) { self.elements = elements }

  init(from message: inout IPCMessage) throws(Failure) {
    elements = try message.takeRaw(count: Int(from: &message))
  }

  func pack(into message: inout IPCMessage) {
    message.add(elements.count)
    message.addRaw(elements)
  }
}

extension Int: Packable {
  init(from message: inout IPCMessage) throws(Failure) { self = try message.takeRaw(count: 1)[0] }
  func pack(into message: inout IPCMessage) { message.addRaw([self]) }
}

extension Double: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    let number: Double = try message.takeRaw(count: 1)[0]
    self = number.isFinite ? number : 0
  }

  func pack(into message: inout IPCMessage) { message.addRaw([self]) }
}

extension String: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self = String(decoding: try Path(from: &message).bytes, as: UTF8.self).plainLine()
  }

  func pack(into message: inout IPCMessage) { message.add(Path(self)) }
}

extension Path: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(bytes: try RawArray(from: &message).elements)
  }

  func pack(into message: inout IPCMessage) { message.add(RawArray(bytes)) }
}

extension Array: Packable where Element: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self = []
    for _ in 0..<Swift.max(try Int(from: &message), 0) { append(try message.take()) }
  }

  func pack(into message: inout IPCMessage) {
    message.add(count)
    for element in self { message.add(element) }
  }
}

extension Optional: Packable where Wrapped: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self = try [Wrapped](from: &message).first
  }
  func pack(into message: inout IPCMessage) { message.add(map { [$0] } ?? []) }
}
