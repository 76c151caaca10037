import Core

/// Reads dates as feeds write them: RFC 822, ISO 8601, and their parts in other orders.
struct FeedDate {
  /// How the months begin in English, German, French, Spanish, Italian, Portuguese and Dutch.
  private static let months = [
    "jan ene gen", "feb fév fev", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei",
    "jun juin giu", "jul juil lug", "aug aoû aou ago", "sep set", "oct okt ott out", "nov",
    "dec dez déc dic",
  ].map { $0.split(separator: " ").map(\.utf8) }
  /// Minutes east of UTC. Any other name counts as UTC.
  private static let zones = [
    "est": -300, "edt": -240, "cst": -360, "cdt": -300, "mst": -420, "mdt": -360, "pst": -480,
    "pdt": -420, "akst": -540, "akdt": -480, "hst": -600, "ast": -240, "adt": -180, "bst": 60,
    "west": 60, "cet": 60, "cest": 120, "mez": 60, "mesz": 120, "eet": 120, "eest": 180,
    "msk": 180, "ist": 330, "jst": 540, "kst": 540, "awst": 480, "acst": 570, "acdt": 630,
    "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780, "brt": -180, "hkt": 480, "sgt": 480,
  ]

  private var numbers: [Bytes] = []
  private var month: Int?
  private var time: Int?
  private var minutesEast: Int?

  /// Seconds since 1970. Nil also if day and month cannot be told apart, as in 01/02/2024.
  static func seconds(from text: Bytes) -> Int? {
    if text.count == 10, let seconds = Int(text.string) { return seconds }
    var (date, rest) = (FeedDate(), text.prefix(100))
    while let byte = rest.first {
      if byte.isDigit {
        date.readNumber(from: &rest)
      } else if byte.isLetter {
        date.readWord(from: &rest)
      } else if byte.isAny(of: "+-"), date.time != nil {
        date.readOffset(from: &rest)
      } else {
        rest = rest.dropFirst()
      }
    }
    return date.days.map {
      $0 * CivilDate.secondsPerDay + (date.time ?? 0) - (date.minutesEast ?? 0) * 60
    }
  }

  private mutating func readNumber(from rest: inout Bytes) {
    var digits = rest.prefix(while: \.isDigit)
    if time == nil, rest[digits.endIndex...].begins(with: ":") {
      digits = rest.prefix { $0.isDigit || $0.isAny(of: ":.") }
      let parts = digits.split { !$0.isDigit }.prefix(3).map { min($0.number ?? 0, 60) }
      time = zip(parts, [3600, 60, 1]).reduce(0) { $0 + $1.0 * $1.1 }
    } else if digits.count == 8, numbers.isEmpty {
      numbers = [digits.prefix(4), digits.dropFirst(4).prefix(2), digits.suffix(2)]
    } else {
      numbers.append(digits)
    }
    rest = rest[digits.endIndex...]
    // Dots are the one separator that always puts the day first.
    if numbers.count == 2, month == nil, time == nil, numbers[0].count <= 2, rest.begins(with: ".")
    {
      month = numbers.removeLast().number
    }
  }

  private mutating func readWord(from rest: inout Bytes) {
    let letters = rest.prefix { $0.isLetter || $0 >= 0x80 }
    rest = rest[letters.endIndex...]
    let word = letters.lowercasedString
    if let time, word == "am" || word == "pm" {
      self.time = time % 43200 + (word == "pm" ? 43200 : 0)
    } else if let zone = Self.zones[word] {
      minutesEast = minutesEast ?? zone
    } else if time == nil,
      let index = Self.months.firstIndex(where: { $0.contains { word.utf8.starts(with: $0) } })
    {
      // The last one counts, since "mar" is also a Tuesday.
      month = index + 1
    }
  }

  private mutating func readOffset(from rest: inout Bytes) {
    let sign = rest.begins(with: "-") ? -1 : 1
    let text = rest.dropFirst().prefix { $0.isDigit || $0 == ":" }
    rest = rest[text.endIndex...]
    guard let value = text.filter(\.isDigit)[...].number, value <= 1400 else { return }
    minutesEast = sign * (text.count <= 2 ? value * 60 : value / 100 * 60 + value % 100)
  }

  private var days: Int? {
    let values = numbers.compactMap(\.number)
    guard values.count >= (month == nil ? 3 : 2) else { return nil }
    if numbers[0].count == 4 {
      return CivilDate.days(
        year: values[0], month: month ?? values[1], day: values[month == nil ? 2 : 1])
    }
    var year = values[month == nil ? 2 : 1]
    if year < 100 { year += year < 70 ? 2000 : 1900 }
    if let month { return CivilDate.days(year: year, month: month, day: values[0]) }
    let (low, high) = (min(values[0], values[1]), max(values[0], values[1]))
    return high > 12 || low == high ? CivilDate.days(year: year, month: low, day: high) : nil
  }
}
