import Core
import Crypto
import Outputs
import Rooms
import Store
import Transport

/// A room as an endless MP3 stream.
@MainActor
struct StreamRoutes {
  /// Some players choose their decoder by the address's ending.
  private static let suffix = ".mp3"

  let invitations: Invitations
  let streams: HTTPStreamOutput

  var all: [Route] { [Route("GET", "/stream/*/*", play).paced(as: nil)] }

  static func address(of room: SavedRoom, under base: String) -> String {
    "\(base)stream/\(room.id.text)/\(room.keys.stream)\(suffix)"
  }

  private func play(_ call: Call) throws(Refusal) {
    let request = call.exchange.request
    let file = call.arguments[1]
    let key = file.hasSuffix(Self.suffix) ? String(file.dropLast(Self.suffix.count)) : file
    let room = try invitations.room(RoomID(call.arguments[0]), streamKey: key)
    try call.chargeAddress(.rejoin)
    let withTitles = request.headers[.icyMetadata] == "1"
    // A relay counts its own players.
    if !request.isRelayed { try streams.checkSpace(in: room.id) }
    let head = streams.head(for: room, withTitles: withTitles)
    guard let body = call.exchange.respondEndlessly(head) else { return }
    streams.add(body, to: room, withTitles: withTitles)
  }
}
