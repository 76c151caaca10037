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
  private(set) var hasPlayed = false

  private let library: MusicLibrary
  private let mailbox: Mailbox
  private let console: Console
  /// A folder that has vanished fails thousands of tracks in a second.
  private var notices = RateLimit(perSecond: 5)
  private var shownCorrections = 0
  /// Ten thousand entries take many milliseconds to encode, and anyone in the room may ask.
  private var encodedQueue: (revision: [Int], json: JSON)?
  private lazy var preparer = Preparer(library: library) { [unowned self] in
    showCorrectedDurations()
    prepared($0, $1)
  }
  /// For tracks that nobody is waiting on. It corrects a false length, and makes seeks quick.
  private lazy var prefetcher = Preparer(library: library) { [unowned self] _, _ in
    showCorrectedDurations()
  }
  private lazy var deadline = Timer { [unowned self] in handle(.deadlinePassed) }

  init(
    id: RoomID, model: Room, feed: Feed, library: MusicLibrary, mailbox: Mailbox, console: Console
  ) {
    self.mailbox = mailbox
    self.id = id
    self.model = model
    self.feed = feed
    self.library = library
    self.console = console
    feed.onEvent = { [weak self] in self?.handle($0) }
    feed.onNewAudio = { [weak self] in self?.offerAudio() }
  }

  var view: RoomView {
    RoomView(of: model, at: EventLoop.now) { [library] in library.catalog[$0]?.track }
  }

  var wholeQueue: JSON {
    let revision = [model.playback.queue.revision, library.corrections]
    if let encodedQueue, encodedQueue.revision == revision { return encodedQueue.json }
    let json = JSON.encoded(view.queue(offset: 0, limit: .max).bytes)
    encodedQueue = (revision, json)
    return json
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

  func admit(_ intent: DeviceIntent, from sender: Sender, role: Role) throws(Refusal) {
    try model.admit(intent, from: sender, role: role, now: EventLoop.now)
    if case .signal = intent { broadcastState() }
  }

  func update(_ member: MemberID, to profile: Profile) {
    guard model.roster[member] != nil else { return }
    changeRoster { $0.update(member, to: profile) }
    for session in audience.sessions(of: member) { session.offerOwnMember() }
  }

  func join(_ attendee: any Attendee, as member: Member) {
    audience.add(attendee, of: member.id)
    // The newcomer should be told where the room is now, not where it last changed.
    state.bytes = nil
    changeRoster { $0.join(member) }
  }

  func leave(_ attendee: any Attendee, as member: MemberID) {
    audience.remove(attendee, of: member)
    changeRoster { $0.leave(member) }
  }

  private func changeRoster(_ change: (inout Roster) -> Void) {
    change(&model.roster)
    members.outdate()
    // In a crowd, each member learns of it at their next pulse instead.
    guard audience.count <= Roster.longestListing else { return }
    for session in audience.sessions { session.offerMembers() }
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
    if let due = [model.playback.deadline, model.playback.nextTrackChange].compactMap(\.self).min()
    {
      deadline.fire(after: due - EventLoop.now)
    }
  }

  private func perform(_ command: AudioCommand) {
    switch command {
    case .prepare(let track):
      guard let known = library.index(of: track) else { return preparer.prepare(track) }
      // The deck notices by itself if the file has changed since.
      prefetcher.prepare(track)
      mailbox.post { self.prepared(track, .success(known)) }
    case .seek(let track, let position):
      // A track that has left the library fails like a file that has gone.
      feed.seek(location(of: track) ?? Path(""), to: position, index: library.index(of: track))
    case .start(let splice):
      hasPlayed = true
      feed.start(splice)
      audience.awaitNewEpoch()
    case .stop(let track):
      feed.stop(keeping: track.flatMap(location))
    case .follow(let track):
      feed.follow(with: track.flatMap(location))
      if let track { prefetcher.prepare(track) }
    }
  }

  private func prepared(_ track: TrackID, _ result: Result<SeekIndex, Failure>) {
    switch result {
    case .success(let index): handle(.trackBecameReady(track, duration: index.duration))
    case .failure(let failure): handle(.preparationFailed(track, reason: failure.reason))
    }
  }

  private func showCorrectedDurations() {
    if exchange(&shownCorrections, with: library.corrections) != shownCorrections {
      broadcastState()
    }
  }

  private func location(of track: TrackID) -> Path? { library.catalog[track]?.location }

  private func broadcastState() {
    state.outdate()
    audience.offerState()
  }

  private func offerAudio() {
    for attendee in audience.takeHungry() { attendee.offerAudio() }
  }

  private func announceSkipped(_ id: TrackID, reason: String) {
    guard notices.allows(now: EventLoop.now), let file = library.catalog[id] else { return }
    console.print("Skipped \(file.location.text.quoted): \(reason).")
    let notice = ServerMessage.skipped(id, title: file.track.title, reason: reason).json.bytes
    for session in audience.sessions { session.send(encoded: notice) }
  }
}
