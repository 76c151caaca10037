/// What one of the doctor's checks found.
struct Diagnosis {
  enum Verdict: String {
    case ok
    /// The server would start, but someone may be let down.
    case warning
    case problem
  }

  private static let indent = 9

  let verdict: Verdict
  let finding: String
  let fix: String?

  static func ok(_ finding: String) -> Self { Self(verdict: .ok, finding: finding, fix: nil) }

  static func warning(_ finding: String, fix: String) -> Self {
    Self(verdict: .warning, finding: finding, fix: fix)
  }

  static func problem(_ finding: String, fix: String) -> Self {
    Self(verdict: .problem, finding: finding, fix: fix)
  }

  var text: String {
    func line(_ head: String, _ sentence: String) -> String {
      head + String(repeating: " ", count: Self.indent - head.count) + sentence
    }
    return line(verdict.rawValue, finding.prefix(1).uppercased() + finding.dropFirst() + ".")
      + (fix.map { "\n" + line("", "Fix: " + $0) } ?? "")
  }
}
