import Core
import Outputs
import Rooms
import Stream

/// Reads from a room what one channel carries.
@MainActor
protocol ChannelSource: AnyObject {
  /// What has changed since the last call, as one batch for each message.
  func takeNews() -> [[RoomUpdate]]
  /// All that a relay needs which has had nothing.
  func snapshot() -> [RoomUpdate]
  func setNotice(_ notice: TimeSpan)
  func close()
}

extension ChannelSource {
  func setNotice(_ notice: TimeSpan) {}
  func close() {}
}

@MainActor
final class StateChannel: ChannelSource {
  private let room: RoomController
  private var cursor = BroadcastCache.Cursor()
  private var timelines: [Timeline] = []
  private var isCrowd: Bool?
  private var chatHistory: [UInt8]?

  init(of room: RoomController) {
    self.room = room
  }

  func takeNews() -> [[RoomUpdate]] {
    let updates = takeTimelines() + takeCrowd() + takeMessages() + takeChat()
    return updates.isEmpty ? [] : [updates]
  }

  func snapshot() -> [RoomUpdate] { StateChannel(of: room).takeNews().flatMap(\.self) }

  private func takeTimelines() -> [RoomUpdate] {
    let (music, voice) = (room.stream.timeline, room.voice.timeline)
    guard timelines != [music, voice] else { return [] }
    timelines = [music, voice]
    return [.timelines(music: music, voice: voice)]
  }

  private func takeCrowd() -> [RoomUpdate] {
    exchange(&isCrowd, with: room.isCrowd) == room.isCrowd ? [] : [.crowd(room.isCrowd)]
  }

  private func takeMessages() -> [RoomUpdate] {
    BroadcastCache.Topic.allCases.compactMap { topic in
      guard let text = room.messages.take(topic, for: &cursor) else { return nil }
      return .message(topic, revision: cursor[topic], text[...])
    }
  }

  /// The new lines are for those who are there, and the history is for newcomers.
  private func takeChat() -> [RoomUpdate] {
    let after = cursor.chat
    let lines = room.messages.takeChat(for: &cursor)
    var newcomer = BroadcastCache.Cursor()
    guard let history = room.messages.takeChat(for: &newcomer), let revision = cursor.chat,
      lines != nil || history != chatHistory
    else { return [] }
    chatHistory = history
    let whole = RoomUpdate.chat(after: nil, revision: revision, history[...])
    guard let after, let lines else { return [whole] }
    return [whole, .chat(after: after, revision: revision, lines[...])]
  }
}

/// Reads the music and the talk-over in one encoding, as soon as they are rendered.
@MainActor
final class AudioChannel: ChannelSource {
  private struct Place {
    let subscription: Subscription
    let isVoice: Bool
    var splice: Splice?
    var next = 0
  }

  /// As PCM, these fill most of a link's frame.
  private static let packetsPerMessage = 32

  private var music: Place
  private var voice: Place

  init(of room: RoomController, codec: Codec, output: any StreamOutput) {
    func place(in stream: RoomStream, isVoice: Bool) -> Place {
      let subscription = stream.subscribe(
        output, at: RingCursor(codec: codec), delay: .zero, forRelays: true)
      return Place(subscription: subscription, isVoice: isVoice)
    }
    music = place(in: room.stream, isVoice: false)
    voice = place(in: room.voice, isVoice: true)
  }

  func takeNews() -> [[RoomUpdate]] {
    for place in [voice, music] { place.subscription.waitForAudio() }
    return (Self.advance(&voice) + Self.advance(&music)).map { [$0] }
  }

  func snapshot() -> [RoomUpdate] {
    [voice, music].flatMap { place in
      var start = Place(subscription: place.subscription, isVoice: place.isVoice)
      return Self.advance(&start)
    }
  }

  func setNotice(_ notice: TimeSpan) { music.subscription.setDelay(notice) }

  func close() {
    for place in [voice, music] { place.subscription.cancel() }
  }

  private static func advance(_ place: inout Place) -> [RoomUpdate] {
    guard let ring = place.subscription.ring else { return [] }
    let splice = place.subscription.timeline.splice
    let first = splice == place.splice ? max(place.next, ring.first) : ring.first
    place.splice = splice
    place.next = ring.end
    return stride(from: first, to: ring.end, by: packetsPerMessage).map { [place] index in
      let packets = ring.packets(from: index, count: packetsPerMessage).map { $0[...] }
      return .packets(splice, isVoice: place.isVoice, first: index, packets)
    }
  }
}

@MainActor
final class MP3Channel: ChannelSource {
  private let room: RoomID
  private let streams: HTTPStreamOutput
  private var began: ServerInstant?
  private var offset = 0

  init(of room: RoomID, in streams: HTTPStreamOutput) {
    self.room = room
    self.streams = streams
  }

  func takeNews() -> [[RoomUpdate]] {
    guard let (backlog, began) = streams.backlog(of: room) else {
      // The stream has ended with its last player. An empty one replaces the relays' copies.
      return began.take() == nil ? [] : [[.mp3(began: .origin, offset: 0, title: "", [])]]
    }
    offset = began == self.began ? max(offset, backlog.start) : backlog.start
    self.began = began
    var batches: [[RoomUpdate]] = []
    while let (bytes, title) = backlog.chunk(from: offset) {
      batches.append([.mp3(began: began, offset: offset, title: title, bytes)])
      offset += bytes.count
    }
    return batches
  }

  func snapshot() -> [RoomUpdate] { MP3Channel(of: room, in: streams).takeNews().flatMap(\.self) }
}
