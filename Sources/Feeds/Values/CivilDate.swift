/// The Gregorian calendar, from the year 1 to 9999.
enum CivilDate {
  static let secondsPerDay = 86400

  static func lengths(ofMonthsIn year: Int) -> [Int] {
    let isLeap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)
    return [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
  }

  /// Since 1970, to the first of January.
  static func days(before year: Int) -> Int {
    let past = year - 1
    return past * 365 + past / 4 - past / 100 + past / 400 - 719_162
  }

  /// Since 1970. Nil if there is no such day.
  static func days(year: Int, month: Int, day: Int) -> Int? {
    let lengths = lengths(ofMonthsIn: year)
    guard (1...9999).contains(year), (1...12).contains(month),
      (1...lengths[month - 1]).contains(day)
    else { return nil }
    return days(before: year) + lengths.prefix(month - 1).reduce(0, +) + day - 1
  }
}

/// Such as 2021-01-21T07:58:00Z, clamped to the years 1 to 9999.
package func isoDate(_ secondsSince1970: Int) -> String {
  let dayLength = CivilDate.secondsPerDay
  let first = CivilDate.days(before: 1) * dayLength
  let clamped = min(max(secondsSince1970, first), CivilDate.days(before: 10000) * dayLength - 1)
  let time = (clamped - first) % dayLength
  var day = (clamped - time) / dayLength
  var (year, month) = ((clamped - first) / dayLength / 366 + 1, 1)
  while CivilDate.days(before: year + 1) <= day { year += 1 }
  day -= CivilDate.days(before: year)
  for length in CivilDate.lengths(ofMonthsIn: year) {
    guard day >= length else { break }
    day -= length
    month += 1
  }
  func padded(_ value: Int, _ width: Int = 2) -> Substring { "000\(value)".suffix(width) }
  return "\(padded(year, 4))-\(padded(month))-\(padded(day + 1))"
    + "T\(padded(time / 3600)):\(padded(time / 60 % 60)):\(padded(time % 60))Z"
}
