import Core
import Posix
import Wire

/// A new alarm, as a command line describes it.
struct AlarmRequest: Equatable {
  private static let namedKinds = AlarmMusic.Kind.allCases.filter { $0 != .library }

  /// The route's fields, but for the music.
  private(set) var fields: JSON
  /// Empty for the library at random.
  let query: String
  /// The kinds of music to search among.
  let kinds: [AlarmMusic.Kind]

  init(_ words: [String], _ arguments: Arguments) throws(RemoteError) {
    guard let time = words.first, Alarm.minute(ofTime: time) != nil else {
      throw .usage("alarm takes a time such as 7:30, or on, off or delete with an alarm's id.")
    }
    guard !arguments.contains("--track"), !arguments.contains("--artist") else {
      throw .usage("An alarm plays a playlist, an album, a station or a podcast.")
    }
    query = words.dropFirst().joined(separator: " ")
    let chosen = Self.namedKinds.filter { arguments.contains("--" + $0.rawValue) }
    guard chosen.isEmpty || !query.isEmpty else { throw .usage("alarm needs words to search for.") }
    kinds = chosen.isEmpty ? Self.namedKinds : chosen
    fields = [
      "time": JSON(time), "shuffle": JSON(arguments.contains("--shuffle")),
      "timeZone": JSON(arguments.text(of: "--zone")),
    ]
    if let text = arguments.text(of: "--days") { add("days", try Self.days(text)) }
    if let text = arguments.text(of: "--volume") {
      guard let percent = Int(text), (0...100).contains(percent) else {
        throw .usage("--volume takes a whole number from 0 to 100.")
      }
      add("volume", JSON(Double(percent) / 100))
    }
    if let text = arguments.text(of: "--for") {
      let seconds = HouseCommand.seconds(text)
      guard seconds != nil || text == "ever" else {
        throw .usage("--for takes a time such as 30m or 2h, or ever.")
      }
      add("duration", JSON(seconds))
    }
  }

  private mutating func add(_ name: String, _ value: JSON) {
    fields = fields.merged(with: [name: value])
  }

  /// Reads `once`, or days and ranges such as `mon-fri,sun`.
  private static func days(_ text: String) throws(RemoteError) -> JSON {
    let week = Weekday.allCases.map(\.rawValue)
    var days: [String] = []
    for part in text == "once"
      ? [] : text.lowercased().split(separator: ",", omittingEmptySubsequences: false)
    {
      let ends = part.split(separator: "-", omittingEmptySubsequences: false).map {
        week.firstIndex(of: String($0))
      }
      guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1] else {
        throw .usage("--days takes days such as mon-fri or sat,sun, or once.")
      }
      days += (first...first + (last - first + 7) % 7).map { week[$0 % 7] }
    }
    return .array(days.map(JSON.string))
  }
}
