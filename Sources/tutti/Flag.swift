import Core
import Posix
import Server

/// An option of `tutti serve`, which an environment variable can also give.
struct Flag {
  enum Value: Equatable {
    /// A switch.
    case none
    case file, folder
    case word([String])
    /// Any other value, with its placeholder in the help.
    case other(String)
  }

  let name: String
  let value: Value
  let help: String
  /// The flag may be given more than once, and its variable holds a list.
  var repeats = false
  /// A failure's reason follows the flag's name, as in "takes a number".
  let apply: (Path, inout Settings) throws(Failure) -> Void

  /// Such as "--port N".
  var usage: String {
    switch value {
    case .none: name
    case .file: name + " F"
    case .folder: name + " DIR"
    case .word: name + " WORD"
    case .other(let placeholder): "\(name) \(placeholder)"
    }
  }
}

extension Flag {
  init(_ name: String, switching setting: WritableKeyPath<Configuration, Bool>, help: String) {
    self.init(name: name, value: .none, help: help) { value, settings throws(Failure) in
      guard let isOn = Bool(setting: value.text) else {
        throw Failure("takes true or false, not \(value.text.quoted)")
      }
      settings.configuration[keyPath: setting] = isOn
    }
  }

  init(
    _ name: String, _ setting: WritableKeyPath<Configuration, Int>, in range: ClosedRange<Int>,
    help: String
  ) {
    let help = "\(help) (default: \(Configuration()[keyPath: setting]))"
    self.init(name: name, value: .other("N"), help: help) { value, settings throws(Failure) in
      settings.configuration[keyPath: setting] = try Self.number(value, in: range)
    }
  }

  init(_ name: String, port setting: WritableKeyPath<Configuration, Int?>, help: String) {
    self.init(name: name, value: .other("N"), help: help) { value, settings throws(Failure) in
      settings.configuration[keyPath: setting] = try Self.number(value, in: 0...65535)
    }
  }

  init<Choice: CaseIterable & RawRepresentable<String>>(
    _ name: String, _ setting: WritableKeyPath<Configuration, Choice>
  ) {
    let words = Choice.allCases.map(\.rawValue)
    let help = "\(Self.list(words)) (default: \(Configuration()[keyPath: setting].rawValue))"
    self.init(name: name, value: .word(words), help: help) { value, settings throws(Failure) in
      settings.configuration[keyPath: setting] = try Self.choice(value)
    }
  }

  static func choice<Choice: CaseIterable & RawRepresentable<String>>(_ value: Path) throws(Failure)
    -> Choice
  {
    if let choice = Choice(rawValue: value.text.lowercased()) { return choice }
    let words = Choice.allCases.map(\.rawValue)
    let advice = Suggestion(for: value.text, among: words).advice
    throw Failure("takes \(list(words)), not \(value.text.quoted): \(advice)")
  }

  private static func list(_ words: [String]) -> String {
    words.dropLast().joined(separator: ", ") + " or \(words.last ?? "")"
  }

  private static func number(_ value: Path, in range: ClosedRange<Int>) throws(Failure) -> Int {
    if let number = Int(value.text), range.contains(number) { return number }
    let nearest = Double(value.text).flatMap { $0.isNaN ? nil : $0 }.map {
      Int(min(max($0.rounded(), Double(range.lowerBound)), Double(range.upperBound)))
    }
    throw Failure(
      "takes a whole number from \(range.lowerBound) to \(range.upperBound), not \(value.text.quoted)"
        + (nearest.map { ": the nearest is \($0)" } ?? ""))
  }
}
