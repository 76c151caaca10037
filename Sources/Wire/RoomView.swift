package import Core

/// A room at one instant, as clients see it.
package struct RoomView {
  /// A state message goes to every member on every change, so it shows only this much of the queue.
  private static let upNextCount = 3

  let room: Room
  let now: ServerInstant
  private let context: Context

  /// What the view needs from outside the room, such as tracks' metadata and members' names.
  package struct Context {
    let track: (TrackID) -> Track?
    let name: (MemberID) -> String
    /// The present time, in seconds since 1970.
    let date: Int
    /// When an open room will be deleted, in seconds since 1970.
    let expires: Int?
    /// How far ahead the room's audio is sent, and whether its source cannot keep up with that.
    package var stream = (lead: TimeSpan.zero, isBehind: false)
    /// Gives the epochs the numbers that this room's listeners know them by.
    package var numbering = EpochNumbering()
    /// The talk-over and the fade that are heard, which may be the leader's.
    package var talkOver: TalkOver?
    package var fade: Fade?
    /// The view of the room that this one follows.
    package var leader: () -> RoomView? = { nil }
    package var followers: [RoomID] = []
    /// The progress of an episode that is being downloaded.
    package var download: (TrackID) -> (bytes: Int, total: Int?)? = { _ in nil }

    package init(
      date: Int, expires: Int?, track: @escaping (TrackID) -> Track?,
      name: @escaping (MemberID) -> String
    ) {
      self.date = date
      self.expires = expires
      self.track = track
      self.name = name
    }
  }

  package init(of room: Room, at now: ServerInstant, context: Context) {
    self.room = room
    self.now = now
    self.context = context
  }

  /// What the socket's state message and the room's route have in common.
  var state: JSON {
    let playback = room.visiblePlayback
    let here = playback.destination(now: now)
    let queue = room.listedPlayback.queue
    let index = room.listedPlayback.destination(now: now).entry.flatMap { queue.index(of: $0.id) }
    let isSetAside = room.live.isOn || room.leader != nil
    let author = isSetAside ? here.entry?.addedBy : index.flatMap { queue.entries[$0].addedBy }
    // The entry that was interrupted is the first to come back.
    let isInterrupted = isSetAside && room.hasUnfinishedEntry(now: now)
    let upNext = queue.entries.dropFirst((index ?? 0) + (isInterrupted ? 0 : 1)).prefix(
      Self.upNextCount)
    func neighbour(_ direction: Queue.Direction) -> JSON {
      here.entry.flatMap { playback.queue.neighbour(of: $0.id, direction) }.map(json) ?? .null
    }
    return heard.sound(numbered: context.numbering).merged(with: [
      "repeat": JSON(queue.repeatMode.rawValue),
      "queueLength": JSON(queue.entries.count), "queueIndex": JSON(index),
      "upNext": .array(upNext.map(json)),
      "neighbours": ["previous": neighbour(.backward), "next": neighbour(.forward)],
      "name": JSON(room.name), "options": room.options.json, "expires": JSON(context.expires),
      "addedBy": author.map(json) ?? .null,
      "turn": JSON(room.turn(now: now)?.number), "action": room.lastAction.map(json) ?? .null,
      "line": .array(room.queueScheduler.line.order.map { json(.sender(.member($0))) }),
      "signal": room.signal.flatMap { $0.end > now ? $0.json : nil } ?? .null,
      "input": JSON(room.options.input),
      "voice": context.talkOver.flatMap { $0.isOver(at: now) ? nil : json($0) } ?? .null,
      "quiz": QuizView(self)?.state ?? .null, "fade": context.fade?.json ?? .null,
    ]).merged(with: groupAndSleep)
  }

  /// The view of the room whose sound this one plays.
  private var heard: RoomView { context.leader() ?? self }

  /// The part of the state that says what is heard. A follower's members get this of its leader.
  private func sound(numbered numbering: EpochNumbering) -> JSON {
    let playback = room.visiblePlayback
    let here = playback.destination(now: now)
    let track = here.entry.flatMap { context.track($0.track) }
    let duration = track?.duration ?? .indefinite
    // A feed often understates an episode's duration, as adverts are added later.
    let end = track?.podcast != nil && track?.isAnalysed == false ? .indefinite : duration
    let download = track.flatMap { context.download($0.id) }
    let timeline = numbering.apply(to: playback.timeline)
    let splice = timeline.splice
    return [
      "playing": JSON(here.isPlaying), "position": JSON(min(here.position, end).seconds),
      "at": JSON(here.start.seconds), "duration": JSON(duration.seconds),
      "entry": JSON(here.entry?.id.number), "track": track?.summary ?? .null,
      "seeking": JSON(playback.isSeeking), "waiting": JSON(playback.isWaiting),
      "waitingFor": JSON(playback.awaitedSource?.rawValue),
      "download": download.map { ["bytes": JSON($0), "total": JSON($1)] } ?? .null,
      "live": here.entry.flatMap { room.liveWindows[$0.track] }.map(json) ?? .null,
      "stream": [
        "lead": JSON(context.stream.lead.seconds), "behind": JSON(context.stream.isBehind),
      ],
      "splice": [
        "epoch": JSON(splice.epoch), "start": JSON(splice.start.seconds),
        "seamless": JSON(splice.isSeamless),
      ],
      "timeline": .array(timeline.segments(from: now).map(json)),
    ]
  }

  private var groupAndSleep: JSON {
    [
      "leader": room.leader.map { ["id": JSON($0.text), "name": JSON(heard.room.name)] } ?? .null,
      "followers": .array(context.followers.map { JSON($0.text) }),
      "sleep": room.sleep.map {
        ["endOfTrack": JSON($0.waitsForTrack), "date": $0.end.map(date) ?? .null]
      } ?? .null,
    ]
  }

  package func full(id: String, queue: JSON) -> JSON {
    (["id": JSON(id)] as JSON).merged(with: state).merged(with: [
      "memberCount": JSON(room.roster.count), "members": .array(room.roster.listing.map(\.json)),
      "queue": queue, "tally": PartyView(self).tally,
    ])
  }

  package func queue(offset: Int, limit: Int) -> JSON {
    .array(room.listedPlayback.queue.entries.dropFirst(offset).prefix(limit).map(json))
  }

  func json(_ entry: QueueEntry) -> JSON {
    [
      "id": JSON(entry.id.number), "track": summary(of: entry.track),
      "addedBy": entry.addedBy.map(json) ?? .null,
    ]
  }

  package var roster: Roster { room.roster }

  /// The room's summary in a list of rooms.
  package var brief: JSON {
    let heard = heard
    let here = heard.room.visiblePlayback.destination(now: now)
    let own: JSON = [
      "name": JSON(room.name), "locked": JSON(room.options.isLocked),
      "expires": JSON(context.expires),
      "memberCount": JSON(room.roster.count), "speakerCount": JSON(room.roster.speakerCount),
      "playing": JSON(here.isPlaying),
      "track": here.entry.map { heard.summary(of: $0.track) } ?? .null,
      "volume": JSON(room.options.volume), "maxVolume": JSON(room.options.maxVolume),
    ]
    return own.merged(with: groupAndSleep)
  }

  func track(_ id: TrackID) -> Track? { context.track(id) }

  func summary(of track: TrackID) -> JSON { context.track(track)?.summary ?? .null }

  func date(of instant: ServerInstant) -> JSON { JSON(context.date - Int((now - instant).seconds)) }

  func date(of start: History.Start) -> JSON {
    switch start {
    case .thisRun(let instant): date(of: instant)
    case .earlierRun(let date): JSON(min(date, context.date))
    }
  }

  func json(_ author: Author) -> JSON {
    let (kind, name): (JSON, String) =
      switch author {
      case .library: ("library", "Autoplay")
      case .sender(.member(let id)): ("member", context.name(id))
      case .sender(.key(let role)):
        (
          "key",
          [.listener: "A guest's", .dj: "A DJ's", .host: "The host's"][role, default: "The admin's"]
            + " remote"
        )
      }
    return [
      "kind": kind, "id": JSON(author.sender?.member?.number),
      "name": JSON(name.isEmpty ? "Someone" : name),
    ]
  }

  private func json(_ window: LiveWindow) -> JSON {
    [
      "from": JSON(window.oldest.seconds), "to": JSON(max(window.live, window.oldest).seconds),
      "at": JSON((now + room.spliceLead).seconds), "onAir": JSON(!window.hasEnded),
      "holdsRoom": JSON(room.live.isOn),
    ]
  }

  private func json(_ talk: TalkOver) -> JSON {
    [
      "epoch": JSON(talk.splice.epoch), "start": JSON(talk.splice.start.seconds),
      "end": JSON(talk.end?.seconds),
      "duckAt": JSON((talk.splice.start - TalkOver.duckLead).seconds),
      "musicGain": JSON(TalkOver.musicGain), "by": json(.sender(talk.by)),
      "announcement": JSON(talk.isAnnouncement),
    ]
  }

  private func json(_ action: LastAction) -> JSON {
    [
      "serial": JSON(action.serial), "type": JSON(action.kind.rawValue),
      "by": json(.sender(action.by)),
    ]
  }

  private func json(_ segment: Segment) -> JSON {
    [
      "start": JSON(segment.start.seconds), "position": JSON(segment.position.seconds),
      "rate": JSON(segment.rate.factor), "entry": JSON(segment.entry?.id.number),
      "track": segment.entry.flatMap { summary(of: $0.track) } ?? .null,
    ]
  }
}
