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
    let reader: any ChannelReader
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
  private unowned let shared: Publishers
  private let onChange: () -> Void
  private var channels: [Channel: OpenChannel] = [:]

  init(of room: RoomController, among shared: Publishers, onChange: @escaping () -> Void) {
    self.room = room
    self.shared = shared
    self.onChange = onChange
    room.broadcast.publisher = self
  }

  func receive(_ notice: RoomNotice) { noteChange() }
  func streamHasAudio() { noteChange() }

  func publish() {
    hasUnsentChanges = false
    let now = shared.scheduler.now
    for channel in Channel.allCases {
      guard var open = channels[channel] else { continue }
      var batches = open.reader.takeNews()
      if batches.isEmpty, now - open.lastSent >= Self.maxQuiet { batches = [[]] }
      for updates in batches {
        let serial = updates.isEmpty ? open.serial : shared.nextSerial()
        let publication = Publication(previous: open.serial, serial: serial, updates: updates)
        shared.broker.publish(
          publication.packed, to: shared.subjects.subject(of: channel, in: room.id))
        open.serial = serial
        open.lastSent = now
      }
      channels[channel] = open
    }
  }

  func snapshot(for relay: String) -> [ChannelSnapshot] {
    publish()
    return Channel.allCases.compactMap { channel in
      guard wants[relay]?.channels.contains(channel) == true, let open = channels[channel] else {
        return nil
      }
      return ChannelSnapshot(channel: channel, serial: open.serial, updates: open.reader.snapshot())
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
        channels.removeValue(forKey: channel)?.reader.close()
        continue
      }
      let open = channels[channel] ?? open(channel)
      open.reader.setNotice(notice)
      channels[channel] = open
    }
  }

  private func open(_ channel: Channel) -> OpenChannel {
    let reader: any ChannelReader =
      switch channel {
      case .state: StateReader(of: room)
      case .audio(let codec): AudioReader(of: room, codec: codec, output: self)
      case .mp3: MP3Reader(of: room.id, in: shared.streams)
      }
    // What there is already goes in the snapshot that the relay asks for.
    _ = reader.takeNews()
    return OpenChannel(reader: reader, serial: shared.nextSerial(), lastSent: shared.scheduler.now)
  }
}
