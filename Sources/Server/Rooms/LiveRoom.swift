import Core
import Crypto
import Library
import Posix
import Store
import Transport
import Wire

/// Runs one room's machine: gives it events and the time, and carries out its effects.
@MainActor
final class LiveRoom {
  let feed: Feed
  var audience = Audience()
  var bulletins = Bulletins()
  private(set) var model: Room
  private(set) var hasPlayed = false
  /// As last handed to the journal.
  private(set) var saved: SavedRoom

  private unowned let directory: Directory
  private var library: MusicLibrary { directory.library }
  var metrics: Metrics { directory.services.metrics }
  private var isClosed = false
  private var pace = BroadcastThrottle()
  /// Of the download that the last state showed.
  private var shownBytes: Int?
  /// When the seek that the room is chasing was asked for.
  private var seekAsked: ServerInstant?
  /// A folder that has vanished fails thousands of tracks in a second.
  private var notices = RateLimit(perSecond: 5)
  private var picks = RateLimit(perSecond: 100)
  /// Ten thousand entries take many milliseconds to encode, and anyone in the room may ask.
  private var encodedQueue: (revision: [Int], json: JSON)?
  private lazy var cueing = Cueing(feed: feed, library: library) { [weak self] in
    self?.prepared($0, $1)
  }
  private lazy var deadline = Timer { [unowned self] in handle(.deadlinePassed) }

  init(_ saved: SavedRoom, feed: Feed, directory: Directory) {
    (self.saved, self.feed, self.directory) = (saved, feed, directory)
    model = Room(saved.snapshot, limits: directory.limits, seed: .random(in: 0 ... .max))
    model.lead.isEncrypted = directory.services.servesTLS
    feed.onEvent = { [weak self] in self?.handle($0) }
    feed.onCheckpoint = { [weak self] in self?.crossfade(at: $0) }
    feed.onNewAudio = { [weak self] in self?.offerAudio() }
    library.analyser.favour(queue.entries.lazy.map(\.track))
    if saved.snapshot.bookmark.isPlaying { arrange(.play) }
  }

  var id: RoomID { saved.id }
  /// Its own, even while a quiz has set it aside.
  var queue: Queue { model.queueScheduler.playback.queue }

  var view: RoomView {
    var context = RoomView.Context(
      date: Process.secondsSince1970, expires: saved.expires,
      track: { [library] in library.track($0) },
      name: { [directory] in directory.access.profile(of: $0).name })
    context.download = library.podcasts.cache.progress
    return RoomView(of: model, at: EventLoop.now, context: context)
  }

  var wholeQueue: JSON {
    let revision = [model.playback.queue.revision, library.revision, model.quiz.revision]
    if let encodedQueue, encodedQueue.revision == revision { return encodedQueue.json }
    let json = JSON.encoded(view.queue(offset: 0, limit: .max).bytes)
    encodedQueue = (revision, json)
    return json
  }

  /// A room may queue its own uploads and, unless it is an open one, the library's tracks and episodes.
  func offers(_ track: TrackID) -> Bool {
    if track.isEpisode { return !saved.isOpen && library.podcasts.episode(track) != nil }
    return library.catalog[track].map { $0.owner == id || ($0.owner == nil && !saved.isOpen) }
      ?? false
  }

  func submit(_ intent: RoomIntent, id: IntentID?, from caller: Caller) -> Outcome {
    let outcome = model.submit(intent, id: id, from: caller, now: EventLoop.now, pick: pick)
    if outcome == .accepted, intent.activity == .seek { noteSeek() }
    if outcome == .applied { library.analyser.favour(intent.tracks) }
    finishEvent(savingDurably: outcome == .applied && intent.isLasting)
    return outcome
  }

  /// On the server's own account. Returns false if it was refused.
  @discardableResult func arrange(_ intent: Intent, by author: Author? = nil) -> Bool {
    guard model.arrange(intent, by: author, now: EventLoop.now, pick: pick) else { return false }
    library.analyser.favour(RoomIntent.playback(intent).tracks)
    finishEvent(savingDurably: true)
    return true
  }

  /// In its queue or its requests.
  func names(anyOf tracks: Set<TrackID>) -> Bool {
    queue.entries.contains { tracks.contains($0.track) }
      || model.queueScheduler.board.requests.contains { tracks.contains($0.track) }
  }

  var episodes: [TrackID] { model.queueScheduler.playback.episodes(now: EventLoop.now) }

  /// Once a second. A room that is killed resumes at most that far back.
  func tick() {
    let bytes = episodes.first.flatMap(library.podcasts.cache.progress)?.bytes
    if exchange(&shownBytes, with: bytes) != bytes { announce(.state) }
    let mayLapse = !model.queueScheduler.feedback.scrubs.isEmpty || model.quiz.isOn
    model.tick(now: EventLoop.now, pick: pick)
    if mayLapse, bulletins.follow(model) { audience.offerNews() }
    if model.hasEffects {
      finishEvent()
    } else if saved.snapshot.bookmark.isPlaying {
      save(durably: false)
    }
  }

  func save(durably: Bool) {
    guard !isClosed else { return }
    saved.snapshot = model.snapshot(now: EventLoop.now)
    directory.services.journal.record(durably: durably) { $0.rooms[id] = saved }
  }

  func replaceKey(of role: Role) {
    saved.keys.replace(role)
    save(durably: true)
  }

  /// Its members must have left.
  func close() {
    isClosed = true
    feed.close()
    deadline.close()
  }

  /// Their tags or lengths are not what they were.
  func tracksChanged(_ tracks: Set<TrackID>) {
    let playback = model.playback
    let entry = playback.destination(now: EventLoop.now).entry
    let listed = playback.queue.entries(after: entry).prefix(PartyView.pageSize).map(\.track)
    if !tracks.isDisjoint(with: listed) { announce(.queue) }
    if !tracks.isDisjoint(with: model.queueScheduler.board.requests.lazy.map(\.track)) {
      announce(.requests)
    }
    let shown = ([entry] + playback.timeline.segments.map(\.entry)).compactMap { $0?.track }
    guard let entry, !tracks.isDisjoint(with: shown) else { return }
    announce(.state)
    if tracks.contains(entry.track), !playback.isWaiting { prepared(entry.track, nil) }
  }

  func update(_ member: Member) {
    guard model.roster[member.id] != nil else { return }
    changeRoster { $0.update(member) }
    for session in audience.sessions(of: member.id) { session.offerOwnMember() }
  }

  /// `change` returns nil for a member who stays the same. It sends no `you` messages.
  func updateMembers(_ change: (Member) -> Member?) {
    let changed = model.roster.everyone.compactMap(change)
    changeRoster { roster in
      for member in changed { roster.update(member) }
    }
  }

  /// Brings up to date whatever shows the member's name.
  func memberWasRenamed(_ member: MemberID) {
    let sender = Sender.member(member)
    bulletins.forgetChatNames()
    if model.quiz.game?.scoreboard[member] != nil, !audience.isCrowd { announce(.state) }
    if model.queueScheduler.board.requests.contains(where: { $0.by == sender }) { announce(.requests) }
    let hasQueued = model.playback.queue.entries.contains { $0.addedBy?.sender == sender }
    guard hasQueued || model.queueScheduler.line.order.contains(member) else { return }
    encodedQueue = nil
    announce(.queue)
    if !audience.isCrowd { announce(.state) }
  }

  func join(_ attendee: any Attendee, as member: Member) {
    audience.add(attendee, of: member.id)
    directory.services.log.write(
      .debug, "joined", room: id, "Member \(member.id.number) joined as \(member.role).")
    bulletins.refreshState()
    changeRoster { $0.join(member) }
  }

  func leave(_ attendee: any Attendee, as member: MemberID) {
    audience.remove(attendee, of: member)
    directory.services.log.write(.debug, "left", room: id, "Member \(member.number) left.")
    changeRoster { $0.leave(member) }
  }

  func setSpectating(_ spectates: Bool, _ member: MemberID) {
    model.roster.setSpectating(spectates, member)
  }

  func playerReturned(_ member: MemberID) { model.quiz.playerReturned(member, now: EventLoop.now) }

  func note(roundTrip: TimeSpan) { model.quiz.noteRoundTrip(roundTrip) }

  func changeLead(_ change: (inout SpliceLead) -> Void) { change(&model.lead) }

  private func changeRoster(_ change: (inout Roster) -> Void) {
    let turn = model.turn(now: EventLoop.now)
    change(&model.roster)
    bulletins.outdate(.tally)
    announce(.members)
    if model.turn(now: EventLoop.now) != turn { announce(.state) }
  }

  private func handle(_ event: PlaybackEvent) {
    guard !isClosed else { return }
    model.handle(event, now: EventLoop.now, pick: pick)
    finishEvent()
  }

  private func crossfade(at position: MediaTime) -> TimeSpan? {
    let next = model.nextToRender(now: EventLoop.now, pick: pick)
    finishEvent()
    return cueing.crossfade(at: position, into: next, in: model)
  }

  private func noteSeek() {
    metrics.seeks += 1
    if exchange(&seekAsked, with: EventLoop.now) != nil { metrics.coalescedSeeks += 1 }
  }

  private func pick() -> TrackID? {
    guard picks.allows(now: EventLoop.now) else { return nil }
    return saved.isOpen ? directory.uploads.tracks(in: id).randomElement()?.id : library.pick()
  }

  private func finishEvent(savingDurably: Bool = false) {
    let effects = model.takeEffects(now: EventLoop.now)
    if let asked = seekAsked, !model.playback.isSeeking {
      metrics.seekTime.add(EventLoop.now - asked)
      seekAsked = nil
    }
    let hasNewState = pace.releases(
      isNew: effects.contains(.broadcastState), of: model.playback, now: EventLoop.now)
    if hasNewState { announce(.state) }
    if hasNewState || savingDurably { save(durably: savingDurably) }
    if pace.deadline == nil, bulletins.follow(model) { audience.offerNews() }
    for effect in effects { perform(effect) }
    for errand in model.quiz.takeErrands() { run(errand) }
    if let due = [model.deadline, pace.deadline].compactMap(\.self).min() {
      deadline.fire(after: due - EventLoop.now)
    }
  }

  private func run(_ errand: QuizErrand) {
    switch errand {
    case .findClip(let track, let span):
      directory.quizmaster.findClip(in: track, lasting: span, for: id) { [weak self] start in
        guard let self, !isClosed else { return }
        model.quiz.clipFound(in: track, at: start, now: EventLoop.now)
        finishEvent()
      }
    case .measureLinks:
      for session in audience.sessions { session.measureLink() }
    case .reportFailure(let track, let reason):
      _ = logSkipped(track, reason: reason)
    case .award(let badges):
      directory.changeAccess { for (member, badge) in badges { $0.award(badge, to: member) } }
    }
  }

  private func perform(_ effect: PlaybackEffect) {
    switch effect {
    case .broadcastState: break
    case .audio(let command):
      cueing.perform(command, in: model)
      guard case .start = command else { break }
      hasPlayed = true
      audience.awaitNewEpoch()
    case .announceSkipped(let track, let reason): announceSkipped(track, reason: reason)
    case .answer(let ticket, let outcome):
      guard case .member(let member) = ticket.sender else { break }
      for session in audience.sessions(of: member) { session.send(.result(ticket.id, outcome)) }
    }
  }

  private func prepared(_ track: TrackID, _ failure: Failure?) {
    if let failure { return handle(.preparationFailed(track, reason: failure.reason)) }
    // A feed's figure is no reason to cut a seek short.
    let known = library.track(track).flatMap {
      track.isEpisode && !$0.isAnalysed ? nil : $0.duration
    }
    handle(.trackBecameReady(track, duration: known ?? .indefinite))
  }

  private func announce(_ topic: Bulletins.Topic) {
    bulletins.outdate(topic)
    if topic == .state { audience.offerState() } else { audience.offerNews() }
  }

  private func offerAudio() {
    for attendee in audience.takeHungry() { attendee.offerAudio() }
  }

  private func announceSkipped(_ id: TrackID, reason: String) {
    guard let track = logSkipped(id, reason: reason) else { return }
    let notice = ServerMessage.skipped(id, title: track.title, reason: reason).json.bytes
    for session in audience.sessions { session.send(encoded: notice) }
  }

  /// Returns the track, unless there have been too many.
  private func logSkipped(_ id: TrackID, reason: String) -> Track? {
    guard notices.allows(now: EventLoop.now), let track = library.track(id) else { return nil }
    directory.services.log.write(
      .warning, "track_skipped", room: self.id,
      "Skipped \((id.isEpisode ? track.title : track.path).quoted): \(reason).")
    return track
  }
}
