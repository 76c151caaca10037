/// The kinds of action that have separate rate limits, so that too much of one blocks no other.
package enum Activity: Sendable {
  case seek, scrub, edit, setting, chat, reaction, vote, answer, read, listing, clip, fetch, rejoin
  /// These three happen before there is a member, so only the address is charged.
  case firstJoin, wrongCode, newRoom
}

/// Rate-limits each sender and each address. An address gets several senders' allowance, as a party
/// shares one address.
package struct Throttle: Sendable {
  /// The limit on accounts that have not yet refilled. Beyond it, newcomers wait.
  private static let maxAccounts = 200_000

  /// Whose allowance an action is charged to.
  package enum Payer: Hashable, Sendable {
    case member(MemberID)
    case key(RoomID, Role)
    /// Each role at an address has its own allowance, so that guests cannot use up the host's.
    case address(String, Role = .listener)
    /// All addresses together.
    case everyone
  }

  /// The key of one allowance.
  private struct Account: Hashable {
    let activity: Activity
    let payer: Payer
  }

  private let limits: Limits
  private var accounts: [Account: RateLimit] = [:]

  package init(limits: Limits) {
    self.limits = limits
  }

  /// Charges all of `payers` or none, so that a member's flood does not use up their address.
  package mutating func charge(
    _ activity: Activity, count: Int = 1, to payers: [Payer], now: ServerInstant
  ) throws(Refusal) {
    try check(activity, count: count, for: payers, now: now)
    for payer in payers {
      let fresh = allowance(activity, of: payer)
      accounts[Account(activity: activity, payer: payer), default: fresh].spend(count, now: now)
    }
  }

  package func check(_ activity: Activity, count: Int = 1, for payers: [Payer], now: ServerInstant)
    throws(Refusal)
  {
    for payer in payers {
      let account = accounts[Account(activity: activity, payer: payer)]
      let isFull = account == nil && accounts.count >= Self.maxAccounts
      guard let wait = isFull ? .seconds(1) : account?.wait(for: count, now: now) else { continue }
      let origin = if case .address = payer { " from this address" } else { "" }
      throw Refusal(.rateLimited, "Too many \(activity.noun)\(origin).", wait: wait)
    }
  }

  /// Drops the accounts whose allowance is full again. Call this about once a second.
  package mutating func forgetRefilled(now: ServerInstant) {
    if !accounts.isEmpty { accounts = accounts.filter { $0.value.refilledAt > now } }
  }

  private func allowance(_ activity: Activity, of payer: Payer) -> RateLimit {
    let connections = limits.connectionsPerAddress
    var (burst, perSecond): (Int, Double) =
      switch activity {
      case .seek: (limits.seeksPerSecond, Double(limits.seeksPerSecond))
      case .edit: (200, 50)
      case .setting, .scrub: (10, 10)
      case .chat: (max(limits.chatsPerMinute / 10, 1), Double(limits.chatsPerMinute) / 60)
      case .reaction, .vote, .answer: (20, 4)
      case .read: (300, 50)
      case .listing: (20, 4)
      case .clip: (60, 6)
      case .fetch: (20, 0.2)
      case .rejoin: (120, 2)
      case .firstJoin: (max(connections, 32), Double(max(connections, 32)) / 10)
      // Codes have 8 digits. All addresses together get 4,500 guesses in a code's 15 minutes.
      case .wrongCode: payer == .everyone ? (100, 5) : (10, 1 / 12)
      case .newRoom: (3, 1 / 600)
      }
    if case .address = payer, ![.firstJoin, .wrongCode, .newRoom].contains(activity) {
      let share = max(connections / 16, 2)
      burst = burst * share
      perSecond = perSecond * Double(share)
    }
    return RateLimit(burst: burst, perSecond: perSecond)
  }
}

extension Activity {
  fileprivate var noun: String {
    switch self {
    case .seek, .scrub: "seeks"
    case .edit: "edits"
    case .setting: "changes"
    case .chat: "messages"
    case .reaction: "reactions"
    case .vote: "requests and votes"
    case .answer: "answers"
    case .read, .listing: "calls"
    case .clip: "previews"
    case .fetch: "feeds fetched"
    case .rejoin, .firstJoin: "joins"
    case .wrongCode: "wrong codes"
    case .newRoom: "new rooms"
    }
  }
}
