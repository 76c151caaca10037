package import Core
package import Posix
import Wire

package struct FeedChapter: Equatable, Sendable {
  private static let maxChapters = 1000

  package var title: String
  package var start: MediaTime
  package var picture: String?

  package init(title: String, start: MediaTime, picture: String?) {
    self.title = title
    self.start = start
    self.picture = picture
  }

  /// The podcast namespace's JSON chapters, in order, without those marked `"toc": false`.
  package static func list(parsing json: [UInt8], at address: String) throws(Failure)
    -> [FeedChapter]
  {
    let text = Array(String(guessing: json).utf8)
    guard let document = try? JSON(parsing: text, depthLimit: 32) else {
      throw Failure("it is not JSON")
    }
    guard case .array(let entries) = document["chapters"] ?? document else {
      throw Failure("it has no list of chapters")
    }
    let base = WebAddress.base(from: address)
    return ordered(
      entries.filter { $0["toc"] != .bool(false) }.compactMap {
        FeedChapter(
          title: string($0["title"]), start: string($0["startTime"]), picture: string($0["img"]),
          base: base)
      })
  }

  static func list(podlove element: Element, base: String?) -> [FeedChapter] {
    ordered(
      element.children.compactMap {
        FeedChapter(title: $0["title"], start: $0["start"], picture: $0["image"], base: base)
      })
  }

  private init?(title: String?, start: String?, picture: String?, base: String?) {
    guard let start = FeedTime.time(from: Bytes(text: start ?? "")) else { return nil }
    self.init(
      title: String(title: Bytes(text: title ?? "")), start: start,
      picture: picture.flatMap { WebAddress.resolve($0, against: base) })
  }

  /// Tools differ on whether times and numbered titles go in quotes.
  private static func string(_ value: JSON?) -> String? {
    switch value {
    case .string(let text): text
    case .number(let number): Int(exactly: number)?.description ?? number.description
    default: nil
    }
  }

  private static func ordered(_ chapters: [FeedChapter]) -> [FeedChapter] {
    Array(chapters.sorted { $0.start < $1.start }.prefix(maxChapters))
  }
}
