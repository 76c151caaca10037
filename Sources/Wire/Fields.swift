package import Core

/// The members of a client's JSON object, each read with its type and range checked.
/// A missing member and a null one are both nil.
package struct Fields {
  let object: JSON

  package init(_ json: JSON) throws(Refusal) {
    guard case .object = json else { throw Refusal(.invalidJSON, "Expected a JSON object.") }
    object = json
  }

  package init(parsing bytes: [UInt8], limits: Limits) throws(Refusal) {
    try self.init(JSON(parsing: bytes, depthLimit: limits.jsonDepth))
  }

  /// Whether the member is there, even as null.
  package func has(_ name: String) -> Bool { object[name] != nil }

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

  func counts(_ name: String, of things: String = "whole numbers") throws(Refusal) -> [UInt32]? {
    try read(name, expecting: "a list of \(things)") { value in
      guard case .array(let elements) = value else { return nil }
      let numbers = elements.compactMap { Self.finite($0).flatMap(UInt32.init(exactly:)) }
      return numbers.count == elements.count ? numbers : nil
    }
  }

  func members(_ name: String) throws(Refusal) -> [MemberID]? {
    try counts(name, of: "members' ids")?.map { MemberID(Int($0)) }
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

  package func choice<Choice: CaseIterable & RawRepresentable<String>>(_ name: String)
    throws(Refusal)
    -> Choice?
  {
    try read(name, expecting: Choice.allCases.map(\.rawValue.quoted).joined(separator: " or ")) {
      Self.text($0).flatMap(Choice.init(rawValue:))
    }
  }

  func nested(_ name: String) throws(Refusal) -> Fields? {
    try read(name, expecting: "an object") { try? Fields($0) }
  }

  func read<Value>(
    _ name: String, expecting expectation: @autoclosure () -> String, _ convert: (JSON) -> Value?
  ) throws(Refusal) -> Value? {
    guard let json = object[name], json != .null else { return nil }
    guard let value = convert(json) else {
      throw Refusal(.invalidField, "\"\(name)\" must be \(expectation()).")
    }
    return value
  }

  static func text(_ json: JSON) -> String? {
    if case .string(let text) = json { text } else { nil }
  }

  static func finite(_ json: JSON) -> Double? {
    if case .number(let number) = json, number.isFinite { number } else { nil }
  }
}
