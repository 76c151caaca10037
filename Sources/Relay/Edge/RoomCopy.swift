import Core
import Outputs
import Rooms
import Stream
import Transport

/// A relay's copy of one room. It subscribes to the channels that its listeners need, fills its streams
/// from them, and asks for a snapshot whenever a message has been lost.
@MainActor
final class RoomCopy: FeedSource, StreamProducer {
  /// A relay that is further away than this joins a splice late, rather than hold up every seek.
  private static let maxTransit = TimeSpan.milliseconds(400)
  /// The server is told of a change in the notice only if it is this large.
  private static let noticeStep = TimeSpan.milliseconds(5)
  /// A snapshot holds 9 s of audio. With channels kept for longer than that, a guest who comes and goes
  /// costs the broker no more than one who stays.
  private static let lingerSpan = TimeSpan.seconds(10)

  private(set) var isCrowd = false
  private(set) lazy var stream = RoomStream(
    producer: self, lead: RoomStream.musicLead, spliceLead: SpliceLead(isEncrypted: servesTLS))
  private(set) lazy var voice = RoomStream(
    producer: self, lead: RoomStream.voiceLead, spliceLead: SpliceLead())

  private let id: RoomID
  private let subjects: Subjects
  private let broker: any Broker
  private let link: RelayLink<UpMessage, DownMessage>
  private let servesTLS: Bool
  private let messagesCopy = MessagesCopy()
  private var feeds: [ObjectIdentifier: RoomFeed] = [:]
  private var readers = MP3Readers()
  private var mp3Began: ServerInstant?

  private var channels: Set<Channel> = []
  private var lastNeeded: [Channel: ServerInstant] = [:]
  /// The last serial of each channel that has had no gap since its snapshot.
  private var serials: [Channel: Int] = [:]
  /// The snapshots that have been asked for, oldest first.
  private var requests: [Set<Channel>] = []
  private var transit: TimeSpan
  private var toldNotice = TimeSpan.zero

  init(
    of id: RoomID, subjects: Subjects, broker: any Broker, link: RelayLink<UpMessage, DownMessage>,
    roundTrip: TimeSpan, servesTLS: Bool
  ) {
    self.id = id
    self.subjects = subjects
    self.broker = broker
    self.link = link
    self.servesTLS = servesTLS
    transit = Self.transit(in: roundTrip)
  }

  var messages: any SharedMessages { messagesCopy }
  var clientCount: Int { feeds.count }
  var readerCount: Int { readers.count }
  var isUnused: Bool { channels.isEmpty }

  // MARK: Listeners

  func add(_ feed: RoomFeed) {
    feeds[ObjectIdentifier(feed)] = feed
    want(channels.union([.state]))
  }

  func remove(_ feed: RoomFeed) { feeds[ObjectIdentifier(feed)] = nil }

  func checkSpaceForReader() throws(Refusal) { try readers.checkSpace() }

  func addReader(_ body: any EndlessBody, withTitles: Bool) {
    readers.add(body, withTitles: withTitles)
    want(channels.union([.mp3]))
  }

  func streamNeedsCodec() { want(channels.union(neededChannels)) }

  /// Lets go of what has been heard, and of the channels that nobody needs any more.
  func tick(now: ServerInstant, roundTrip: TimeSpan) {
    transit = Self.transit(in: roundTrip)
    readers.dropClosed()
    let needed = neededChannels
    for channel in channels where needed.contains(channel) || lastNeeded[channel] == nil {
      lastNeeded[channel] = now
    }
    var kept = needed.union(channels.filter { now - (lastNeeded[$0] ?? now) < Self.lingerSpan })
    // Audio is of no use without its timeline.
    if !kept.isSubset(of: [.mp3]) { kept.insert(.state) }
    want(kept)
    let codecs = Set(Codec.allCases.filter { channels.contains(.audio($0)) })
    let oldest = StreamGrid.packet(at: now) - PacketRing.historyPackets
    for stream in [stream, voice] { stream.forget(before: oldest, keeping: codecs) }
  }

  func close() { want([]) }

  private var neededChannels: Set<Channel> {
    let needed = Channel.allCases.filter { channel in
      switch channel {
      case .state: !feeds.isEmpty
      case .audio(let codec): stream.subscriberCount(codec) > 0
      case .mp3: readers.count > 0
      }
    }
    return Set(needed)
  }

  private static func transit(in roundTrip: TimeSpan) -> TimeSpan {
    min(TimeSpan(nanoseconds: roundTrip.nanoseconds / 2), maxTransit)
  }

  // MARK: To the server

  private func want(_ new: Set<Channel>) {
    let notice = stream.spliceLead.span + transit
    let isNoticeStale = max(notice - toldNotice, toldNotice - notice) >= Self.noticeStep
    guard new != channels || isNoticeStale else { return }
    let old = exchange(&channels, with: new)
    for channel in old.subtracting(new) { drop(channel) }
    for channel in new.subtracting(old) {
      broker.subscribe(to: subjects.subject(of: channel, in: id)) { [weak self] in
        self?.receive($0, on: channel)
      }
    }
    toldNotice = notice
    link.send(.want(id, Array(new), notice: notice))
    if !new.isSubset(of: old) { askForSnapshot() }
  }

  private func drop(_ channel: Channel) {
    broker.unsubscribe(from: subjects.subject(of: channel, in: id))
    serials[channel] = nil
    lastNeeded[channel] = nil
    if channel == .state { messagesCopy.clear() }
    if channel == .mp3 { readers.restart(at: 0) }
  }

  /// Asks for the channels that are new or have had a gap, unless they are coming already.
  private func askForSnapshot() {
    let missing = channels.subtracting(serials.keys).subtracting(requests.joined())
    guard !missing.isEmpty else { return }
    requests.append(missing)
    link.send(.needSnapshot(id, Array(missing)))
  }

  // MARK: From the server

  func receive(_ snapshot: [ChannelSnapshot]) {
    requests = Array(requests.dropFirst())
    for part in snapshot where channels.contains(part.channel) {
      // A channel that has had no gap needs nothing, and may be further on than the snapshot.
      guard serials[part.channel] == nil else { continue }
      apply(part.updates, on: part.channel, upTo: part.serial)
    }
  }

  private func receive(_ message: BrokerMessage, on channel: Channel) {
    guard let publication = Publication(unpacking: message.bytes[...]) else { return }
    if let last = serials[channel], publication.serial <= last { return }
    if serials[channel] == publication.previous {
      apply(publication.updates, on: channel, upTo: publication.serial)
    } else {
      serials[channel] = nil
    }
    if serials[channel] == nil { askForSnapshot() }
  }

  private func apply(_ updates: [RoomUpdate], on channel: Channel, upTo serial: Int) {
    let fits = updates.allSatisfy { apply($0, on: channel) }
    serials[channel] = fits ? serial : nil
    switch channel {
    case .state: announce(updates)
    case .audio: for stream in [stream, voice] { stream.wakeOutputs() }
    case .mp3: readers.serveAll()
    }
  }

  /// Returns false for packets of an epoch whose timeline was lost.
  private func apply(_ update: RoomUpdate, on channel: Channel) -> Bool {
    switch update {
    case .timelines(let music, let talk):
      stream.update(music)
      voice.update(talk)
    case .message(let topic, let revision, let text):
      messagesCopy.set(topic, revision: revision, to: text)
    case .chat(let after, let revision, let text):
      messagesCopy.addChat(after: after, revision: revision, text)
    case .packets(let splice, let isVoice, let first, let packets):
      let target = isVoice ? voice : stream
      guard splice == target.timeline.splice, case .audio(let codec) = channel else { return false }
      target.copy(packets.map(Array.init), from: first, as: codec)
    case .crowd(let isLarge):
      isCrowd = isLarge
    case .mp3(let began, let offset, let title, let bytes):
      if began != mp3Began || offset > readers.backlog.end { readers.restart(at: offset) }
      mp3Began = began
      readers.append(bytes.dropFirst(readers.backlog.end - offset), title: title)
    }
    return true
  }

  /// As on the server, many feeds are not told of each change to the party. They look once a second.
  private func announce(_ updates: [RoomUpdate]) {
    let hasState = updates.contains { if case .message(.state, _, _) = $0 { true } else { false } }
    if hasState { for feed in feeds.values { feed.stateChanged() } }
    if feeds.count <= Roster.maxListed { for feed in feeds.values { feed.partyChanged() } }
  }
}
