package import Core

/// Reads a Sendspin device's decrypted messages, and joins those that come in fragments. After a
/// refusal it cannot read further.
package struct SendspinReader {
  private static let jsonType: UInt8 = 0
  private static let fragmentType: UInt8 = 1
  private static let flags = (last: UInt8(1), first: UInt8(2))

  private let limits: Limits
  /// The fragments so far, with the type of the whole in front.
  private var partial: [UInt8]?

  package init(limits: Limits) {
    self.limits = limits
  }

  package mutating func read(_ plaintext: [UInt8]) throws(Refusal) -> SendspinRequest {
    guard let message = try join(plaintext) else { return .ignored }
    guard let type = message.first else { throw Refusal(.invalidField, "A message is empty.") }
    guard type == Self.jsonType else { return .ignored }
    return try SendspinRequest(parsing: Array(message.dropFirst()), limits: limits)
  }

  /// Nil while more fragments are to come.
  private mutating func join(_ plaintext: [UInt8]) throws(Refusal) -> [UInt8]? {
    let isFragment = plaintext.first == Self.fragmentType
    if !isFragment, partial == nil { return plaintext }
    let whole = (partial ?? []) + plaintext.dropFirst(2)
    guard isFragment, let flags = plaintext.dropFirst().first, flags < 4,
      (flags & Self.flags.first != 0) == (partial == nil),
      whole.first ?? Self.fragmentType != Self.fragmentType
    else { throw Refusal(.invalidField, "A message's fragments are out of order.") }
    guard whole.count <= limits.messageBytes else {
      throw Refusal(.tooLarge, "A message may hold up to \(limits.messageBytes) bytes.")
    }
    let isLast = flags & Self.flags.last != 0
    partial = isLast ? nil : whole
    return isLast ? whole : nil
  }
}
