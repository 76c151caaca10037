/// The bodies of the latest audio messages. In a crowd, those who are served at about the same time get
/// the same packets, and one copy of a body is much quicker than a copy of each packet.
package struct PacketBytesCache {
  private struct Entry {
    /// Holding the packet keeps its memory from being used for another.
    let first: [UInt8]
    let count: Int
    let bytes: [UInt8]
  }

  private static let maxEntries = 8

  private var entries: [Entry] = []

  package init() {}

  /// A run is known by its length, and by its first packet's place in memory.
  mutating func bytes(of packets: ArraySlice<[UInt8]>) -> [UInt8] {
    let first = packets.first ?? []
    let known = entries.lastIndex { $0.count == packets.count && $0.first.address == first.address }
    // All empty arrays have one address.
    if let known, !first.isEmpty { return entries[known].bytes }
    var bytes: [UInt8] = []
    bytes.reserveCapacity(packets.reduce(0) { $0 + 2 + $1.count })
    AudioMessage.write(packets, to: &bytes)
    if entries.count == Self.maxEntries { entries.removeFirst() }
    entries.append(Entry(first: first, count: packets.count, bytes: bytes))
    return bytes
  }
}

extension [UInt8] {
  fileprivate var address: UInt { withUnsafeBytes { UInt(bitPattern: $0.baseAddress) } }
}
