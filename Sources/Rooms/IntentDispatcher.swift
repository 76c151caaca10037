package import Core
import Crypto
package import Runtime
import Store

/// Takes an intent to its room. It limits the sender's rate, and carries out the parts of an intent
/// that reach beyond the room: those about items, devices, speakers and groups.
@MainActor
package final class IntentDispatcher {
  /// Who sends an intent, and to which room.
  package struct Origin {
    package let room: RoomController
    package let caller: Caller
    let network: String
    /// The round trip of the caller's socket, which a quiz allows for.
    let roundTrip: TimeSpan

    package init(room: RoomController, caller: Caller, network: String, roundTrip: TimeSpan = .zero)
    {
      self.room = room
      var caller = caller
      caller.address = network
      self.caller = caller
      self.network = network
      self.roundTrip = roundTrip
    }
  }

  private let registry: RoomRegistry
  private let members: Members
  private let limiter: RateLimiter
  private let items: Items
  private let quizLibrary: any QuizLibrary
  private let inputNames: [String]
  private let speakers: Speakers
  private let observers: [any RoomObserver]
  private let scheduler: any Scheduler

  package init(
    registry: RoomRegistry, members: Members, limiter: RateLimiter, items: Items,
    quizLibrary: any QuizLibrary, inputNames: [String], speakers: Speakers,
    observers: [any RoomObserver], scheduler: any Scheduler
  ) {
    self.registry = registry
    self.members = members
    self.limiter = limiter
    self.items = items
    self.quizLibrary = quizLibrary
    self.inputNames = inputNames
    self.speakers = speakers
    self.observers = observers
    self.scheduler = scheduler
  }

  /// `answer` is called at once, except for a quiz's start, which waits for its questions.
  package func submit(
    _ intent: RoomIntent, id: IntentID?, from asker: Origin,
    then answer: @escaping @MainActor (Outcome) -> Void
  ) {
    let origin = (intent.steersPlayback ? inLeader(asker) : nil) ?? asker
    let ticket = id.map { Ticket(sender: origin.caller.sender, id: $0) }
    if let earlier = ticket.flatMap(origin.room.model.outcome(of:)) { return answer(earlier) }
    do throws(Refusal) {
      try charge(intent.activity, to: origin)
      if case .quiz(.start(let settings, _)) = intent {
        try startQuiz(settings, id: id, from: origin, then: answer)
      } else {
        answer(try apply(intent, id: id, from: origin))
      }
    } catch {
      answer(.refused(error))
    }
  }

  package func charge(_ activity: Activity, to origin: Origin) throws(Refusal) {
    let payers = members.access.payers(of: origin.caller, in: origin.room.id, at: origin.network)
    try limiter.charge(activity, to: payers)
  }

  /// Someone in a follower steers the group if they have that right in its leader.
  private func inLeader(_ origin: Origin) -> Origin? {
    guard let leader = origin.room.leader,
      let caller = members.access.caller(origin.caller, inOther: leader.id)
    else { return nil }
    return Origin(room: leader, caller: caller, network: origin.network)
  }

  private func startQuiz(
    _ settings: QuizSettings, id: IntentID?, from origin: Origin,
    then answer: @escaping @MainActor (Outcome) -> Void
  ) throws(Refusal) {
    try origin.room.model.quiz.checkStart(by: origin.caller)
    try quizLibrary.dealQuestions(settings, for: origin.room.saved) { [self] questions in
      do throws(Refusal) {
        // The room may have been deleted meanwhile.
        _ = try registry.room(origin.room.id)
        answer(try apply(.quiz(.start(settings, try questions.get())), id: id, from: origin))
      } catch {
        answer(.refused(error))
      }
    }
  }

  private func apply(_ asked: RoomIntent, id: IntentID?, from origin: Origin) throws(Refusal)
    -> Outcome
  {
    guard let intent = try complete(asked, from: origin) else { return .superseded }
    try check(intent, from: origin)
    if case .moderation(let moderation) = intent {
      try members.moderate(moderation, in: origin.room, by: origin.caller)
    }
    if case .group(let grouping) = intent {
      try Groups(registry: registry).apply(grouping, to: origin.room, by: origin.caller)
    }
    // Choosing music for a follower takes it out of its group.
    if intent.choosesTrack, origin.room.leader != nil, origin.caller.manages(origin.room.id) {
      try origin.room.model.checkAlone(intent, from: origin.caller, now: scheduler.now)
      origin.room.follow(nil)
    }
    let outcome = origin.room.submit(intent, id: id, from: origin.caller)
    if outcome == .applied { applyBeyondRoom(intent, from: origin) }
    return outcome
  }

  /// Fills in what only the server knows. Nil for a step from an entry that is no longer current.
  private func complete(_ intent: RoomIntent, from origin: Origin) throws(Refusal) -> RoomIntent? {
    switch intent {
    case .quiz(.answer(var answer)):
      answer.roundTrip = origin.roundTrip
      return .quiz(.answer(answer))
    case .party(.request(let track, _)):
      return .party(.request(track, isGuestUpload: items.provider(of: track).isGuestUpload(track)))
    case .podcast(.step(let direction, let from)):
      try origin.room.model.checkCanChooseTrack(by: origin.caller, now: scheduler.now)
      let entry = origin.room.model.visiblePlayback.destination(now: scheduler.now).entry
      guard from == nil || from == entry?.id else { return nil }
      let current = entry?.track ?? TrackID("")
      let next = try items.provider(of: current).neighbour(of: current, direction)
      return .podcast(.play(next, from: nil))
    default:
      return intent
    }
  }

  /// The checks that a room cannot make, as it knows nothing of items or of other rooms.
  private func check(_ intent: RoomIntent, from origin: Origin) throws(Refusal) {
    if case .podcast(.mark(let episode, _)) = intent, !origin.room.offers(episode) {
      throw Refusal(unknown: episode)
    }
    if case .live(.playInput(let name?)) = intent,
      origin.room.saved.isOpen || !inputNames.contains(name)
    {
      throw Refusal(.unknownInput, "This room has no input \(name.quoted).")
    }
    for track in intent.tracks {
      guard origin.room.offers(track) else { throw Refusal(unknown: track) }
      try items.provider(of: track).checkPlayable(track)
    }
    if case .device(.rename) = intent, let member = origin.caller.sender.member,
      members.isMutedAnywhere(member)
    {
      throw Refusal(.muted, "You cannot change your name while a host has muted you.")
    }
  }

  private func applyBeyondRoom(_ intent: RoomIntent, from origin: Origin) {
    let room = origin.room
    let sender = origin.caller.sender.member
    switch intent {
    case .device(.configure(let named, let settings)):
      guard let member = named ?? sender else { break }
      members.changeProfile(of: member) { settings.apply(to: &$0.settings) }
    case .device(.rename(let name)):
      if let sender { members.changeProfile(of: sender) { $0.name = name } }
    case .device(.pair(let left, let right)):
      let volume = members.access.settings(of: left).volume
      for (member, channel) in [(left, ChannelMode.left), (right, .right)] {
        let change = SettingsChange(channel: channel, volume: volume)
        members.changeProfile(of: member) { change.apply(to: &$0.settings) }
      }
    case .device(.claimSpeakers):
      speakers.claim(for: room.id)
    case .moderation(let moderation) where moderation.action == .ban:
      for observer in observers { observer.memberWasBanned(moderation.member, from: room) }
    case .options:
      members.change { $0.setLocked(room.model.options.isLocked, room: room.id) }
    case .party(.request), .party(.vote), .party(.voteSkip):
      if let sender { room.broadcast.notify(sender, .ownVotesChanged) }
    case .quiz(.answer):
      if let sender { room.broadcast.notify(sender, .ownScoreChanged) }
    default:
      break
    }
  }
}
