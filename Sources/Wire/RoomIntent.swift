package import Core

/// Any intent, as it comes over HTTP or the socket.
package enum RoomIntent: Equatable, Sendable {
  case playback(Intent)
  case device(DeviceIntent)
  case options(OptionsChange)

  package init(_ fields: Fields) throws(Refusal) {
    switch try fields.required("type", fields.string) {
    case "configure":
      self = .device(.configure(try fields.member("member"), try SettingsChange(fields)))
    case "signal": self = .device(.signal(try Self.signal(fields)))
    case "claimSpeakers": self = .device(.claimSpeakers)
    case "setOptions":
      self = .options(
        OptionsChange(
          levelling: try fields.bool("levelling"), guestUploads: try fields.bool("guestUploads")))
    default: self = .playback(try Intent(fields))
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
    case .off: return nil
    }
  }
}

/// Signals' names on the wire.
enum Sound: String, CaseIterable {
  case identify, clicks, chirps, off
}

extension SettingsChange {
  init(_ fields: Fields) throws(Refusal) {
    let longest = DeviceSettings.longestDelay
    self.init(
      delay: try fields.seconds("delay", in: -longest...longest, as: TimeSpan.init(seconds:)),
      channel: try fields.choice("channel"), volume: try fields.fraction("volume"))
  }
}

extension Signal {
  var json: JSON {
    let sound: Sound =
      switch request {
      case .identify: .identify
      case .clicks: .clicks
      case .chirps: .chirps
      }
    let tones = tones.map { tone -> JSON in
      [
        "member": JSON(tone.member?.number), "from": JSON(tone.from), "to": JSON(tone.to),
        "length": JSON(tone.length.seconds),
      ]
    }
    return [
      "sound": JSON(sound.rawValue), "start": JSON(start.seconds), "first": JSON(first.seconds),
      "period": JSON(period.seconds), "count": JSON(count), "tones": .array(tones),
    ]
  }
}
