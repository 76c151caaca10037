/// Which of the stream's channels a device plays.
package enum ChannelMode: String, CaseIterable, Sendable {
  case stereo, left, right, mono
}

/// How one device plays. The settings follow the device from room to room.
package struct DeviceSettings: Equatable, Sendable {
  /// The limit for `delay` in seconds, positive or negative.
  package static let maxDelay = 1

  /// Output latency that the device cannot detect itself. The device plays that much earlier.
  package var delay = TimeSpan.zero
  package var channel = ChannelMode.stereo
  /// From 0 to 1.
  package var volume = 1.0
  /// DJs may change these settings.
  package var allowsRemote = true

  package init() {}
}

/// The settings that someone wants changed.
package struct SettingsChange: Equatable, Sendable {
  private let delay: TimeSpan?
  private let channel: ChannelMode?
  private let volume: Double?
  let allowsRemote: Bool?

  package init(
    delay: TimeSpan? = nil, channel: ChannelMode? = nil, volume: Double? = nil,
    allowsRemote: Bool? = nil
  ) {
    self.delay = delay
    self.channel = channel
    self.volume = volume
    self.allowsRemote = allowsRemote
  }

  package func apply(to settings: inout DeviceSettings) {
    settings.delay = delay ?? settings.delay
    settings.channel = channel ?? settings.channel
    settings.volume = volume ?? settings.volume
    settings.allowsRemote = allowsRemote ?? settings.allowsRemote
  }
}
