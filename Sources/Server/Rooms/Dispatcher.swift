import Core
import Crypto
import Feeds
import Library
import Store
import Transport

/// Paces what callers ask of a room, and carries out the parts of it that reach beyond the room.
@MainActor
struct Dispatcher {
  let directory: Directory
  let room: LiveRoom
  let caller: Caller
  let network: String
  /// Of the caller's socket.
  var roundTrip = TimeSpan.zero

  /// `answer` is called at once, but for a quiz's start, which waits for its questions.
  func submit(
    _ intent: RoomIntent, id: IntentID?, then answer: @escaping @MainActor (Outcome) -> Void
  ) {
    if let earlier = id.flatMap({ room.model.outcome(of: Ticket(sender: caller.sender, id: $0)) }) {
      return answer(earlier)
    }
    do throws(Refusal) {
      try charge(intent.activity)
      guard case .quiz(.start(let settings, _)) = intent else {
        return answer(apply(intent, id: id))
      }
      try room.model.quiz.checkStart(by: caller)
      try directory.quizmaster.deal(settings, in: room) { dealt in
        do throws(Refusal) {
          _ = try directory.room(room.id)
          answer(apply(.quiz(.start(settings, try dealt.get())), id: id))
        } catch {
          answer(.refused(error))
        }
      }
    } catch {
      answer(.refused(error))
    }
  }

  private func apply(_ asked: RoomIntent, id: IntentID?) -> Outcome {
    var intent = asked
    do throws(Refusal) {
      if case .quiz(.answer(var answer)) = intent {
        answer.roundTrip = roundTrip
        intent = .quiz(.answer(answer))
      }
      if case .podcast(.step(let direction, let from)) = intent {
        try room.model.checkChoice(by: caller, now: EventLoop.now)
        let entry = room.model.playback.destination(now: EventLoop.now).entry
        guard from == nil || from == entry?.id else { return .superseded }
        let shelf = directory.library.podcasts.shelf
        intent = .podcast(
          .play(try shelf.neighbour(of: entry?.track ?? TrackID(""), direction), from: nil))
      }
      if case .podcast(.mark(let episode, _)) = intent, !room.offers(episode) {
        throw Refusal(unknown: episode)
      }
      for track in intent.tracks { try checkPlayable(track) }
      if case .moderation(let moderation) = intent { try moderate(moderation) }
      if case .device(.rename) = intent,
        caller.sender.member.map(directory.isMutedSomewhere) == true
      {
        throw Refusal(.muted, "You cannot change your name while a host has muted you.")
      }
    } catch {
      return .refused(error)
    }
    let outcome = room.submit(intent, id: id, from: caller)
    if outcome == .applied { follow(intent) }
    return outcome
  }

  func charge(_ activity: Activity) throws(Refusal) {
    let payers = directory.access.payers(of: caller, in: room.id, at: network)
    try directory.throttle.charge(activity, to: payers, now: EventLoop.now)
  }

  /// Members who came in by the old link stay.
  func replaceLink(of role: Role) throws(Refusal) {
    try caller.require(.host, to: "replace a link")
    guard role < .host || caller.ownsRoom else {
      throw Refusal(.forbidden, "Only someone who holds the host's link may replace it.")
    }
    let old = Digest(of: room.saved.keys[role])
    room.replaceKey(of: role)
    let new = Digest(of: room.saved.keys[role])
    directory.changeAccess {
      $0.revoke(old)
      $0.invite(with: new, to: room.id, as: role)
      if role == .host, let member = caller.sender.member { $0.hand(new, to: member, in: room.id) }
    }
    if role == .listener { directory.codes.revoke(room.id) }
    room.updateMembers { $0.link == role ? directory.access.member($0.id, in: room.id) : nil }
  }

  private func checkPlayable(_ track: TrackID) throws(Refusal) {
    guard room.offers(track) else { throw Refusal(unknown: track) }
    guard let item = directory.library.podcasts.episode(track)?.episode.item, item.audio == nil
    else { return }
    throw Refusal(.noAudio, "The episode \(item.title.quoted) has no audio.")
  }

  private func moderate(_ moderation: Moderation) throws(Refusal) {
    try directory.changeAccess { access in
      Result { () throws(Refusal) in try access.moderate(moderation, in: room.id, by: caller) }
    }.get()
    do {
      _ = try directory.access.caller(moderation.member, in: room.id)
      room.update(directory.access.member(moderation.member, in: room.id))
    } catch {
      for session in room.audience.sessions(of: moderation.member) { session.dismiss(error) }
    }
  }

  private func follow(_ intent: RoomIntent) {
    let own = caller.sender.member
    switch intent {
    case .device(.configure(let named, let settings)):
      if let member = named ?? own { directory.change(member) { settings.apply(to: &$0.settings) } }
    case .device(.rename(let name)):
      if let own { directory.change(own) { $0.name = name } }
    case .device(.claimSpeakers):
      directory.speakers.claim(for: room.id)
    case .options:
      directory.changeAccess { $0.setLocked(room.model.options.isLocked, room: room.id) }
    case .party(.request), .party(.vote), .party(.voteSkip):
      for session in own.map(room.audience.sessions(of:)) ?? [] { session.offerOwnVotes() }
    case .quiz(.answer):
      for session in own.map(room.audience.sessions(of:)) ?? [] { session.offerOwnScore() }
    default:
      break
    }
  }
}
