import Core
import Transport

/// An invitation such as `https://host/music/r/ROOM#KEY`, or a household link such as
/// `https://host/music/#KEY`.
struct RoomLink: Equatable {
  let server: ServerAddress
  /// The room's route, from the server's root. Nil for a household link.
  var roomPath: String?
  let key: String

  init(_ pasted: String) throws(RemoteError) {
    // A link that was read from a file may end in a line break.
    let text = String(
      pasted.drop(while: \.isWhitespace).reversed().drop(while: \.isWhitespace).reversed())
    var server = ServerAddress(text)
    let parts = server?.path.split(separator: "/") ?? []
    let room = parts.dropLast().last == "r" ? parts.last : nil
    let isHousehold = parts.last != "r" && text.prefix { $0 != "#" }.hasSuffix("/")
    if room != nil { server?.path = parts.dropLast(2).map { "/" + $0 }.joined() }
    guard let server, room != nil || isHousehold else {
      throw .usage(
        "A link looks like http://HOST:PORT/r/ROOM#KEY or http://HOST:PORT/#KEY, and this one does not."
      )
    }
    let key = Array(text.utf8)[...].cut(at: "#").tail?.percentDecoded ?? []
    guard !key.isEmpty else { throw .usage("The link has no key: it should end in #KEY.") }
    // A key travels in a header.
    guard key.allSatisfy({ (0x21...0x7E).contains($0) }) else {
      throw .usage("The link's key must be ASCII letters, digits and punctuation.")
    }
    self.server = server
    self.key = String(decoding: key, as: UTF8.self)
    roomPath = room.map { "/api/rooms/\($0)" }
  }
}
