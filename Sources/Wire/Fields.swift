package import Core

/// The members of a client's JSON object, each read with its type and range checked.
/// A missing member and a null one are both nil.
package struct Fields {
  /// In Unicode scalars. Longer names are cut.
  static let longestName = 60

  private let object: JSON

  package init(_ json: JSON) throws(Refusal) {
    guard case .object = json else { throw Refusal(.invalidJSON, "Expected a JSON object.") }
    object = json
  }

  package init(parsing bytes: [UInt8], limits: Limits) throws(Refusal) {
    try self.init(JSON(parsing: bytes, depthLimit: limits.jsonDepth))
  }

  /// A room's or a member's name, tidied. Nil if blank.
  package func displayName() throws(Refusal) -> String? {
    let name = try string("name")?.plainLine(limit: Self.longestName)
    return name == "" ? nil : name
  }

  /// The room that a speaker is to play. Nil for none.
  package func assignedRoom() throws(Refusal) -> RoomID? {
    guard object["room"] != nil else { throw Refusal(.invalidField, "\"room\" is missing.") }
    return try string("room").map(RoomID.init)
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
    guard id.isEpisode else { throw Refusal(unknown: id) }
    return id
  }

  func position() throws(Refusal) -> MediaTime? {
    try seconds("position", in: 0...Intent.farthest, as: MediaTime.init(seconds:))
  }

  func speed() throws(Refusal) -> Rate? {
    try read("speed", expecting: "a number from 0.5 to 2") { Self.finite($0).flatMap(Rate.speed) }
  }

  package func joinCode() throws(Refusal) -> String { try required("code", string) }

  /// An intent's own id.
  package func intentID() throws(Refusal) -> IntentID? {
    try read("id", expecting: "a whole number, or text of up to 64 bytes") { value in
      switch value {
      case .string(let text) where text.utf8.count <= 64: .text(text)
      case .number(let number): Int(exactly: number).map(IntentID.number)
      default: nil
      }
    }
  }

  func required<Value>(_ name: String, _ reader: (String) throws(Refusal) -> Value?)
    throws(Refusal) -> Value
  {
    guard let value = try reader(name) else {
      throw Refusal(.invalidField, "\"\(name)\" is missing.")
    }
    return value
  }

  func string(_ name: String) throws(Refusal) -> String? {
    try read(name, expecting: "text", Self.text)
  }

  func strings(_ name: String) throws(Refusal) -> [String]? {
    try read(name, expecting: "a list of texts") { value in
      guard case .array(let elements) = value else { return nil }
      let texts = elements.compactMap(Self.text)
      return texts.count == elements.count ? texts : nil
    }
  }

  func bool(_ name: String) throws(Refusal) -> Bool? {
    try read(name, expecting: "true or false") {
      if case .bool(let flag) = $0 { flag } else { nil }
    }
  }

  func number(_ name: String) throws(Refusal) -> Double? {
    try read(name, expecting: "a finite number", Self.finite)
  }

  func count(_ name: String) throws(Refusal) -> UInt32? {
    try read(name, expecting: "a whole number from 0 to \(UInt32.max)") {
      Self.finite($0).flatMap(UInt32.init(exactly:))
    }
  }

  func whole(_ name: String, in range: ClosedRange<Int>) throws(Refusal) -> Int? {
    try read(name, expecting: "a whole number from \(range.lowerBound) to \(range.upperBound)") {
      Self.finite($0).flatMap(Int.init(exactly:)).flatMap { range.contains($0) ? $0 : nil }
    }
  }

  func fraction(_ name: String) throws(Refusal) -> Double? {
    try read(name, expecting: "a number from 0 to 1") {
      Self.finite($0).flatMap { (0...1).contains($0) ? $0 : nil }
    }
  }

  func member(_ name: String) throws(Refusal) -> MemberID? {
    try count(name).map { MemberID(Int($0)) }
  }

  func entry(_ name: String) throws(Refusal) -> EntryID? {
    try count(name).map(EntryID.init)
  }

  func seconds<Time>(_ name: String, in range: ClosedRange<Int>, as make: (Double) -> Time?)
    throws(Refusal) -> Time?
  {
    try read(name, expecting: "a number of seconds from \(range.lowerBound) to \(range.upperBound)")
    {
      guard let number = Self.finite($0), number >= Double(range.lowerBound),
        number <= Double(range.upperBound)
      else { return nil }
      return make(number)
    }
  }

  func choice<Choice: CaseIterable & RawRepresentable<String>>(_ name: String) throws(Refusal)
    -> Choice?
  {
    try read(name, expecting: Choice.allCases.map(\.rawValue.quoted).joined(separator: " or ")) {
      Self.text($0).flatMap(Choice.init(rawValue:))
    }
  }

  func nested(_ name: String) throws(Refusal) -> Fields? {
    try read(name, expecting: "an object") { try? Fields($0) }
  }

  private func read<Value>(
    _ name: String, expecting expectation: @autoclosure () -> String, _ convert: (JSON) -> Value?
  ) throws(Refusal) -> Value? {
    guard let json = object[name], json != .null else { return nil }
    guard let value = convert(json) else {
      throw Refusal(.invalidField, "\"\(name)\" must be \(expectation()).")
    }
    return value
  }

  private static func text(_ json: JSON) -> String? {
    if case .string(let text) = json { text } else { nil }
  }

  private static func finite(_ json: JSON) -> Double? {
    if case .number(let number) = json, number.isFinite { number } else { nil }
  }
}
