/// A JSON value. Objects keep their members' order.
package enum JSON: Equatable, Sendable {
  /// One name and value in an object.
  package struct Member: Equatable, Sendable {
    let name: String
    let value: JSON
  }

  case null
  case bool(Bool)
  case number(Double)
  case string(String)
  case array([JSON])
  case object([Member])
  /// A value that is already serialised, which is written as it is.
  case encoded([UInt8])

  /// An object's member. If a name is repeated the last one counts, as in JavaScript.
  package subscript(name: String) -> JSON? {
    guard case .object(let members) = self else { return nil }
    return members.last { $0.name == name }?.value
  }

  package init(_ value: Bool) { self = .bool(value) }
  package init(_ value: Double?) { self = value.map(JSON.number) ?? .null }
  package init(_ value: (some BinaryInteger)?) { self.init(value.map { Double($0) }) }
  package init(_ value: String?) { self = value.map(JSON.string) ?? .null }

  /// This object's members followed by `other`'s.
  package func merged(with other: JSON) -> JSON {
    guard case .object(let first) = self, case .object(let second) = other else { return self }
    return .object(first + second)
  }
}

extension JSON: ExpressibleByDictionaryLiteral, ExpressibleByStringLiteral {
  package init(dictionaryLiteral members: (String, JSON)...) {
    self = .object(members.map(Member.init))
  }

  package init(stringLiteral value: String) {
    self = .string(value)
  }
}
