import Core

/// The NATS subjects of one run of one server. docs/relays.md lists them. None holds a key.
package struct Subjects: Hashable {
  /// A relay asks which servers there are under the first, and they answer under the second.
  package static let find = "tutti.find."
  package static let found = "tutti.found."
  package static let nameRule = "up to 64 letters, digits, hyphens and underscores"

  let server: String
  /// The name of the server's clock, which changes at each start.
  let run: String

  package init(server: String, run: String) {
    self.server = server
    self.run = run
  }

  /// Whether this can be a server's or a relay's name, which is one part of a subject.
  package static func isName(_ text: some StringProtocol) -> Bool {
    (1...64).contains(text.utf8.count) && text.allSatisfy(isAllowedInName)
  }

  package static func name(like text: String) -> String {
    String(text.suffix(64).map { isAllowedInName($0) ? $0 : "-" })
  }

  /// A link's id follows each of these: the relay's name, a dot, and a random part.
  package var up: String { "tutti.up.\(server).\(run)." }
  package var down: String { "tutti.down.\(server).\(run)." }
  package var rooms: String { "tutti.room.\(server).\(run)." }

  func subject(of channel: Channel, in room: RoomID) -> String {
    "\(rooms)\(room.text).\(channel.name)"
  }

  private static func isAllowedInName(_ character: Character) -> Bool {
    character.isASCII && (character.isLetter || character.isNumber || "-_".contains(character))
  }
}

/// One of the subjects on which a room is published.
enum Channel: Hashable, CaseIterable {
  /// The timelines and the shared messages.
  case state
  /// Music and talk-over in one encoding.
  case audio(Codec)
  case mp3

  /// The state comes first, as audio is of no use without its timeline.
  static let allCases = [.state] + Codec.allCases.map(audio) + [.mp3]

  var name: String {
    switch self {
    case .state: "state"
    case .audio(let codec): codec.rawValue
    case .mp3: "mp3"
    }
  }
}
