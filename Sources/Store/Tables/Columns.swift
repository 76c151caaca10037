import Core

extension Row {
  /// Two columns.
  mutating func mediaTime() -> MediaTime {
    MediaTime(value: Int64(integer()), timescale: Int32(clamping: integer()))
  }

  /// From a past date. `origin` is the date at which this run's server time was zero.
  mutating func instant(origin: Int) -> ServerInstant {
    .origin + .seconds(min(integer() &- origin, 0))
  }

  /// Three columns: its id, its track and its author.
  mutating func queueEntry() -> QueueEntry {
    QueueEntry(
      id: EntryID(UInt32(clamping: integer())), track: TrackID(text()), addedBy: Author(text()))
  }

  mutating func senders() -> [Sender] {
    text().split(separator: " ").compactMap { Author(String($0))?.sender }
  }
}

extension Author: SQLBindable {
  fileprivate init?(_ text: String) {
    if text == "library" {
      self = .library
    } else if let sender = Int(text).map({ Sender.member(MemberID($0)) })
      ?? Role(rawValue: text).map(Sender.key)
    {
      self = .sender(sender)
    } else {
      return nil
    }
  }

  var sql: SQLValue { .text(sender?.text ?? "library") }
}

extension Sender {
  var text: String {
    switch self {
    case .member(let id): String(id.number)
    case .key(let role): role.rawValue
    }
  }
}
