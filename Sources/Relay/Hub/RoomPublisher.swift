import Core
import Rooms
import Runtime
import Stream

/// Publishes one room, once for all the relays that want it.
@MainActor
final class RoomPublisher: RoomClient, StreamOutput {
  struct Want {
    let channels: Set<Channel>
    /// How far ahead a splice must be for this relay's listeners.
    let notice: TimeSpan
  }

  private struct OpenChannel {
    let source: any ChannelSource
    var serial: Int
    var lastSent: ServerInstant
  }

  private static let maxQuiet = TimeSpan.seconds(1)

  /// By relay. Empty this at the end, to let go of the room.
  var wants: [String: Want] = [:] {
    didSet { updateChannels() }
  }
  var hasUnsentChanges = false
  private let room: RoomController
  private unowned let publishers: Publishers
  private let onChange: () -> Void
  private var channels: [Channel: OpenChannel] = [:]

  init(of room: RoomController, among publishers: Publishers, onChange: @escaping () -> Void) {
    self.room = room
    self.publishers = publishers
    self.onChange = onChange
    room.broadcast.publisher = self
  }

  func receive(_: RoomNotice) { noteChange() }
  func streamHasAudio() { noteChange() }

  func publish() {
    hasUnsentChanges = false
    let now = publishers.scheduler.now
    for channel in Channel.allCases {
      guard var open = channels[channel] else { continue }
      var batches = open.source.takeNews()
      if batches.isEmpty, now - open.lastSent >= Self.maxQuiet { batches = [[]] }
      for updates in batches {
        let serial = updates.isEmpty ? open.serial : publishers.nextSerial()
        let publication = Publication(previous: open.serial, serial: serial, updates: updates)
        publishers.broker.publish(
          publication.packed, to: publishers.subjects.subject(of: channel, in: room.id))
        open.serial = serial
        open.lastSent = now
      }
      channels[channel] = open
    }
  }

  func snapshot(of wanted: Set<Channel>) -> [ChannelSnapshot] {
    publish()
    return Channel.allCases.compactMap { channel in
      guard wanted.contains(channel), let open = channels[channel] else { return nil }
      return ChannelSnapshot(channel: channel, serial: open.serial, updates: open.source.snapshot())
    }
  }

  private func noteChange() {
    hasUnsentChanges = true
    onChange()
  }

  private func updateChannels() {
    for channel in Channel.allCases {
      let notices = wants.values.filter { $0.channels.contains(channel) }.map(\.notice)
      guard let notice = notices.max() else {
        channels.removeValue(forKey: channel)?.source.close()
        continue
      }
      let open = channels[channel] ?? open(channel)
      open.source.setNotice(notice)
      channels[channel] = open
    }
  }

  private func open(_ channel: Channel) -> OpenChannel {
    let source: any ChannelSource =
      switch channel {
      case .state: StateChannel(of: room)
      case .audio(let codec): AudioChannel(of: room, codec: codec, output: self)
      case .mp3: MP3Channel(of: room.id, in: publishers.streams)
      }
    // What there is already goes in the snapshot that the relay asks for.
    _ = source.takeNews()
    return OpenChannel(
      source: source, serial: publishers.nextSerial(), lastSent: publishers.scheduler.now)
  }
}
