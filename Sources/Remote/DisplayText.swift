import Core
import Wire

/// Formats the server's values for a terminal.
enum DisplayText {
  /// Beyond any track, and far below what an `Int` holds.
  private static let maxSeconds = 1e9

  /// As 1:23 or 1:02:03.
  static func clock(_ seconds: Double) -> String {
    let whole = seconds > 0 ? Int(min(seconds, maxSeconds)) : 0
    func padded(_ number: Int) -> String { (number < 10 ? "0" : "") + String(number) }
    let hours = whole / 3600
    let minutes = whole / 60 % 60
    return (hours > 0 ? "\(hours):\(padded(minutes))" : "\(minutes)") + ":\(padded(whole % 60))"
  }

  static func track(_ track: JSON?) -> String {
    let title = track?["title"]?.line() ?? "Unknown track"
    let artists = (track?["artists"]?.elements ?? []).prefix(5).compactMap { $0.line(limit: 100) }
    return artists.isEmpty ? title : "\(title) — \(artists.joined(separator: ", "))"
  }

  /// An artist, an album or a playlist.
  static func collection(_ item: JSON, count: Int? = nil) -> String {
    let name = [item["name"]?.line() ?? "Unknown", item["artist"]?.line(limit: 100)]
    let facts = [
      item["year"]?.count.map(String.init), (count ?? item["count"]?.count)?.of("track"),
    ]
    .compactMap(\.self).joined(separator: ", ")
    return name.compactMap(\.self).joined(separator: " — ") + (facts.isEmpty ? "" : "  (\(facts))")
  }

  static func author(_ author: JSON?) -> String? {
    author?["name"]?.line(limit: String.maxNameLength)
  }

  /// `fraction` is from 0 to 1.
  static func percent(_ fraction: Double) -> Int {
    fraction > 0 ? Int((min(fraction, 1) * 100).rounded()) : 0
  }
}
