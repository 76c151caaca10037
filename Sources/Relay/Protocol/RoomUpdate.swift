import Core
import Rooms

/// A change to a relay's copy of a room.
enum RoomUpdate {
  case timelines(music: Timeline, voice: Timeline)
  case message(BroadcastCache.Topic, revision: Int32, Blob)
  /// The chat's message for a client that has the revision `after`. With nil it is the whole history.
  case chat(after: BroadcastCache.ChatRevision?, revision: BroadcastCache.ChatRevision, Blob)
  case packets(Splice, isVoice: Bool, first: Int, [Blob])
  case mp3(began: ServerInstant, offset: Int, title: String, Blob)
  /// Whether the room has so many members that they are listed less often.
  case crowd(Bool)
}

extension RoomUpdate: Packable {
  func pack(into packer: inout Packer) {
    switch self {
    case .timelines(let music, let voice): packer.put(0, music, voice)
    case .message(let topic, let revision, let text): packer.put(1, topic, revision, text)
    case .chat(let after, let revision, let text): packer.put(2, after, revision, text)
    case .packets(let splice, let isVoice, let first, let packets):
      packer.put(3, splice, isVoice, first, packets)
    case .mp3(let began, let offset, let title, let bytes):
      packer.put(4, began, offset, title, bytes)
    case .crowd(let isCrowd): packer.put(5, isCrowd)
    }
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    switch try unpacker.takeCase() {
    case 0: self = try .timelines(music: unpacker.take(), voice: unpacker.take())
    case 1: self = try .message(unpacker.take(), revision: unpacker.take(), unpacker.take())
    case 2: self = try .chat(after: unpacker.take(), revision: unpacker.take(), unpacker.take())
    case 3:
      self = try .packets(
        unpacker.take(), isVoice: unpacker.take(), first: unpacker.take(), unpacker.take())
    case 4:
      self = try .mp3(
        began: unpacker.take(), offset: unpacker.take(), title: unpacker.take(), unpacker.take())
    case 5: self = try .crowd(unpacker.take())
    default: throw Malformed()
    }
  }
}

/// One message on a room's channel. A quiet channel repeats its last serial with no updates, so that a
/// loss is always noticed.
struct Publication {
  /// The serial of the channel's message before this one.
  var previous: Int
  /// Serials rise across all of a server's channels, and so are never used again.
  var serial: Int
  var updates: [RoomUpdate]
}

extension Publication: Packable {
  func pack(into packer: inout Packer) { packer.put(previous, serial, updates) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(previous: unpacker.take(), serial: unpacker.take(), updates: unpacker.take())
  }
}

/// All that still counts of what a channel has carried, up to and including `serial`.
struct ChannelSnapshot {
  var channel: Channel
  var serial: Int
  var updates: [RoomUpdate]
}

extension ChannelSnapshot: Packable {
  func pack(into packer: inout Packer) { packer.put(channel, serial, updates) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(channel: unpacker.take(), serial: unpacker.take(), updates: unpacker.take())
  }
}
