import Audio
import Core
import Library
import Posix
import Transport
import Wire

/// Runs one room's machine: gives it events and the time, and carries out its effects.
@MainActor
final class LiveRoom {
  /// A text message that is encoded once, however many members it goes to.
  struct Bulletin {
    var revision = 1
    fileprivate var bytes: [UInt8]?

    fileprivate mutating func outdate() {
      revision += 1
      bytes = nil
    }
  }

  let id: RoomID
  let feed: Feed
  var audience = Audience()
  private(set) var model: Room
  private(set) var state = Bulletin()
  private(set) var members = Bulletin()

  private let library: MusicLibrary
  private let console: Console
  /// A folder that has vanished fails thousands of tracks in a second.
  private var notices = RateLimit(perSecond: 5)
  private var isPreparing = false
  private var nextToPrepare: TrackID?
  private lazy var deadline = Timer { [unowned self] in handle(.deadlinePassed) }

  init(id: RoomID, model: Room, feed: Feed, library: MusicLibrary, console: Console) {
    self.id = id
    self.model = model
    self.feed = feed
    self.library = library
    self.console = console
    feed.onEvent = { [weak self] in self?.handle($0) }
    feed.onNewAudio = { [weak self] in self?.audience.offerAudio() }
  }

  var view: RoomView {
    RoomView(of: model, at: EventLoop.now) { [library] in library.catalog[$0]?.track }
  }

  func stateMessage() -> [UInt8] {
    let bytes = state.bytes ?? ServerMessage.state(view).json.bytes
    state.bytes = bytes
    return bytes
  }

  func membersMessage() -> [UInt8] {
    let bytes = members.bytes ?? ServerMessage.members(model.roster).json.bytes
    members.bytes = bytes
    return bytes
  }

  func submit(_ intent: Intent, id: IntentID?, from sender: Sender, role: Role) -> Outcome {
    if role.controlsPlayback, case .enqueue(let tracks, _) = intent,
      let unknown = tracks.first(where: { library.catalog[$0] == nil })
    {
      return .refused(Refusal(.unknownTrack, "The library has no track \(unknown.text.quoted)."))
    }
    let result = model.submit(intent, id: id, from: sender, role: role, now: EventLoop.now)
    perform(result.effects)
    return result.outcome
  }

  func join(_ session: Session, as member: Member) {
    audience.add(session, of: member.id)
    // The newcomer should be told where the room is now, not where it last changed.
    state.bytes = nil
    changeRoster { $0.join(member) }
  }

  func leave(_ session: Session, as member: MemberID) {
    audience.remove(session, of: member)
    changeRoster { $0.leave(member) }
  }

  func changeRoster(_ change: (inout Roster) -> Void) {
    change(&model.roster)
    members.outdate()
    // In a crowd, each member learns of it at their next pulse instead.
    guard audience.sessions.count <= Roster.longestListing else { return }
    for session in audience.sessions.values { session.offerMembers() }
  }

  func changeLead(_ change: (inout CommitLead) -> Void) { change(&model.lead) }

  private func handle(_ event: PlaybackEvent) {
    perform(model.handle(event, now: EventLoop.now))
  }

  private func perform(_ effects: [PlaybackEffect]) {
    if effects.contains(.broadcastState) { broadcastState() }
    for effect in effects {
      switch effect {
      case .broadcastState: break
      case .audio(let command): perform(command)
      case .announceSkipped(let track, let reason): announceSkipped(track, reason: reason)
      case .answer(let ticket, let outcome):
        guard case .member(let member) = ticket.sender else { break }
        for session in audience.sessions(of: member) { session.send(.result(ticket.id, outcome)) }
      }
    }
    if let due = model.playback.deadline { deadline.fire(after: due - EventLoop.now) }
  }

  private func perform(_ command: AudioCommand) {
    switch command {
    case .prepare(let track):
      prepare(track)
    case .seek(let track, let position):
      // A track that has left the library fails like a file that has gone.
      feed.seek(location(of: track) ?? Path(""), to: position, index: library.index(of: track))
    case .start(let splice):
      feed.start(splice)
      for session in audience.sessions.values { audience.awaitAudio(session) }
    case .stop(let track):
      feed.stop(keeping: track.flatMap(location))
    case .follow(let track):
      feed.follow(with: track.flatMap(location))
      // Not needed to play it, but it corrects a false length and makes the first seek quick.
      if let track, nextToPrepare == nil { prepare(track) }
    }
  }

  /// One at a time, and only the newest request waits.
  private func prepare(_ track: TrackID) {
    guard !isPreparing else {
      nextToPrepare = track
      return
    }
    isPreparing = true
    let claimed = library.catalog[track]?.track.duration
    library.prepare(track) { [self] result in
      isPreparing = false
      if let next = nextToPrepare.take() { prepare(next) }
      switch result {
      case .success(let index):
        if index.duration != claimed { broadcastState() }
        handle(.trackBecameReady(track, duration: index.duration))
      case .failure(let failure):
        handle(.preparationFailed(track, reason: failure.reason))
      }
    }
  }

  private func location(of track: TrackID) -> Path? { library.catalog[track]?.location }

  private func broadcastState() {
    state.outdate()
    for session in audience.sessions.values { session.offerState() }
  }

  private func announceSkipped(_ id: TrackID, reason: String) {
    guard notices.allows(now: EventLoop.now), let file = library.catalog[id] else { return }
    console.print("Skipped \(file.location.text.quoted): \(reason).")
    let notice = ServerMessage.skipped(id, title: file.track.title, reason: reason).json.bytes
    for session in audience.sessions.values { session.send(encoded: notice) }
  }
}
