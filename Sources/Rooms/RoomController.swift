import Audio
package import Core
import Crypto
import Library
package import Runtime
package import Store
package import Stream
package import Wire

/// Runs one room. It gives `Room` each intent and event with the time, and carries out the effects
/// that come back. The decisions are all `Room`'s.
@MainActor
package final class RoomController {
  /// What every room is built with.
  package struct Dependencies {
    let scheduler: any Scheduler
    let log: any Log
    let store: WriteBehindStore
    let limits: Limits
    let members: Members
    let items: Items
    let library: any RoomLibrary
    let quizLibrary: any QuizLibrary
    let seekMetrics: SeekMetrics
    /// A crowd on TLS takes longer to write to, and so needs more notice of a splice.
    let servesTLS: Bool
    /// Gives each room the seed of its shuffles and quizzes.
    let makeSeed: () -> UInt64

    package init(
      scheduler: any Scheduler, log: any Log, store: WriteBehindStore, limits: Limits,
      members: Members, items: Items, library: any RoomLibrary, quizLibrary: any QuizLibrary,
      seekMetrics: SeekMetrics, servesTLS: Bool,
      makeSeed: @escaping () -> UInt64 = { .random(in: 0 ... .max) }
    ) {
      self.scheduler = scheduler
      self.log = log
      self.store = store
      self.limits = limits
      self.members = members
      self.items = items
      self.library = library
      self.quizLibrary = quizLibrary
      self.seekMetrics = seekMetrics
      self.servesTLS = servesTLS
      self.makeSeed = makeSeed
    }
  }

  private static let unattendedSaveInterval = TimeSpan.seconds(600)

  package private(set) var model: Room
  /// The room as it was last handed to the store.
  package private(set) var saved: SavedRoom
  package private(set) var hasPlayed = false
  package private(set) lazy var broadcast = RoomBroadcast(
    view: { [unowned self] in view },
    onState: { [unowned self] in for room in followers { room.leaderChanged() } })
  /// The room whose sound this one plays. A leader never follows a room itself.
  package private(set) weak var leader: RoomController?
  package private(set) var followers: [RoomController] = []
  var balance = GroupBalance()

  private let dependencies: Dependencies
  private let registry: RoomRegistry
  private let opusBitsPerSecond: Int
  private var isClosed = false
  private var expiry: RoomExpiry?
  private var stateThrottle = BroadcastThrottle()
  private var sourceMonitor = SourceMonitor()
  /// When the seek that the room is chasing was asked for.
  private var seekAsked: ServerInstant?
  /// A folder that has vanished fails thousands of tracks in a second.
  private var skipNotices = RateLimit(perSecond: 5)
  private var picks = RateLimit(perSecond: 100)

  private lazy var audio = RoomAudio(
    opusBitsPerSecond: opusBitsPerSecond, dependencies: dependencies,
    onEvent: { [weak self] in self?.handle($0) })
  private lazy var deadline = dependencies.scheduler.makeTimer { [unowned self] in
    handle(.deadlinePassed)
  }

  init(
    _ saved: SavedRoom, in registry: RoomRegistry, opusBitsPerSecond: Int,
    dependencies: Dependencies
  ) {
    self.saved = saved
    self.registry = registry
    self.opusBitsPerSecond = opusBitsPerSecond
    self.dependencies = dependencies
    model = Room(saved.snapshot, limits: dependencies.limits, seed: dependencies.makeSeed())
    let lifetime = TimeSpan.seconds(60) * dependencies.limits.openRoomMinutes
    expiry = saved.expires.map { RoomExpiry(date: $0, lifetime: lifetime, now: now) }
    expiry?.follow(date: dependencies.scheduler.secondsSince1970, now: now)
    dependencies.library.prioritiseAnalysis(of: queue.entries.map(\.track))
    if saved.snapshot.bookmark.isPlaying {
      submitAsServer(.play)
    } else if model.sleep != nil, saved.snapshot.leader == nil {
      // A follower's timer waits until the room has rejoined its group, which the timer then leaves.
      handle(.deadlinePassed)
    }
  }

  // MARK: Reading

  package var id: RoomID { saved.id }
  package var stream: RoomStream { audio.stream }
  /// Talk-over, which is heard together with `stream`.
  package var voice: RoomStream { audio.voice.stream }
  /// Every write to a socket checks this, and reading `model` from another module copies all of it.
  package var quizRevision: Int { model.quiz.revision }
  /// The room's own queue, even while a quiz has set it aside.
  package var queue: Queue { model.queuePlayback.queue }

  /// The room whose sound this one plays: its leader, or else itself.
  package var heard: RoomController { leader ?? self }

  /// The latest talk-over in `voice`, which may be over.
  package var talkOver: TalkOver? {
    guard var talk = (voice.isFollowing ? heard : self).model.talkOver else { return nil }
    talk.splice = voice.numbering.apply(to: talk.splice)
    return talk
  }

  /// The room's own fade or its leader's, whichever starts first.
  package var fade: Fade? {
    [model.fade, leader?.model.fade].compactMap(\.self).min { $0.start < $1.start }
  }

  /// The room as members may see it now.
  package var view: RoomView {
    let items = dependencies.items
    var model = model
    model.liveWindows = liveWindows
    var context = RoomView.Context(
      date: dependencies.scheduler.secondsSince1970, expires: saved.expires,
      track: { [unowned self] in track($0) },
      name: { [members = dependencies.members] in members.access.profile(of: $0).name })
    context.download = { items.provider(of: $0).downloadProgress(of: $0) }
    context.stream = audio.status
    context.numbering = stream.numbering
    context.talkOver = talkOver
    context.fade = fade
    context.leader = { [leader] in leader?.view }
    context.followers = followers.map(\.id)
    return RoomView(of: model, at: now, context: context)
  }

  /// What the room's members see of an item. A live one has the title that they are hearing.
  package func track(_ id: TrackID) -> Track? {
    let provider = dependencies.items.provider(of: id)
    guard id.kind == .live else { return provider.track(id) }
    let here = heard.model.visiblePlayback.destination(now: now)
    return here.entry?.track == id ? provider.track(id, at: here.position) : provider.track(id)
  }

  /// A splice is heard one splice lead after it is decided, which is part of the live delay.
  package var liveWindows: [TrackID: LiveWindow] {
    dependencies.items.liveWindows(delay: model.options.liveDelay - stream.spliceLead.span)
  }

  /// Whether the room may queue this item.
  package func offers(_ track: TrackID) -> Bool {
    let owner = dependencies.items.provider(of: track).owner(of: track)
    return owner?.offers(to: id, isOpenRoom: saved.isOpen) ?? false
  }

  package var tracksInUse: [TrackID] {
    (model.live.entry.map { [$0.track] } ?? []) + model.queuePlayback.tracksInUse(now: now)
  }

  private var now: ServerInstant { dependencies.scheduler.now }

  // MARK: Intents and events

  package func submit(_ intent: RoomIntent, id: IntentID?, from caller: Caller) -> Outcome {
    beginEvent()
    let outcome = model.submit(intent, id: id, from: caller, now: now, pick: pickTrack)
    if outcome == .accepted, intent.activity == .seek {
      dependencies.seekMetrics.noteSeek(replacesAnother: seekAsked != nil)
      seekAsked = now
    }
    if outcome == .applied { dependencies.library.prioritiseAnalysis(of: intent.tracks) }
    finishEvent(savingDurably: outcome == .applied && intent.isPersistent)
    return outcome
  }

  /// Applies an intent of the server's own, with no check of rights. Returns false if it was refused.
  @discardableResult package func submitAsServer(_ intent: Intent, by author: Author? = nil) -> Bool
  {
    beginEvent()
    let isApplied = model.submitAsServer(intent, by: author, now: now, pick: pickTrack)
    guard isApplied else { return false }
    dependencies.library.prioritiseAnalysis(of: RoomIntent.playback(intent).tracks)
    finishEvent(savingDurably: true)
    return true
  }

  package func placeUpload(_ track: TrackID, from caller: Caller, starts: Bool) throws(Refusal)
    -> UploadPlacement
  {
    beginEvent()
    let placement = try model.placeUpload(track, from: caller, starts: starts, now: now)
    dependencies.library.prioritiseAnalysis(of: [track])
    finishEvent(savingDurably: true)
    if let member = caller.sender.member { broadcast.notify(member, .ownVotesChanged) }
    return placement
  }

  /// Lets a live item take the room over. The author's rights must have been checked.
  package func startLive(_ item: TrackID, by author: Author?) {
    change { $0.startLive(item, by: author, now: $1) }
  }

  /// Hands the room back at once, if this item holds it.
  package func endLive(_ item: TrackID) { change { room, _ in room.endLive(item) } }

  /// Makes a change of the server's own, and carries out its effects. `edit` also gets the time.
  func change<Problem>(
    savingDurably: Bool = false, _ edit: (inout Room, ServerInstant) throws(Problem) -> Void
  ) throws(Problem) {
    guard !isClosed else { return }
    beginEvent()
    try edit(&model, now)
    finishEvent(savingDurably: savingDurably)
  }

  /// Tells the members and the log why a live item has ended.
  package func announceFailure(of item: TrackID, reason: String) {
    var answers: [PlaybackEvent] = []
    perform(.announceSkipped(item, reason: reason), answers: &answers)
  }

  /// Called once a second.
  func tick() {
    monitorSource()
    let tallyMayChange = !model.queueScheduler.feedback.scrubs.isEmpty || model.quiz.isOn
    beginEvent()
    model.tick(
      now: now, isHeardElsewhere: followers.contains { $0.model.roster.count > 0 },
      duration: { [items = dependencies.items] in items.track($0)?.duration ?? .indefinite },
      pick: pickTrack)
    if let live = heardLiveItem.flatMap(track) { model.noteLiveTitle(live.credit, now: now) }
    if tallyMayChange { broadcast.announceChanges(in: model) }
    if model.hasEffects { finishEvent() }
  }

  func tracksChanged(_ tracks: Set<TrackID>) {
    broadcast.tracksChanged(tracks, in: model, now: now)
    let playback = model.visiblePlayback
    guard let current = playback.destination(now: now).entry?.track, tracks.contains(current),
      !playback.isWaiting
    else { return }
    handle(audio.readyEvent(for: current))
  }

  private var heardLiveItem: TrackID? {
    let item = model.visiblePlayback.destination(now: now).entry?.track
    return item?.kind == .live ? item : nil
  }

  /// Tells the members and the log how the current track's source is doing.
  private func monitorSource() {
    let current = tracksInUse.first
    let status = SourceMonitor.Status(
      downloadedBytes: current.flatMap {
        dependencies.items.provider(of: $0).downloadProgress(of: $0)?.bytes
      }, isBehind: audio.status.isBehind, awaited: model.visiblePlayback.awaitedSource,
      liveTrack: heardLiveItem.flatMap(track),
      isOnAir: heardLiveItem.flatMap { model.liveWindows[$0] }?.hasEnded == false)
    let previous = sourceMonitor.update(to: status, now: now)
    if status != previous { broadcast.announce(.state) }
    if status.awaited == .drive, previous.awaited != .drive {
      let name = current.flatMap(dependencies.items.track)?.path ?? ""
      dependencies.log.write(
        .warning, "drive_awaited", room: id, "Waiting for the drive that holds \(name.quoted).")
    }
    guard sourceMonitor.isOverdue(now: now) else { return }
    let filler = SourceMonitor.missingFiller(
      in: model, catalog: dependencies.library.catalog, now: now)
    if !filler.isEmpty { submitAsServer(.removeTracks(filler)) }
  }

  private func handle(_ event: PlaybackEvent) {
    change { $0.handle(event, now: $1, pick: pickTrack) }
  }

  private func pickTrack() -> TrackID? {
    let isAllowed = picks.allows(now: now)
    return isAllowed ? dependencies.library.pickTrack(for: saved) : nil
  }

  // MARK: Groups

  /// With nil, the room leaves its group. `Groups` keeps a group one level deep.
  func follow(_ leader: RoomController?) {
    change(savingDurably: true) { $0.follow(leader?.id, now: $1) }
  }

  private func link(to new: RoomController?) {
    let old = exchange(&leader, with: new)
    old?.followers.removeAll { $0 === self }
    new?.followers.append(self)
    audio.follow(new?.audio)
    for room in [old, new] { room?.broadcast.announce(.state) }
  }

  private func leaderChanged() {
    broadcast.announce(.state)
    // The end of the leader's track may have come into view. The leader is in mid-event now.
    guard model.sleep?.waitsForTrack == true else { return }
    dependencies.scheduler.post { self.handle(.deadlinePassed) }
  }

  // MARK: Talk-over

  /// Follow with `addVoice` and `endTalkOver`. It is heard in the followers too, unless they are in the
  /// middle of their own.
  package func beginTalkOver(by caller: Caller, isAnnouncement: Bool) throws(Refusal) {
    let splice = try model.beginTalkOver(by: caller, isAnnouncement: isAnnouncement, now: now)
    audio.followVoice(of: nil)
    audio.voice.begin(splice)
    for room in followers where room.model.talkOver?.isOver(at: now) != false {
      room.audio.followVoice(of: audio)
    }
    broadcast.announce(.state)
  }

  /// `samples` is interleaved stereo at the stream's rate.
  package func addVoice(_ samples: [Int16]) { audio.voice.append(samples) }

  /// When all the voice so far will have been heard.
  package var voiceEnd: ServerInstant { audio.voice.end }

  package func endTalkOver() {
    audio.voice.finish()
    model.endTalkOver(at: voiceEnd)
    broadcast.announce(.state)
  }

  // MARK: Members

  /// Follow with `leave`.
  package func join(_ client: any RoomClient, as member: Member) {
    broadcast.add(client, of: member.id)
    dependencies.log.write(
      .debug, "joined", room: id, "Member \(member.id.number) joined as \(member.role).")
    changeRoster { $0.join(member) }
  }

  package func leave(_ client: any RoomClient, as member: MemberID) {
    broadcast.remove(client, of: member)
    dependencies.log.write(.debug, "left", room: id, "Member \(member.number) left.")
    changeRoster { $0.leave(member) }
    dependencies.members.noteDeparture(of: member)
  }

  package func setSpectating(_ spectates: Bool, _ member: MemberID) {
    model.roster.setSpectating(spectates, member)
  }

  package func setDisplaying(_ isOn: Bool, _ member: MemberID) {
    changeRoster { $0.setDisplaying(isOn, member) }
  }

  package func playerReturned(_ member: MemberID) { model.quiz.playerReturned(member, now: now) }

  package func noteRoundTrip(_ roundTrip: TimeSpan) { model.quiz.noteRoundTrip(roundTrip) }

  /// Tells the room, and the member's own clients, that a member has changed.
  func update(_ member: Member) {
    guard model.roster[member.id] != nil else { return }
    changeRoster { $0.update(member) }
    broadcast.notify(member.id, .ownMemberChanged)
  }

  /// Changes several members, and tells only the room as a whole.
  func update(_ members: [Member]) {
    changeRoster { roster in
      for member in members { roster.update(member) }
    }
  }

  private func changeRoster(_ change: (inout Roster) -> Void) {
    let turn = model.turn(now: now)
    change(&model.roster)
    broadcast.rosterChanged()
    if model.turn(now: now) != turn { broadcast.announce(.state) }
  }

  // MARK: Saving

  func save(durably: Bool) {
    guard !isClosed else { return }
    saved.snapshot = model.snapshot(now: now)
    saved.takenAt = now
    dependencies.store.record(durably: durably) { $0.rooms[id] = saved }
  }

  /// Nil unless the queue is playing.
  var position: RoomPosition? {
    guard saved.snapshot.bookmark.isPlaying else { return nil }
    let here = model.queuePlayback.destination(now: now)
    guard here.isPlaying, let entry = here.entry else { return nil }
    return RoomPosition(room: id, entry: entry, position: here.position, instant: now)
  }

  /// A room that plays to no member is saved only now and then, as its `position` is noted every
  /// second anyway. A crash can cost it the last minutes of its history.
  private var mayPostponeSaving: Bool {
    model.roster.count == 0 && now - saved.takenAt < Self.unattendedSaveInterval
      && model.snapshot(now: now).onlyPlaysOn(from: saved.snapshot)
  }

  func changeKeys(_ change: (inout RoomKeys) -> Void) {
    change(&saved.keys)
    save(durably: true)
  }

  /// Whether this is an open room whose time is up.
  func checkExpiry() -> Bool {
    guard saved.isOpen else { return false }
    expiry?.follow(date: dependencies.scheduler.secondsSince1970, now: now)
    if saved.expires != expiry?.date {
      saved.expires = expiry?.date
      save(durably: false)
      broadcast.announce(.state)
    }
    return expiry?.hasPassed(now: now) ?? false
  }

  func stopHelperIfIdle() { audio.stopHelperIfIdle() }

  func close() {
    isClosed = true
    audio.close()
    deadline.close()
  }

  // MARK: Effects

  private func beginEvent() {
    model.spliceLead = stream.spliceLead.span
    model.leaderTimeline = leader?.model.visiblePlayback.timeline
    // A station that has been let go of connects again when the room wants it.
    if model.activePlayback.isSeeking, let item = heardLiveItem {
      dependencies.items.provider(of: item).startLoading(item)
    }
    let windows = liveWindows
    if windows != model.liveWindows { model.liveWindows = windows }
  }

  private func finishEvent(savingDurably: Bool = false) {
    let effects = model.takeEffects(now: now)
    let playback = model.visiblePlayback
    audio.update(for: model)
    let hasRegrouped = model.leader != leader?.id
    if hasRegrouped { link(to: model.leader.flatMap { registry[$0] }) }
    if let asked = seekAsked, !playback.isSeeking {
      dependencies.seekMetrics.noteArrival(after: now - asked)
      seekAsked = nil
    }

    let sendsState = stateThrottle.shouldSend(
      isNew: effects.contains(.broadcastState), of: playback, now: now)
    if sendsState || hasRegrouped { broadcast.announce(.state) }
    if savingDurably || (sendsState && !mayPostponeSaving) { save(durably: savingDurably) }
    if stateThrottle.deadline == nil { broadcast.announceChanges(in: model) }

    var answers: [PlaybackEvent] = []
    for effect in effects { perform(effect, answers: &answers) }
    if let due = [model.deadline, stateThrottle.deadline].compactMap(\.self).min() {
      deadline.fire(after: due - now)
    }
    for event in answers { handle(event) }
  }

  /// An effect that is answered at once adds its event to `answers`.
  private func perform(_ effect: RoomEffect, answers: inout [PlaybackEvent]) {
    switch effect {
    case .audio(let command):
      if case .start = command { hasPlayed = true }
      if let answer = audio.perform(command, in: model) { answers.append(answer) }
    case .broadcastState:
      break
    case .announceSkipped(let id, let reason):
      guard let track = logSkipped(id, reason: reason) else { break }
      broadcast.notifyAll(.message(.skipped(id, title: track.title, reason: reason)))
    case .logSkipped(let id, let reason):
      _ = logSkipped(id, reason: reason)
    case .answer(let ticket, let outcome):
      guard let member = ticket.sender.member else { break }
      // The intent may have come through a follower.
      for room in [self] + followers {
        room.broadcast.notify(member, .message(.result(ticket.id, outcome)))
      }
    case .findClip(let track, let span):
      dependencies.quizLibrary.findClip(in: track, lasting: span, for: id) { [weak self] start in
        self?.change { $0.quiz.clipFound(in: track, at: start, now: $1) }
      }
    case .measureRoundTrips:
      broadcast.notifyAll(.measureRoundTrip)
    case .announceRequest(let request, let fate):
      let title = dependencies.items.track(request.track)?.title ?? ""
      for voter in request.voters.compactMap(\.member) { broadcast.notify(voter, .ownVotesChanged) }
      guard let sender = request.by.member else { break }
      broadcast.notify(sender, .message(.request(request.track, title: title, fate)))
    case .countPlay(let track):
      dependencies.library.countPlay(of: track)
    case .awardBadges(let badges):
      dependencies.members.award(badges)
    }
  }

  /// Returns the track, unless too many have been skipped lately.
  private func logSkipped(_ id: TrackID, reason: String) -> Track? {
    let isAllowed = skipNotices.allows(now: now)
    guard isAllowed, let track = dependencies.items.track(id) else { return nil }
    let name = track.path.isEmpty ? track.title : track.path
    dependencies.log.write(
      .warning, "track_skipped", room: self.id, "Skipped \(name.quoted): \(reason).")
    return track
  }
}
