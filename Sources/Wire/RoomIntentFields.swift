package import Core

extension RoomIntent {
  package init(_ fields: Fields) throws(Refusal) {
    func moderation(_ action: Moderation.Action) throws(Refusal) -> RoomIntent {
      .moderation(Moderation(action, try fields.required("member", fields.member)))
    }
    switch try fields.required("type", fields.string) {
    case "configure":
      self = .device(.configure(try fields.member("member"), try SettingsChange(fields)))
    case "rename":
      self = .device(
        .rename(try fields.required("name") { _ throws(Refusal) in try fields.displayName() }))
    case "signal": self = .device(.signal(try Self.signal(fields)))
    case "claimSpeakers": self = .device(.claimSpeakers)
    case "pair": self = .device(try Self.pair(fields))
    case "group": self = .group(.follow(try fields.roomOrNull("with")))
    case "moveMusic":
      self = .group(.moveMusic(to: RoomID(try fields.required("to", fields.string))))
    case "setGroupVolume": self = .group(.setVolume(try fields.required("volume", fields.fraction)))
    case "sleep": self = .sleep(try Self.sleep(fields))
    case "playEpisode": self = .podcast(.play(try fields.episode(), from: try fields.position()))
    case "markPlayed":
      self = .podcast(.mark(try fields.episode(), isPlayed: try fields.bool("played") ?? true))
    case "newerEpisode": self = .podcast(.step(.forward, from: try fields.entry("from")))
    case "olderEpisode": self = .podcast(.step(.backward, from: try fields.entry("from")))
    case "playInput": self = .live(.playInput(try fields.string("input")))
    case "undo": self = .undo
    case "endLive": self = .live(.end)
    case "setOptions": self = .options(try OptionsChange(fields))
    case "setRole":
      self = try moderation(.setRole(try fields.roomRole()))
    case "mute": self = try moderation(.mute(try fields.bool("muted") ?? true))
    case "removeMember": self = try moderation(.remove)
    case "ban": self = try moderation(.ban)
    case "unban": self = try moderation(.unban)
    default:
      if let party = try PartyIntent(fields) {
        self = .party(party)
      } else if let quiz = try QuizIntent(fields) {
        self = .quiz(quiz)
      } else {
        self = .playback(try Intent(fields))
      }
    }
  }

  private static func pair(_ fields: Fields) throws(Refusal) -> DeviceIntent {
    let left = try fields.required("left", fields.member)
    let right = try fields.required("right", fields.member)
    guard left != right else {
      throw Refusal(.invalidField, "\"left\" and \"right\" must be two devices.")
    }
    return .pair(left: left, right: right)
  }

  private static func sleep(_ fields: Fields) throws(Refusal) -> SleepTimer.Request? {
    let span = try fields.seconds(
      "after", in: 0...SleepTimer.maxSeconds, as: TimeSpan.init(seconds:))
    switch (span, try fields.bool("endOfTrack") ?? false) {
    case (let span?, false): return .after(span)
    case (nil, true): return .endOfTrack
    case (nil, false) where fields.has("after"): return nil
    default:
      throw Refusal(
        .invalidField, "A sleep needs either \"after\", which is null to cancel, or \"endOfTrack\"."
      )
    }
  }

  private static func signal(_ fields: Fields) throws(Refusal) -> Signal.Request? {
    switch try fields.required("sound", fields.choice) as Sound {
    case .identify: return .identify(try fields.required("member", fields.member))
    case .clicks: return .clicks
    case .chirps:
      let reference = try fields.required("reference", fields.member)
      let target = try fields.required("target", fields.member)
      guard reference != target else {
        throw Refusal(.invalidField, "\"reference\" and \"target\" must be two devices.")
      }
      return .chirps(reference: reference, target: target)
    case .tuning:
      let members = try fields.required("members", fields.members)
      let counts = Signal.tuningMemberCounts
      guard counts.contains(members.count), Set(members).count == members.count else {
        throw Refusal(
          .invalidField,
          "\"members\" must list from \(counts.lowerBound) to \(counts.upperBound) different devices."
        )
      }
      return .tuning(members)
    case .off: return nil
    }
  }
}

/// Signals' names on the wire.
enum Sound: String, CaseIterable {
  case identify, clicks, chirps, tuning, off
}

extension SettingsChange {
  init(_ fields: Fields) throws(Refusal) {
    let maxDelay = DeviceSettings.maxDelay
    self.init(
      delay: try fields.seconds("delay", in: -maxDelay...maxDelay, as: TimeSpan.init(seconds:)),
      channel: try fields.choice("channel"), volume: try fields.fraction("volume"),
      allowsRemote: try fields.bool("remoteControl"))
  }
}

extension OptionsChange {
  fileprivate init(_ fields: Fields) throws(Refusal) {
    self.init()
    levelling = try fields.bool("levelling")
    autoplay = try fields.bool("autoplay")
    crossfade = try fields.seconds(
      "crossfade", in: 0...RoomOptions.maxCrossfade, as: TimeSpan.init(seconds:))
    volume = try fields.fraction("volume")
    maxVolume = try fields.fraction("maxVolume")
    name = try fields.displayName()
    mode = try fields.choice("mode")
    guestUploads = try fields.bool("guestUploads")
    queueGuestUploads = try fields.bool("queueGuestUploads")
    requests = try fields.bool("requests")
    speed = try fields.speed()
    liveDelay = try fields.read("liveDelay", expecting: "a number of seconds from 0.25 to 30") {
      Fields.finite($0).flatMap {
        RoomOptions.liveDelays.contains($0) ? TimeSpan(seconds: $0) : nil
      }
    }
    skipVotes = try fields.bool("skipVotes")
    isLocked = try fields.bool("locked")
    tvChat = try fields.bool("tvChat")
    lights = try fields.bool("lights")
  }
}

extension PartyIntent {
  /// Nil if the message is not a party intent.
  fileprivate init?(_ fields: Fields) throws(Refusal) {
    func request() throws(Refusal) -> RequestID {
      RequestID(Int(try fields.required("request", fields.count)))
    }
    switch try fields.required("type", fields.string) {
    case "chat":
      let text = try fields.required("text", fields.string).plainLine(
        limit: ChatLog.maxLine + 2)
      guard (1...ChatLog.maxLine).contains(text.unicodeScalars.count) else {
        throw Refusal(
          .invalidField, "\"text\" must have from 1 to \(ChatLog.maxLine) characters.")
      }
      self = .chat(text)
    case "react": self = .react(try fields.required("emoji", fields.choice))
    case "request": self = .request(TrackID(try fields.required("track", fields.string)))
    case "vote": self = .vote(try request(), try fields.bool("for") ?? true)
    case "accept":
      self = .accept(
        try request(), next: try fields.bool("next") ?? false,
        starts: try fields.bool("start") ?? false)
    case "decline": self = .decline(try request())
    case "voteSkip": self = .voteSkip(try fields.bool("for") ?? true, on: try fields.entry("entry"))
    case "scrub":
      self = .scrub(try fields.position())
    case "joinLine": self = .standInLine(true, nil)
    case "leaveLine": self = .standInLine(false, try fields.member("member"))
    default: return nil
    }
  }
}

extension Signal {
  var json: JSON {
    let sound: Sound =
      switch request {
      case .identify: .identify
      case .clicks: .clicks
      case .chirps: .chirps
      case .tuning: .tuning
      }
    // A tuning's tones are listed apart. A client that does not know of turns then stays silent,
    // where it would otherwise chirp out of turn and be given a wrong delay.
    let plain = sound == .tuning ? [] : tones.map(\.json)
    let turns =
      sound == .tuning
      ? tones.map { $0.json.merged(with: ["offset": JSON($0.offset.seconds)]) } : []
    return [
      "sound": JSON(sound.rawValue), "start": JSON(start.seconds), "first": JSON(first.seconds),
      "period": JSON(period.seconds), "count": JSON(count), "tones": .array(plain),
      "turns": .array(turns),
    ]
  }
}

extension Signal.Tone {
  fileprivate var json: JSON {
    [
      "member": JSON(member?.number), "from": JSON(from), "to": JSON(to),
      "length": JSON(length.seconds),
    ]
  }
}
