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
  init(from parcel: inout IPCMessage) throws(Failure)
  func pack(into parcel: inout IPCMessage)
}

/// An array of plain numbers, packed in one copy.
struct Block<Element: BitwiseCopyable>: Packable {
  let elements: [Element]

  init(_ elements: [Element]) { self.elements = elements }

  init(from parcel: inout IPCMessage) throws(Failure) {
    elements = try parcel.takeRaw(count: Int(from: &parcel))
  }

  func pack(into parcel: inout IPCMessage) {
    parcel.add(elements.count)
    parcel.addRaw(elements)
  }
}

extension Int: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) { self = try parcel.takeRaw(count: 1)[0] }
  func pack(into parcel: inout IPCMessage) { parcel.addRaw([self]) }
}

extension Double: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    let number: Double = try parcel.takeRaw(count: 1)[0]
    self = number.isFinite ? number : 0
  }

  func pack(into parcel: inout IPCMessage) { parcel.addRaw([self]) }
}

extension String: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self = String(decoding: try Path(from: &parcel).bytes, as: UTF8.self).plainLine()
  }

  func pack(into parcel: inout IPCMessage) { parcel.add(Path(self)) }
}

extension Path: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(bytes: try Block(from: &parcel).elements)
  }

  func pack(into parcel: inout IPCMessage) { parcel.add(Block(bytes)) }
}

extension Array: Packable where Element: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self = []
    for _ in 0..<Swift.max(try Int(from: &parcel), 0) { append(try parcel.take()) }
  }

  func pack(into parcel: inout IPCMessage) {
    parcel.add(count)
    for element in self { parcel.add(element) }
  }
}

extension Optional: Packable where Wrapped: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) { self = try [Wrapped](from: &parcel).first }
  func pack(into parcel: inout IPCMessage) { parcel.add(map { [$0] } ?? []) }
}
