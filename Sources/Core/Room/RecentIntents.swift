/// How each sender's latest intents ended, so that a repeated one is applied once.
struct RecentIntents: Sendable {
  static let outcomesPerSender = 64
  /// Beyond this many senders, the least recently active quarter are forgotten.
  static let maxSenders = 2048

  /// One sender's latest outcomes.
  private struct Account {
    var outcomes: [(id: IntentID, outcome: Outcome)] = []
    var lastUse = 0
  }

  private var accounts: [Sender: Account] = [:]
  private var uses = 0

  func outcome(of ticket: Ticket) -> Outcome? {
    accounts[ticket.sender]?.outcomes.last { $0.id == ticket.id }?.outcome
  }

  mutating func record(_ outcome: Outcome, for ticket: Ticket) {
    var account = accounts.removeValue(forKey: ticket.sender) ?? Account()
    if accounts.count >= Self.maxSenders {
      let cut = accounts.values.map(\.lastUse).sorted()[Self.maxSenders / 4]
      accounts = accounts.filter { $0.value.lastUse > cut }
    }
    uses += 1
    account.outcomes.removeAll { $0.id == ticket.id }
    account.outcomes = account.outcomes.suffix(Self.outcomesPerSender - 1) + [(ticket.id, outcome)]
    account.lastUse = uses
    accounts[ticket.sender] = account
  }
}
