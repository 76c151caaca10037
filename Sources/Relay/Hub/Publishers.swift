import Core
import Outputs
import Rooms
import Runtime

/// The rooms that some relay wants, and what their publishers share.
@MainActor
final class Publishers {
  let subjects: Subjects
  let streams: HTTPStreamOutput
  let broker: any Broker
  let scheduler: any Scheduler
  private let registry: RoomRegistry
  private var rooms: [RoomID: RoomPublisher] = [:]
  private var lastSerial = 0

  init(
    subjects: Subjects, registry: RoomRegistry, streams: HTTPStreamOutput, broker: any Broker,
    scheduler: any Scheduler
  ) {
    self.subjects = subjects
    self.registry = registry
    self.streams = streams
    self.broker = broker
    self.scheduler = scheduler
  }

  /// `onChange` is called when the room has something for `publishChanges`.
  func set(
    _ want: RoomPublisher.Want, of relay: String, in id: RoomID, onChange: @escaping () -> Void
  ) {
    guard let room = registry[id] else { return }
    let publisher = rooms[id] ?? RoomPublisher(of: room, among: self, onChange: onChange)
    publisher.wants[relay] = want.channels.isEmpty ? nil : want
    rooms[id] = publisher.wants.isEmpty ? nil : publisher
  }

  func forget(relay: String) {
    for (id, publisher) in rooms {
      publisher.wants[relay] = nil
      if publisher.wants.isEmpty { rooms[id] = nil }
    }
  }

  func snapshot(of channels: Set<Channel>, in room: RoomID) -> [ChannelSnapshot] {
    rooms[room]?.snapshot(of: channels) ?? []
  }

  func hasUnsentChanges(in room: RoomID) -> Bool { rooms[room]?.hasUnsentChanges ?? false }

  func publishChanges() {
    for publisher in rooms.values where publisher.hasUnsentChanges { publisher.publish() }
  }

  /// A crowd's party and the MP3 stream give no notice of their changes, so every room is looked at.
  func tick() {
    for (id, publisher) in rooms {
      guard registry[id] == nil else {
        publisher.hasUnsentChanges = true
        continue
      }
      publisher.wants = [:]
      rooms[id] = nil
    }
  }

  func nextSerial() -> Int {
    lastSerial += 1
    return lastSerial
  }
}
