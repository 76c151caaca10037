package import Wire

extension JSON: ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral, ExpressibleByBooleanLiteral,
  ExpressibleByArrayLiteral
{
  package init(integerLiteral value: Int) { self = .number(Double(value)) }
  package init(floatLiteral value: Double) { self = .number(value) }
  package init(booleanLiteral value: Bool) { self = .bool(value) }
  package init(arrayLiteral elements: JSON...) { self = .array(elements) }
}

extension JSON {
  /// Follows a path such as "queue.0.id". A name after a list is looked up in each element.
  func at(_ path: String) -> JSON {
    path.split(separator: ".").reduce(self) { value, step in
      guard case .array(let elements) = value else { return value[String(step)] ?? .null }
      guard let index = Int(step) else { return .array(elements.map { $0.at(String(step)) }) }
      return elements.dropFirst(index).first ?? .null
    }
  }

  var text: String? { if case .string(let text) = self { text } else { nil } }
  var number: Double? { if case .number(let number) = self { number } else { nil } }
  var integer: Int? { number.flatMap(Int.init(exactly:)) }
  var rounded: Int { Int((number ?? -1).rounded()) }
  var list: [JSON] { if case .array(let elements) = self { elements } else { [] } }
}
