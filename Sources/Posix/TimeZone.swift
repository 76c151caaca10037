import CTimeZone

/// A zone of the system's time zone data.
package struct TimeZone: Sendable {
  /// The zone that `TZ` or /etc/localtime names.
  package static let local = TimeZone(known: "localtime")

  private let name: String

  /// Nil unless the system has a zone of that name, such as "Europe/Berlin".
  package init?(_ name: String) {
    // cctz takes any path for a name, and remembers every name that it is asked for.
    let isPlain = name.split(separator: "/", omittingEmptySubsequences: false).allSatisfy { part in
      !part.isEmpty && part.allSatisfy { $0.isLetter || $0.isNumber || "_+-".contains($0) }
    }
    var offset: Int32 = 0
    guard isPlain, (try? FileStatus(of: Path("/usr/share/zoneinfo/" + name)))?.isFolder == false,
      tutti_utc_offset(name, 0, &offset)
    else { return nil }
    self.name = name
  }

  private init(known name: String) {
    self.name = name
  }

  /// How many seconds the zone is ahead of UTC at a date, which is in seconds since 1970.
  package func offset(at date: Int) -> Int {
    var offset: Int32 = 0
    tutti_utc_offset(name, Int64(date), &offset)
    return Int(offset)
  }
}
