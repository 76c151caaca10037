/// What each sender lately asked for: to pace their seeks, and to apply a repeated intent once.
struct IntentLedger: Sendable {
  static let outcomesPerSender = 64
  /// Past this, the senders heard from longest ago are forgotten.
  static let mostSenders = 1024

  private struct Account {
    var seeks: RateLimit
    var outcomes: [(id: IntentID, outcome: Outcome)] = []
    var lastHeard = ServerInstant.origin
  }

  private var accounts: [Sender: Account] = [:]
  private let seeksPerSecond: Int

  init(seeksPerSecond: Int) {
    self.seeksPerSecond = seeksPerSecond
  }

  func outcome(of ticket: Ticket) -> Outcome? {
    accounts[ticket.sender]?.outcomes.last { $0.id == ticket.id }?.outcome
  }

  mutating func admit(_ intent: Intent, from sender: Sender, now: ServerInstant) throws(Refusal) {
    if accounts[sender] == nil {
      if accounts.count >= Self.mostSenders,
        let idlest = accounts.min(by: { $0.value.lastHeard < $1.value.lastHeard })
      {
        accounts[idlest.key] = nil
      }
      accounts[sender] = Account(seeks: RateLimit(perSecond: seeksPerSecond))
    }
    accounts[sender]?.lastHeard = now
    if intent.movesPosition, accounts[sender]?.seeks.allows(now: now) == false {
      throw Refusal(
        .rateLimited, "More than \(seeksPerSecond) seeks a second. Try again in a second.")
    }
  }

  mutating func record(_ outcome: Outcome, for ticket: Ticket) {
    guard var outcomes = accounts[ticket.sender]?.outcomes else { return }
    outcomes.removeAll { $0.id == ticket.id }
    outcomes.append((ticket.id, outcome))
    accounts[ticket.sender]?.outcomes = outcomes.suffix(Self.outcomesPerSender)
  }
}
