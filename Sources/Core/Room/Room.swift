/// Everything a room decides, composed of its parts.
package struct Room: Sendable {
  package let name: String
  package private(set) var playback: Playback
  package var roster: Roster
  package var lead = CommitLead() {
    didSet { playback.lead = lead.span }
  }
  /// The latest test sound, which may be over.
  package private(set) var signal: Signal?
  package private(set) var options: RoomOptions
  private var ledger: IntentLedger

  package init(
    name: String, limits: Limits, options: RoomOptions = RoomOptions(), bookmark: Bookmark? = nil
  ) {
    self.name = name
    self.options = options
    playback = bookmark.map(Playback.init) ?? Playback(queueLimit: limits.queueEntries)
    roster = Roster(limit: limits.listenersPerRoom)
    ledger = IntentLedger(seeksPerSecond: limits.seeksPerSecond)
  }

  /// An outcome of `accepted` is followed by an `answer` effect, if the intent has an id.
  package mutating func submit(
    _ intent: Intent, id: IntentID?, from sender: Sender, role: Role, now: ServerInstant
  ) -> (outcome: Outcome, effects: [PlaybackEffect]) {
    guard role.controlsPlayback else {
      return (.refused(Refusal(.forbidden, "Only a DJ or the host controls playback.")), [])
    }
    let ticket = id.map { Ticket(sender: sender, id: $0) }
    if let earlier = ticket.flatMap(ledger.outcome(of:)) { return (earlier, []) }
    do {
      try ledger.admit(intent, from: sender, now: now)
    } catch {
      return (.refused(error), [])
    }
    let result = playback.submit(intent, ticket: ticket, now: now)
    if let ticket { ledger.record(result.outcome, for: ticket) }
    recordAnswers(in: result.effects)
    return result
  }

  /// Starts or ends a signal. For the other device intents, which reach beyond this room, it only
  /// checks that they are allowed.
  package mutating func admit(
    _ intent: DeviceIntent, from sender: Sender, role: Role, now: ServerInstant
  ) throws(Refusal) {
    try intent.check(from: sender, role: role, roster: roster)
    guard case .signal(let request) = intent else { return }
    signal = request.map { Signal($0, start: StreamGrid.boundary(atOrAfter: now + lead.span)) }
  }

  package mutating func change(_ change: OptionsChange, as role: Role) throws(Refusal) {
    try change.apply(to: &options, as: role)
  }

  package func checkUpload(as role: Role) throws(Refusal) {
    guard role.controlsPlayback || options.guestUploads else {
      throw Refusal(.forbidden, "In this room only a DJ or the host may upload.")
    }
  }

  package mutating func handle(_ event: PlaybackEvent, now: ServerInstant) -> [PlaybackEffect] {
    let effects = playback.handle(event, now: now)
    recordAnswers(in: effects)
    return effects
  }

  private mutating func recordAnswers(in effects: [PlaybackEffect]) {
    for case .answer(let ticket, let outcome) in effects { ledger.record(outcome, for: ticket) }
  }
}
