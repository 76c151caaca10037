import CTime
import Core
import Glibc

/// Reads dates as feeds write them: RFC 822, ISO 8601, and their parts in other orders. `strptime`
/// reads the day, the time and the offset. `curl_getdate` would refuse ISO 8601 and full month
/// names, which are both common.
enum FeedDate {
  /// How the months begin in English, German, French, Spanish, Italian, Portuguese and Dutch.
  /// `strptime` knows only the languages whose locales are installed.
  private static let months = [
    "jan ene gen", "feb fév fev", "mar mär mrz mrt maa", "apr avr abr", "may mai mag mei",
    "jun juin giu", "jul juil lug", "aug aoû aou ago", "sep set", "oct okt ott out", "nov",
    "dec dez déc dic",
  ].map { $0.split(separator: " ").map(\.utf8) }
  /// Minutes east of UTC. `strptime` skips a zone's name. Any other name counts as UTC.
  private static let zones = [
    "est": -300, "edt": -240, "cst": -360, "cdt": -300, "mst": -420, "mdt": -360, "pst": -480,
    "pdt": -420, "akst": -540, "akdt": -480, "hst": -600, "ast": -240, "adt": -180, "bst": 60,
    "west": 60, "cet": 60, "cest": 120, "mez": 60, "mesz": 120, "eet": 120, "eest": 180,
    "msk": 180, "ist": 330, "jst": 540, "kst": 540, "awst": 480, "acst": 570, "acdt": 630,
    "aest": 600, "aedt": 660, "nzst": 720, "nzdt": 780, "brt": -180, "hkt": 480, "sgt": 480,
  ]
  private static let timeFormats = ["%I:%M:%S %p", "%I:%M %p", "%T", "%R"]

  /// Seconds since 1970. Nil also if day and month cannot be told apart, as in 01/02/2024.
  static func seconds(from text: Bytes) -> Int? {
    if text.count == 10, let seconds = Int(text.string) { return seconds }
    let text = text.prefix(100)
    let day = text.index(of: ":").map { text[..<$0].droppingLastDigits } ?? text
    let time = text[day.endIndex...]
    // C's asctime puts the year after the time.
    let lateYear = time.split(whereSeparator: \.isSpace).last { $0.count == 4 && $0.number != nil }
    guard let midnight = midnight(of: day, lateYear: lateYear) else { return nil }
    let clock = timeFormats.lazy.compactMap { parse(time.string, as: $0) }.first ?? tm()
    let secondsOfDay = Int(clock.tm_hour * 3600 + clock.tm_min * 60 + clock.tm_sec)
    let namedOffset = words(in: text).lazy.compactMap { zones[$0] }.first.map { $0 * 60 }
    return midnight + secondsOfDay - (numericOffset(in: time) ?? namedOffset ?? 0)
  }

  /// The start of the day in UTC. Nil unless `day` has exactly one valid reading.
  private static func midnight(of day: Bytes, lateYear: Bytes?) -> Int? {
    var numbers = day.split { !$0.isDigit } + [lateYear].compactMap(\.self)
    let startsWithYear = numbers.first?.count ?? 0 >= 4
    let formats: [String]
    // The last name counts, since "mar" is also a Tuesday.
    if let month = words(in: day).compactMap(month(named:)).last {
      numbers.insert(Bytes(text: String(month)), at: 0)
      formats = [startsWithYear ? "%m/%Y/%d" : "%m/%d/%Y"]
    } else if startsWithYear {
      formats = ["%Y/%m/%d", "%Y%m%d"]
    } else {
      // Dots are the one separator that always puts the day first.
      formats = day.index(of: ".") == nil ? ["%d/%m/%Y", "%m/%d/%Y"] : ["%d/%m/%Y"]
    }
    let text = numbers.map(\.string).joined(separator: "/")
    let readings = Set(formats.compactMap { parse(text, as: $0).flatMap(midnight(of:)) })
    return readings.count == 1 ? readings.first : nil
  }

  private static func midnight(of day: tm) -> Int? {
    var fields = day
    let year = day.tm_year + 1900
    if year < 100 { fields.tm_year = year < 70 ? year + 100 : year }
    let seconds = timegm(&fields)
    // timegm moves 30 February into March.
    return fields.tm_mday == day.tm_mday ? seconds : nil
  }

  /// In seconds east of UTC.
  private static func numericOffset(in time: Bytes) -> Int? {
    guard let sign = time.firstIndex(where: { $0.isAny(of: "+-") }) else { return nil }
    let rest = time[(sign + 1)...]
    // strptime needs two digits for the hour, and "GMT+1" has one.
    let padding = rest.prefix(while: \.isDigit).count % 2 == 1 ? "0" : ""
    let offset = parse(time[sign...sign].string + padding + rest.string, as: "%z")?.tm_gmtoff
    return offset.flatMap { abs($0) <= 14 * 3600 ? $0 : nil }
  }

  /// Nil unless the start of `text` fits `format`, and the match does not end inside a number.
  private static func parse(_ text: String, as format: String) -> tm? {
    var fields = tm()
    let next = text.withCString { strptime($0, format, &fields)?.pointee }
    return next.flatMap { UInt8(truncatingIfNeeded: $0).isDigit ? nil : fields }
  }

  private static func words(in text: Bytes) -> [String] {
    text.split { !$0.isLetter && $0 < 0x80 }.map(\.lowercasedString)
  }

  private static func month(named word: String) -> Int? {
    months.firstIndex { $0.contains { word.utf8.starts(with: $0) } }.map { $0 + 1 }
  }
}

extension ArraySlice<UInt8> {
  fileprivate var droppingLastDigits: Bytes { dropLast(reversed().prefix(while: \.isDigit).count) }
}

/// Such as 2021-01-21T07:58:00Z, clamped to the years 1 to 9999.
package func isoDate(_ secondsSince1970: Int) -> String {
  var seconds = min(max(secondsSince1970, -62_135_596_800), 253_402_300_799)
  var fields = tm()
  gmtime_r(&seconds, &fields)
  var text = [UInt8](repeating: 0, count: 32)
  let count = strftime(&text, text.count, "%04Y-%m-%dT%H:%M:%SZ", &fields)
  return text.prefix(count).string
}

/// Reads what `isoDate` writes, and the other forms that feeds use.
package func secondsSince1970(ofDate text: String) -> Int? {
  FeedDate.seconds(from: Array(text.utf8)[...])
}
