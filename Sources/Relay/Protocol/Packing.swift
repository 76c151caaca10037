/// Bytes that are sent as they are.
typealias Blob = ArraySlice<UInt8>

/// A message was cut short, or holds a value that is out of range.
struct Malformed: Error {}

/// A value in the binary form that servers and relays exchange: its parts in order, with no names.
protocol Packable {
  func pack(into packer: inout Packer)
  init(from unpacker: inout Unpacker) throws(Malformed)
}

extension Packable {
  var packed: [UInt8] {
    var packer = Packer()
    pack(into: &packer)
    return packer.bytes
  }

  init?(unpacking bytes: Blob) {
    var unpacker = Unpacker(rest: bytes)
    try? self.init(from: &unpacker)
  }
}

struct Packer {
  fileprivate(set) var bytes: [UInt8] = []

  mutating func put<each Value: Packable>(_ values: repeat each Value) {
    for value in repeat each values { value.pack(into: &self) }
  }
}

struct Unpacker {
  var rest: Blob

  mutating func take<Value: Packable>() throws(Malformed) -> Value { try Value(from: &self) }

  /// Takes the number that says which case of an enum follows.
  mutating func takeCase() throws(Malformed) -> Int { try take() }

  /// Takes a value's parts, from which `make` may fail to make it.
  mutating func take<Parts: Packable, Value>(as make: (Parts) -> Value?) throws(Malformed) -> Value
  {
    guard let value = make(try take()) else { throw Malformed() }
    return value
  }

  /// Takes a count of things that each need at least one byte.
  fileprivate mutating func takeCount() throws(Malformed) -> Int {
    let count: Int = try take()
    guard (0...rest.count).contains(count) else { throw Malformed() }
    return count
  }
}

/// A zigzag varint, as in Protocol Buffers: seven bits in each byte, the lowest first.
extension Int64: Packable {
  func pack(into packer: inout Packer) {
    var bits = UInt64(bitPattern: (self << 1) ^ (self >> 63))
    while bits >= 0x80 {
      packer.bytes.append(UInt8(truncatingIfNeeded: bits) | 0x80)
      bits >>= 7
    }
    packer.bytes.append(UInt8(bits))
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    var bits: UInt64 = 0
    for shift in stride(from: UInt64(0), to: 64, by: 7) {
      guard let byte = unpacker.rest.popFirst() else { break }
      bits |= UInt64(byte & 0x7F) << shift
      guard byte >= 0x80 else {
        self = Int64(bits >> 1) ^ -Int64(bits & 1)
        return
      }
    }
    throw Malformed()
  }
}

/// Every `Int` in a message is a count, an offset or an id. The bound keeps their sums from overflowing.
extension Int: Packable {
  static let maxPacked = 1 << 56

  func pack(into packer: inout Packer) { packer.put(Int64(self)) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take { (number: Int64) in
      (0...Int64(Self.maxPacked)).contains(number) ? Int(exactly: number) : nil
    }
  }
}

extension Int32: Packable {
  func pack(into packer: inout Packer) { packer.put(Int64(self)) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take { (number: Int64) in Self(exactly: number) }
  }
}

extension UInt32: Packable {
  func pack(into packer: inout Packer) { packer.put(Int64(self)) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take { (number: Int64) in Self(exactly: number) }
  }
}

extension Bool: Packable {
  func pack(into packer: inout Packer) { packer.put(self ? 1 : 0) }
  init(from unpacker: inout Unpacker) throws(Malformed) { self = try unpacker.takeCase() != 0 }
}

extension Blob: Packable {
  func pack(into packer: inout Packer) {
    packer.put(count)
    packer.bytes += self
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    let count = try unpacker.takeCount()
    self = unpacker.rest.prefix(count)
    unpacker.rest.removeFirst(count)
  }
}

extension String: Packable {
  func pack(into packer: inout Packer) { packer.put(Blob(utf8)) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self.init(decoding: try Blob(from: &unpacker), as: UTF8.self)
  }
}

extension Optional: Packable where Wrapped: Packable {
  func pack(into packer: inout Packer) {
    packer.put(self != nil)
    self?.pack(into: &packer)
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try Bool(from: &unpacker) ? .some(try Wrapped(from: &unpacker)) : .none
  }
}

extension Array: Packable where Element: Packable {
  func pack(into packer: inout Packer) {
    packer.put(count)
    for element in self { element.pack(into: &packer) }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = []
    for _ in 0..<(try unpacker.takeCount()) { append(try unpacker.take()) }
  }
}

/// An enum that is sent as its place in `allCases`.
protocol PackableCase: Packable, CaseIterable, Equatable {}

extension PackableCase {
  func pack(into packer: inout Packer) { packer.put(Self.allCases.prefix { $0 != self }.count) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take { (place: Int) in Self.allCases.dropFirst(place).first }
  }
}
