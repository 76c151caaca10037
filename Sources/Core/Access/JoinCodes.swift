/// Short codes that stand for a room's listener link for a while.
package struct JoinCodes: Sendable {
  package static let digits = 8

  private let lifetime: TimeSpan
  /// The valid codes. A room has at most two.
  private var codes: [Int: (room: RoomID, expires: ServerInstant)] = [:]

  package init(limits: Limits) {
    lifetime = .seconds(60 * limits.codeMinutes)
  }

  /// A code for the room with at least half its lifetime left. An older code stays valid until it
  /// expires.
  package mutating func code(
    for room: RoomID, now: ServerInstant, using random: inout some RandomNumberGenerator
  ) -> (text: String, lasts: TimeSpan) {
    codes = codes.filter { $0.value.expires > now }
    var number = 0
    var lasts = lifetime
    if let fresh = codes.first(where: { $1.room == room && ($1.expires - now) * 2 > lifetime }) {
      number = fresh.key
      lasts = fresh.value.expires - now
    } else {
      repeat {
        number = Int.random(in: 10_000_000...99_999_999, using: &random)
      } while codes[number] != nil
      codes[number] = (room, now + lifetime)
    }
    return ("\(String(number).prefix(4)) \(String(number).suffix(4))", lasts)
  }

  /// The room that a typed code opens. Only the digits count, in whatever script they were typed.
  package func room(for typed: String, now: ServerInstant) -> RoomID? {
    let digits = typed.compactMap(\.wholeNumberValue).filter { $0 < 10 }
    guard digits.count == Self.digits, let code = codes[digits.reduce(0) { 10 * $0 + $1 }]
    else { return nil }
    return code.expires > now ? code.room : nil
  }

  package mutating func revoke(_ room: RoomID) { codes = codes.filter { $0.value.room != room } }
}
