import Audio
import Core
import Library
import Posix
import Store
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

  /// This many from the current one on are analysed before all else.
  private static let entriesToHurry = 4

  let feed: Feed
  var audience = Audience()
  private(set) var model: Room
  private(set) var state = Bulletin()
  private(set) var members = Bulletin()
  private(set) var hasPlayed = false

  /// As last handed to the journal.
  private(set) var saved: SavedRoom

  private let library: MusicLibrary
  private let services: Services
  private var leveller = Leveller()
  /// A folder that has vanished fails thousands of tracks in a second.
  private var notices = RateLimit(perSecond: 5)
  /// Ten thousand entries take many milliseconds to encode, and anyone in the room may ask.
  private var encodedQueue: (revision: [Int], json: JSON)?
  private lazy var preparer = Preparer(library: library) { [unowned self] in prepared($0, $1) }
  private lazy var deadline = Timer { [unowned self] in handle(.deadlinePassed) }

  init(_ saved: SavedRoom, feed: Feed, library: MusicLibrary, services: Services) {
    (self.saved, self.feed, self.library, self.services) = (saved, feed, library, services)
    model = Room(
      name: saved.name, limits: services.limits, options: saved.options, bookmark: saved.bookmark)
    feed.onEvent = { [weak self] in self?.handle($0) }
    feed.onNewAudio = { [weak self] in self?.offerAudio() }
    library.analyser.favour(saved.bookmark.queue.entries.lazy.map(\.track))
    if saved.bookmark.isPlaying { submit(.play) }
  }

  var id: RoomID { saved.id }
  var isPlaying: Bool { model.playback.destination(now: EventLoop.now).isPlaying }

  var view: RoomView {
    RoomView(of: model, at: EventLoop.now) { [library] in library.catalog[$0]?.track }
  }

  var wholeQueue: JSON {
    let revision = [model.playback.queue.revision, library.revision]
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
    var added: [TrackID] = []
    if role.controlsPlayback, case .enqueue(let tracks, _) = intent { added = tracks }
    if let unknown = added.first(where: { !library.offers($0, to: self.id) }) {
      return .refused(Refusal(.unknownTrack, "The library has no track \(unknown.text.quoted)."))
    }
    let result = model.submit(intent, id: id, from: sender, role: role, now: EventLoop.now)
    perform(result.effects)
    if result.outcome == .applied {
      library.analyser.favour(added)
      save(durably: true)
    }
    return result.outcome
  }

  /// On the server's own account.
  @discardableResult func submit(_ intent: Intent) -> Outcome {
    submit(intent, id: nil, from: .key(.admin), role: .admin)
  }

  func change(_ change: OptionsChange, as role: Role) throws(Refusal) {
    let wasLevelling = model.options.levelling
    try model.change(change, as: role)
    if model.options.levelling != wasLevelling {
      leveller = Leveller()
      handle(.mixChanged)
    }
    broadcastState()
    save(durably: true)
  }

  func save(durably: Bool) {
    (saved.options, saved.bookmark) = (model.options, model.playback.bookmark(now: EventLoop.now))
    services.journal.record(durably: durably) { $0.rooms[id] = saved }
  }

  /// Their tags or lengths are not what they were.
  func tracksChanged(_ tracks: Set<TrackID>) {
    guard let entry = model.playback.destination(now: EventLoop.now).entry else { return }
    let shown = [entry] + model.playback.timeline.segments.compactMap(\.entry)
    guard shown.contains(where: { tracks.contains($0.track) }) else { return }
    broadcastState()
    if tracks.contains(entry.track), !model.playback.isWaiting { prepared(entry.track, nil) }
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
    if effects.contains(.broadcastState) {
      broadcastState()
      save(durably: false)
    }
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
      preparer.prepare(track)
    case .seek(let track, let position):
      feed.seek(source(of: track, as: model.playback.soughtEntry, followsOn: false), to: position)
    case .start(let splice):
      hasPlayed = true
      feed.start(splice)
      audience.awaitNewEpoch()
    case .stop(let track):
      feed.stop(keeping: track.map { library.source(of: $0).path })
    case .follow(let track):
      let entry = model.playback.timeline.last.entry
      feed.follow(with: track.map { source(of: $0, as: entry, followsOn: true) })
    }
  }

  private func source(of track: TrackID, as entry: QueueEntry?, followsOn: Bool) -> Source {
    var source = library.source(of: track)
    let (queue, catalog) = (model.playback.queue, library.catalog)
    guard let entry else { return source }
    let upcoming = sequence(first: entry) { queue.neighbour(of: $0.id, .forward) }
    library.analyser.hurry(upcoming.prefix(Self.entriesToHurry).map(\.track))
    guard model.options.levelling else { return source }
    let heard = model.playback.timeline.segments.compactMap(\.entry?.id)
    source.gain =
      followsOn
      ? leveller.gain(following: entry, heard: heard, queue: queue, catalog: catalog)
      : leveller.gain(seeking: entry, heard: heard, queue: queue, catalog: catalog)
    return source
  }

  private func prepared(_ track: TrackID, _ failure: Failure?) {
    if let failure { return handle(.preparationFailed(track, reason: failure.reason)) }
    handle(
      .trackBecameReady(track, duration: library.catalog[track]?.track.duration ?? .indefinite))
  }

  private func broadcastState() {
    state.outdate()
    audience.offerState()
  }

  private func offerAudio() {
    for attendee in audience.takeHungry() { attendee.offerAudio() }
  }

  private func announceSkipped(_ id: TrackID, reason: String) {
    guard notices.allows(now: EventLoop.now), let file = library.catalog[id] else { return }
    services.console.print("Skipped \(file.track.path.quoted): \(reason).")
    let notice = ServerMessage.skipped(id, title: file.track.title, reason: reason).json.bytes
    for session in audience.sessions { session.send(encoded: notice) }
  }
}
