import Core
import Rooms
import Wire

/// The state of a room's playback, and the commands that steer it.
@MainActor
enum PlayerCommands {
  static let all = [
    Command("status", 0...0, reply: status), Command("currentsong", 0...0, reply: currentSong),
    Command("play", 0...1, act: play), Command("playid", 0...1, act: play),
    Command("pause", 0...1, act: pause), Command("stop", 0...0, act: stop),
    Command("next", 0...0, act: skip), Command("previous", 0...0, act: skip),
    Command("seek", 2...2, act: seek), Command("seekid", 2...2, act: seek),
    Command("seekcur", 1...1, act: seekCurrent), Command("getvol", 0...0, reply: volume),
    Command("setvol", 1...1, act: setVolume), Command("volume", 1...1, act: setVolume),
    Command("repeat", 1...1, act: setRepeat), Command("single", 1...1, act: setSingle),
    Command("random", 1...1, act: setRandom), Command("consume", 1...1, act: setConsume),
    Command("crossfade", 1...1, act: setCrossfade),
    Command("replay_gain_mode", 1...1, act: setLevelling),
    Command("replay_gain_status", 0...0, reply: levelling),
    Command("outputs", 0...0, reply: outputs),
    // A room has no error to clear, and clients cannot add addresses or choose decoders.
    Command("clearerror", 0...0, reply: nothing), Command("urlhandlers", 0...0, reply: nothing),
    Command("decoders", 0...0, reply: nothing),
  ]

  private static func nothing(_ call: Call) -> Reply { .empty }

  private static func percent(in room: RoomController) -> Int {
    Int((100 * room.model.options.volume).rounded())
  }

  private static func status(_ call: Call) -> Reply {
    let (room, queue) = (call.room, call.queue)
    let version = call.service.versions(of: room, queue).newest
    let mode = room.queue.repeatMode
    return Reply { writer in
      writer.field("volume", percent(in: room))
      writer.field("repeat", mode == .off ? 0 : 1)
      writer.field("random", 0)
      writer.field(
        "single", room.model.sleep?.waitsForTrack == true ? "oneshot" : mode == .one ? "1" : "0")
      writer.field("consume", 0)
      writer.field("playlist", version)
      writer.field("playlistlength", queue.entries.count)
      writer.field("xfade", Int(room.model.options.crossfade.seconds.rounded()))
      writer.field("state", queue.state)
      for (name, place) in [("song", queue.current), ("nextsong", queue.next)] {
        writer.field(name, place)
        writer.field(name + "id", place.map { queue.entries[$0].id.number })
      }
      writer.field("updating_db", call.service.songs.isScanning ? 1 : nil)
      guard queue.state != "stop", let entry = queue.here.entry else { return }
      let duration = room.track(entry.track)?.duration ?? .indefinite
      let elapsed = min(queue.here.position, duration)
      writer.field(
        "time",
        [elapsed, duration].map { String($0.ticks(perSecond: 1) ?? 0) }.joined(separator: ":"))
      writer.field("elapsed", time: elapsed)
      writer.field("duration", time: duration)
      writer.field("audio", "\(StreamGrid.sampleRate):16:\(StreamGrid.channels)")
    }
  }

  private static func currentSong(_ call: Call) -> Reply {
    let queue = call.queue
    return QueueListings.songs(at: queue.current.map { [$0] } ?? [], in: queue, call)
  }

  /// The place that a command's first argument gives, as a place or as an id.
  private static func place(_ call: Call) throws(Refusal) -> Int {
    try call.name.hasSuffix("id")
      ? call.queue.place(ofID: call.arguments[0]) : call.queue.place(call.arguments[0])
  }

  private static func play(_ call: Call) throws(Refusal) {
    if call.argument(0) ?? "-1" != "-1" {
      let (queue, place) = (call.queue, try place(call))
      // Live sound and a leader's music are no entries of the room's own.
      let isOutside = place == queue.current && queue.here.entry != queue.entries[place]
      if !isOutside { try call.submit(.jump(to: queue.entries[place].id)) }
    }
    try call.submit(.play)
  }

  private static func pause(_ call: Call) throws(Refusal) {
    let pauses = try call.argument(0).map(MPDArgument.flag) ?? call.queue.here.isPlaying
    try call.submit(pauses ? .pause : .play)
  }

  private static func stop(_ call: Call) throws(Refusal) {
    for intent in call.room.heard.model.stopIntents(now: call.now) { try call.submit(intent) }
  }

  private static func skip(_ call: Call) throws(Refusal) {
    try call.submit(.skip(call.name == "next" ? .forward : .backward, from: nil))
  }

  private static func seek(_ call: Call) throws(Refusal) {
    let (queue, place) = (call.queue, try place(call))
    let position = try MPDArgument.seconds(call.arguments[1])
    if place != queue.current { try call.submit(.jump(to: queue.entries[place].id)) }
    try call.submit(.seek(to: position))
  }

  private static func seekCurrent(_ call: Call) throws(Refusal) {
    let text = call.arguments[0]
    let time = try MPDArgument.seconds(text)
    try call.submit(text.hasPrefix("+") || text.hasPrefix("-") ? .seekBy(time) : .seek(to: time))
  }

  private static func volume(_ call: Call) -> Reply {
    Reply { $0.field("volume", percent(in: call.room)) }
  }

  private static func setVolume(_ call: Call) throws(Refusal) {
    let isStep = call.name == "volume"
    let number = try MPDArgument.whole(call.arguments[0], in: (isStep ? -100 : 0)...100)
    var change = OptionsChange()
    change.volume = Double(min(max(number + (isStep ? percent(in: call.room) : 0), 0), 100)) / 100
    try call.submit(.options(change))
  }

  private static func setRepeat(_ call: Call) throws(Refusal) {
    let mode: RepeatMode = call.room.queue.repeatMode == .one ? .one : .all
    try call.submit(.setRepeat(MPDArgument.flag(call.arguments[0]) ? mode : .off))
  }

  /// "oneshot" is a sleep timer for the end of the track.
  private static func setSingle(_ call: Call) throws(Refusal) {
    if call.arguments[0] == "oneshot" { return try call.submit(.sleep(.endOfTrack)) }
    let isOn = try MPDArgument.flag(call.arguments[0])
    let mode = call.room.queue.repeatMode
    try call.submit(.setRepeat(isOn ? .one : mode == .one ? .all : mode))
    if call.room.model.sleep?.waitsForTrack == true { try call.submit(.sleep(nil)) }
  }

  /// A room has one order, which everyone sees. So this shuffles what is to come, once.
  private static func setRandom(_ call: Call) throws(Refusal) {
    if try MPDArgument.flag(call.arguments[0]) { try call.submit(.shuffle) }
  }

  private static func setConsume(_ call: Call) throws(Refusal) {
    guard call.arguments[0] == "0" else {
      throw Refusal(.invalidField, "A room keeps the tracks that it has played.")
    }
  }

  private static func setCrossfade(_ call: Call) throws(Refusal) {
    var change = OptionsChange()
    change.crossfade = .seconds(
      try MPDArgument.whole(call.arguments[0], in: 0...RoomOptions.maxCrossfade))
    try call.submit(.options(change))
  }

  private static func levelling(_ call: Call) -> Reply {
    Reply { $0.field("replay_gain_mode", call.room.model.options.levelling ? "auto" : "off") }
  }

  private static func setLevelling(_ call: Call) throws(Refusal) {
    guard ["off", "track", "album", "auto"].contains(call.arguments[0]) else {
      throw Refusal(.invalidField, "Unrecognized replay gain mode")
    }
    var change = OptionsChange()
    change.levelling = call.arguments[0] != "off"
    try call.submit(.options(change))
  }

  private static func outputs(_ call: Call) -> Reply {
    Reply { writer in
      writer.field("outputid", 0)
      writer.field("outputname", call.room.model.name)
      writer.field("plugin", "tutti")
      writer.field("outputenabled", 1)
    }
  }
}
