/// Who controls playback, besides the host.
package enum ControlMode: String, CaseIterable, Sendable {
  case djs
  case everyone
  /// DJs take turns, one track each.
  case line
}

/// A room's settings.
package struct RoomOptions: Equatable, Sendable {
  /// The limit for `crossfade`, in seconds.
  package static let maxCrossfade = 12
  /// The range of `liveDelay`, in seconds.
  package static let liveDelays = 0.25...30.0

  /// Tracks are brought to one loudness.
  package var levelling = true
  package var crossfade = TimeSpan.zero
  /// The master volume, from 0 to 1. It scales each device's own volume.
  package var volume = 1.0
  /// `volume` never exceeds this.
  package var maxVolume = 1.0
  /// The speed of episodes. Music always plays at normal speed.
  package var speed = Rate.normal
  /// The time from a live source to the ear. A listener rides out an outage that is shorter.
  package var liveDelay = TimeSpan.seconds(1)
  /// The name of the input that takes the room over whenever it has sound.
  package var input: String?
  /// When the queue runs out, requests play, and then the library.
  package var autoplay = false
  package var mode = ControlMode.djs
  /// Listeners may upload, as well as DJs.
  package var guestUploads = false
  /// A listener's upload goes straight into the queue. Otherwise it is a request.
  package var queueGuestUploads = false
  /// Listeners may see the library, request tracks and vote on requests.
  package var requests = false
  package var skipVotes = false
  package var isLocked = false
  /// TV displays show the chat.
  package var tvChat = false
  /// The screens that agree light up with the music.
  package var lights = false

  package init() {}

  /// Where everyone controls the queue, a guest could add the upload anyway.
  package var guestUploadsNeedApproval: Bool { !queueGuestUploads && mode != .everyone }
}

/// The options that someone wants changed.
package struct OptionsChange: Equatable, Sendable {
  package var levelling: Bool?
  package var crossfade: TimeSpan?
  package var volume: Double?
  package var maxVolume: Double?
  package var speed: Rate?
  package var liveDelay: TimeSpan?
  package var autoplay: Bool?
  package var name: String?
  package var mode: ControlMode?
  package var guestUploads: Bool?
  package var queueGuestUploads: Bool?
  package var requests: Bool?
  package var skipVotes: Bool?
  package var isLocked: Bool?
  package var tvChat: Bool?
  package var lights: Bool?

  package init() {}

  func apply(to options: inout RoomOptions, for caller: Caller) throws(Refusal) {
    try caller.require(.dj, to: "change the room's options")
    if name != nil || mode != nil
      || [guestUploads, queueGuestUploads, requests, skipVotes, isLocked, tvChat].contains(where: {
        $0 != nil
      })
    {
      try caller.require(.host, to: "rename the room or decide who may do what")
    }
    if maxVolume != nil { try caller.require(.host, to: "set the room's maximum volume") }
    options.levelling = levelling ?? options.levelling
    options.crossfade = crossfade ?? options.crossfade
    options.maxVolume = maxVolume ?? options.maxVolume
    options.volume = min(volume ?? options.volume, options.maxVolume)
    options.speed = speed ?? options.speed
    options.liveDelay = liveDelay ?? options.liveDelay
    options.autoplay = autoplay ?? options.autoplay
    options.mode = mode ?? options.mode
    options.guestUploads = guestUploads ?? options.guestUploads
    options.queueGuestUploads = queueGuestUploads ?? options.queueGuestUploads
    options.requests = requests ?? options.requests
    options.skipVotes = skipVotes ?? options.skipVotes
    options.isLocked = isLocked ?? options.isLocked
    options.tvChat = tvChat ?? options.tvChat
    options.lights = lights ?? options.lights
  }
}
