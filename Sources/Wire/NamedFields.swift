package import Core

/// The fields that mean the same in every message and body that has them.
extension Fields {
  /// A room's or a member's name, tidied. Nil if blank.
  package func displayName() throws(Refusal) -> String? {
    let name = try string("name")?.plainLine(limit: String.maxNameLength)
    return name == "" ? nil : name
  }

  /// A room's id, which may be null but not missing.
  package func roomOrNull(_ name: String) throws(Refusal) -> RoomID? {
    guard has(name) else { throw Refusal(.invalidField, "\"\(name)\" is missing.") }
    return try string(name).map(RoomID.init)
  }

  package func rooms() throws(Refusal) -> Set<RoomID>? {
    try strings("rooms").map { Set($0.map(RoomID.init)) }
  }

  /// One of the roles that a room has a link for.
  package func roomRole() throws(Refusal) -> Role {
    try required("role") { name throws(Refusal) in
      try read(name, expecting: #""listener" or "dj" or "host""#) {
        Self.text($0).flatMap(Role.init(rawValue:)).flatMap { $0 == .admin ? nil : $0 }
      }
    }
  }

  package func feedAddress() throws(Refusal) -> String { try required("url", string) }

  func episode() throws(Refusal) -> TrackID {
    let id = TrackID(try required("episode", string))
    guard id.kind == .episode else { throw Refusal(unknown: id) }
    return id
  }

  func position() throws(Refusal) -> MediaTime? {
    try seconds("position", in: 0...Intent.maxSeconds, as: MediaTime.init(seconds:))
  }

  func speed() throws(Refusal) -> Rate? {
    try read("speed", expecting: "a number from 0.5 to 2") { Self.finite($0).flatMap(Rate.speed) }
  }

  package func key() throws(Refusal) -> String { try required("key", string) }

  package func joinCode() throws(Refusal) -> String { try required("code", string) }

  /// The id that the client gave its intent.
  package func intentID() throws(Refusal) -> IntentID? {
    try read("id", expecting: "a whole number, or text of up to 64 bytes") { value in
      switch value {
      case .string(let text) where text.utf8.count <= 64: .text(text)
      case .number(let number): Int(exactly: number).map(IntentID.number)
      default: nil
      }
    }
  }
}
