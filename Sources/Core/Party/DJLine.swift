/// The DJs who take turns. The line stores who is next, rather than an index of whose turn it is,
/// so that a DJ can leave at any moment without moving anyone's turn.
package struct DJLine: Equatable, Sendable {
  static let maxLength = 32
  /// A DJ who reloads, or whose phone drops out, keeps their place this long.
  static let grace = TimeSpan.seconds(30)

  /// The DJ who plays next is first, and the DJ who is playing is last.
  package private(set) var order: [MemberID]
  private var absentSince: [MemberID: ServerInstant] = [:]

  package init(order: [MemberID] = []) {
    self.order = order
  }

  /// Adds a DJ, who will play before the current DJ gets another turn.
  mutating func add(_ member: MemberID, playing: MemberID?) throws(Refusal) {
    guard !order.contains(member) else { return }
    guard order.count < Self.maxLength else {
      throw Refusal(.lineFull, "The line holds \(Self.maxLength) DJs.")
    }
    order.insert(
      member, at: playing != nil && order.last == playing ? order.count - 1 : order.count)
  }

  mutating func remove(_ member: MemberID) {
    order.removeAll { $0 == member }
    absentSince[member] = nil
  }

  mutating func turnBegan(of member: MemberID) {
    guard let place = order.firstIndex(of: member) else { return }
    order.append(order.remove(at: place))
  }

  mutating func dropAbsent(from roster: Roster, now: ServerInstant) {
    for member in order {
      absentSince[member] = roster[member] == nil ? absentSince[member] ?? now : nil
      if let since = absentSince[member], now - since >= Self.grace { remove(member) }
    }
  }

  /// Orders entries as one from each DJ in turn, then other people's, then the library's.
  func arranged(_ upcoming: [QueueEntry]) -> [QueueEntry] {
    let places = Dictionary(zip(order, 0...)) { first, _ in first }
    var picks = [[QueueEntry]](repeating: [], count: order.count)
    var others: [QueueEntry] = []
    for entry in upcoming {
      if let place = entry.addedBy?.sender?.member.flatMap({ places[$0] }) {
        picks[place].append(entry)
      } else {
        others.append(entry)
      }
    }
    let rounds = (0..<(picks.map(\.count).max() ?? 0)).flatMap { round in
      picks.compactMap { $0.dropFirst(round).first }
    }
    return rounds + others.fillerLast
  }
}
