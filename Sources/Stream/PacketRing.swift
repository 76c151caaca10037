/// The stretch of one encoding of a room's stream that may still be needed. Packets are numbered
/// by their place on the stream's grid.
package struct PacketRing: Sendable {
  /// Packets that are kept after they have been heard: enough for a decoder's pre-roll.
  package static let historyPackets = 5

  package private(set) var first: Int
  private var packets: [[UInt8]] = []

  package init(first: Int) {
    self.first = first
  }

  package var end: Int { first + packets.count }

  package mutating func append(_ newPackets: some Sequence<[UInt8]>) {
    packets += newPackets
  }

  package mutating func forget(before index: Int) {
    guard index > first else { return }
    packets.removeFirst(min(index - first, packets.count))
    first = index
  }

  /// Up to `count` packets. None if `index` has been forgotten.
  package func packets(from index: Int, count: Int) -> ArraySlice<[UInt8]> {
    index < first ? [] : packets.dropFirst(index - first).prefix(count)
  }
}
