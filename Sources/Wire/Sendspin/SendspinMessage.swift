package import Core

/// A message to a Sendspin device. It may hold no field that the specification does not name.
package enum SendspinMessage: Equatable, Sendable {
  /// With `isStamped`, it also says when it was sent.
  case json(type: String, payload: JSON, isStamped: Bool = false)
  case audio([UInt8], heard: ServerInstant)
  /// Announces a picture, which `imagePart`s then carry. A size of 0 clears the channel.
  case image(channel: Int, size: Int)
  case imagePart(channel: Int, ArraySlice<UInt8>)
  case imageCancel(channel: Int)

  /// What a device counts against its buffer, besides the audio itself.
  package static let audioHeaderBytes = 13
  private static let audioType: UInt8 = 4
  private static let firstImageType = 8

  /// What is to be encrypted.
  package func plaintext(now: ServerInstant) -> [UInt8] {
    switch self {
    case .json: return [0] + text(now: now)
    case .audio(let audio, let heard):
      let ahead = UInt32(clamping: heard.microseconds - now.microseconds)
      var bytes = [Self.audioType]
      bytes.reserveCapacity(Self.audioHeaderBytes + audio.count)
      bytes.append(littleEndian: heard.microseconds.byteSwapped)
      bytes.append(littleEndian: ahead.byteSwapped)
      bytes += audio
      return bytes
    case .image(let channel, let size):
      var bytes = [UInt8(Self.firstImageType + channel), 2]
      bytes.append(littleEndian: now.microseconds.byteSwapped)
      bytes.append(littleEndian: UInt32(clamping: size).byteSwapped)
      return bytes
    case .imagePart(let channel, let part): return [UInt8(Self.firstImageType + channel), 0] + part
    case .imageCancel(let channel): return [UInt8(Self.firstImageType + channel), 1]
    }
  }

  /// The JSON alone, as the messages before the encryption are sent.
  package func text(now: ServerInstant) -> [UInt8] {
    guard case .json(let type, let payload, let isStamped) = self else { return [] }
    let stamp: JSON = isStamped ? ["server_transmitted": JSON(now.microseconds)] : [:]
    return (["type": JSON(type), "payload": payload.merged(with: stamp)] as JSON).bytes
  }
}

// MARK: The connection

extension SendspinMessage {
  package static let pairingBegins = json(
    type: "server/activate",
    payload: [
      "activities": .array(["pairing"]), "active_roles": .array([]),
      "pairing": ["method": "pairing_psk"],
    ])
  package static let pairingSaved = json(type: "server/pair-finalize", payload: [:])

  package static func initialise(serverID: String) -> Self {
    json(type: "server/init", payload: ["server_id": JSON(serverID), "version": JSON(1)])
  }

  package static func error(_ problem: SendspinInit.Problem) -> Self {
    json(type: "server/error", payload: ["reason": JSON(problem.rawValue)])
  }

  package static func handshake(_ data: String) -> Self {
    json(type: "noise/handshake", payload: ["data": JSON(data)])
  }

  package static func hello(name: String) -> Self {
    json(type: "server/hello", payload: ["name": JSON(shortened(name))])
  }

  package static func activate(_ roles: [SendspinRole], isPlaying: Bool) -> Self {
    json(
      type: "server/activate",
      payload: [
        "activities": .array(isPlaying ? ["playback"] : []),
        "active_roles": .array(roles.map { JSON($0.rawValue) }),
      ])
  }

  package static func time(sent: Double, received: ServerInstant) -> Self {
    json(
      type: "server/time",
      payload: ["client_transmitted": JSON(sent), "server_received": JSON(received.microseconds)],
      isStamped: true)
  }

  package static func group(id: String, name: String, isPlaying: Bool) -> Self {
    json(
      type: "group/update",
      payload: [
        "playback_state": isPlaying ? "playing" : "stopped", "group_id": JSON(id),
        "group_name": JSON(shortened(name)),
      ])
  }

  /// A small device has 64 bytes for a name.
  private static func shortened(_ name: String) -> String {
    var short = name
    while short.utf8.count > 64 { short.removeLast() }
    return short
  }
}

// MARK: The roles

extension SendspinMessage {
  package static let clearAudio = json(
    type: "stream/clear", payload: ["roles": .array(["player"])], isStamped: true)
  package static let endAudio = json(type: "stream/end", payload: ["roles": .array(["player"])])
  package static let endImages = json(type: "stream/end", payload: ["roles": .array(["artwork"])])

  /// `header` is in base64.
  package static func startAudio(_ format: SpeakerFormat, header: String?) -> Self {
    let player: JSON = [
      "codec": JSON(format.codec.rawValue), "sample_rate": JSON(format.sampleRate),
      "channels": JSON(format.channels), "bit_depth": JSON(format.bits),
      "codec_header": JSON(header),
    ]
    return json(type: "stream/start", payload: ["player": player.withoutNulls], isStamped: true)
  }

  package static func startImages(_ channels: [SendspinState.Channel]) -> Self {
    let listed = channels.map { channel -> JSON in
      let fields: JSON = [
        "source": JSON(channel.source),
        "format": JSON(channel.canvas.map { $0.isPNG ? "png" : "jpeg" }),
        "width": JSON(channel.canvas?.width), "height": JSON(channel.canvas?.height),
      ]
      return fields.withoutNulls
    }
    return json(
      type: "stream/start", payload: ["artwork": ["channels": .array(listed)]], isStamped: true)
  }

  package static func volume(_ percent: Int) -> Self {
    json(
      type: "server/command", payload: ["player": ["command": "volume", "volume": JSON(percent)]])
  }

  package static func mute(_ mutes: Bool) -> Self {
    json(type: "server/command", payload: ["player": ["command": "mute", "mute": JSON(mutes)]])
  }

  /// With no track, the display is cleared.
  package static func metadata(of track: Track?, in segment: Segment, at now: ServerInstant) -> Self
  {
    let artists = track?.artists.joined(separator: ", ")
    let progress: JSON = [
      "track_progress": JSON(max(segment.position(at: now).milliseconds, 0)),
      "track_duration": JSON(track?.duration.milliseconds),
      "playback_speed": JSON(segment.rate.thousandths),
    ]
    let fields: JSON = [
      "timestamp": JSON(now.microseconds), "title": JSON(track?.title),
      "artist": JSON(artists == "" ? nil : artists), "album_artist": JSON(track?.albumArtist),
      "album": JSON(track?.album), "year": JSON(track?.year.flatMap { $0 > 0 ? $0 : nil }),
      "track": JSON(track?.number.flatMap { $0 > 0 ? $0 : nil }),
      "progress": track == nil ? .null : progress,
    ]
    return json(type: "server/state", payload: ["metadata": fields.withoutNulls])
  }

  package static func controller(volume: Double, repeatMode: RepeatMode, duration: MediaTime)
    -> Self
  {
    let canSeek = !duration.isIndefinite
    let fields: JSON = [
      "supported_commands": .array(SendspinCommand.names(canSeek: canSeek).map(JSON.string)),
      "volume": JSON((100 * volume).rounded()), "muted": JSON(volume == 0),
      "repeat": JSON(repeatMode.rawValue), "shuffle": JSON(false),
      "seek_max_ms": JSON(canSeek ? duration.milliseconds : nil),
    ]
    return json(type: "server/state", payload: ["controller": fields.withoutNulls])
  }
}

extension ServerInstant {
  fileprivate var microseconds: Int64 { sinceOrigin.nanoseconds / 1000 }
}

extension MediaTime {
  /// 0 stands for an unknown length.
  fileprivate var milliseconds: Int64 { ticks(perSecond: 1000) ?? 0 }
}

extension JSON {
  fileprivate var withoutNulls: JSON {
    guard case .object(let members) = self else { return self }
    return .object(members.filter { $0.value != .null })
  }
}
