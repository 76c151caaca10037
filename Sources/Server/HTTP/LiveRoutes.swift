import Core
import Feeds
import Inputs
import Library
import Rooms
import Store
import Transport
import Wire

/// Stations, announcements, and what a DJ needs to go live.
@MainActor
struct LiveRoutes {
  let stations: Stations
  let announcements: AnnouncementDecoder
  let inputNames: [String]
  /// Nil without `--source-port`.
  let sourcePort: Int?
  let allowsHosts: Bool

  var all: [Route] {
    [
      Route("GET", "stations", list), Route("POST", "stations", add).paced(as: .fetch),
      Route("DELETE", "stations/*", remove), Route("GET", "rooms/*/live", showConnection),
      Route("POST", "rooms/*/announcements", .stream(announce)).paced(
        as: .edit),
    ]
  }

  private func list(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkBrowsing()
    let all = stations.all
    call.answer([
      "total": JSON(all.count),
      "stations": .array(try call.page().of(all).map { json($0, for: call) }),
      "mayAdd": JSON((try? requireSubscriber(call)) != nil),
    ])
  }

  private func add(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    let fields = try call.fields()
    try stations.add(fields.feedAddress(), named: fields.displayName()) { result in
      switch result {
      case .success(let station): call.answerWhenSaved(json(station, for: call))
      case .failure(let refusal): call.answer(result: .failure(refusal))
      }
    }
  }

  private func remove(_ call: Call) throws(Refusal) {
    try requireSubscriber(call)
    try stations.remove(TrackID(call.arguments[0]))
    call.answerWhenSaved([:])
  }

  private func showConnection(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    try caller.require(.dj, to: "go live")
    let password = caller.sender.member.map { DJSources.password(of: $0, in: room) }
    call.answer([
      "mount": JSON("/live/\(room.id.text)"), "user": "source", "password": JSON(password),
      "sourcePort": JSON(sourcePort),
      "inputs": .array(room.saved.isOpen ? [] : inputNames.map(JSON.string)),
    ])
  }

  private func announce(_ call: Call, length: Int) throws(Refusal) -> any BodySink {
    let (room, caller) = try call.room()
    try room.model.checkTalking(by: caller)
    try announcements.reserve(for: length, inOpenRoom: room.saved.isOpen)
    return AnnouncementSink(to: announcements) { result in
      do throws(Refusal) {
        let samples = try result.get()
        // Meanwhile the sender may have been removed, or the room deleted.
        let (room, caller) = try call.room()
        try room.beginTalkOver(by: caller, isAnnouncement: true)
        room.addVoice(samples)
        room.endTalkOver()
        call.answer([
          "duration": JSON(StreamGrid.span(ofFrames: samples.count / StreamGrid.channels).seconds)
        ])
      } catch {
        call.answer(result: .failure(error))
      }
    }
  }

  private func requireSubscriber(_ call: Call) throws(Refusal) {
    try call.libraryRights().checkSubscribing(allowsHosts: allowsHosts)
  }

  /// A station's address may be its key, so only the admin token sees it.
  private func json(_ station: Station, for call: Call) -> JSON {
    let address = call.isAdmin ? WebAddress.withoutCredentials(station.address) : nil
    return (stations.track(station.id)?.summary ?? [:]).merged(with: ["url": JSON(address)])
  }
}

/// Collects a request's body, for which a place has been reserved, and has it decoded.
@MainActor
private final class AnnouncementSink: BodySink {
  private let decoder: AnnouncementDecoder
  private let finish: @MainActor (Result<[Int16], Refusal>) -> Void
  /// Nil once the place has been handed on.
  private var body: [UInt8]? = []

  init(
    to decoder: AnnouncementDecoder,
    then finish: @escaping @MainActor (Result<[Int16], Refusal>) -> Void
  ) {
    self.decoder = decoder
    self.finish = finish
  }

  func bodyArrived(_ bytes: UnsafeRawBufferPointer) { body?.append(contentsOf: bytes) }

  func bodyEnded() {
    guard let whole = body.take() else { return }
    decoder.decode(whole, then: finish)
  }

  func bodyWasCut() {
    if body != nil { decoder.release() }
    body = nil
  }
}
