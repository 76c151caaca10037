/// Decides which range to request and what each response means, so that the bytes on disk always
/// belong to one version of the file.
///
/// Only lengths and bytes can show that the file has changed. Hosts that insert adverts send
/// different files with equal validators, and a CDN sends one file with different validators.
struct Resumption {
  enum Decision: Equatable {
    case read
    /// The file has not changed, but it needs a different request.
    case requestAgain
    case changed
    case tooLarge
    case unusable
  }

  enum Ending: Equatable { case finished, cutShort, changed }

  /// How many of the bytes on disk are requested again, to compare them.
  static let overlap = 64 * 1024

  /// What is on disk. A response's validators are adopted only after the comparison.
  private(set) var record: FileRecord
  /// Where in the file the response's next byte belongs.
  private(set) var position = 0
  private let limit: Int
  /// The server's latest version, and how many bytes on disk are believed to be of it.
  private var offered: FileRecord
  private var usesRanges = true
  private var part: ResponseHead.ContentRange?
  private var isChunked = false
  private var hasAdvanced = false

  init(bytesOnDisk: Int, remembered: FileRecord?, limit: Int) {
    record = remembered ?? FileRecord(bytes: 0)
    record.bytes = bytesOnDisk
    offered = remembered == nil ? FileRecord(bytes: 0) : record
    self.limit = limit
  }

  /// Where the next request starts. At 0 it needs no `Range`.
  var firstWanted: Int { usesRanges ? max(offered.bytes - Self.overlap, 0) : 0 }

  /// Decides what to do with a response, before its body arrives.
  mutating func receive(_ head: ResponseHead) -> Decision {
    let wanted = firstWanted
    part = head.status == 206 ? head.contentRange : nil
    isChunked = head.isChunked
    hasAdvanced = false
    if record.bytes == 0 { record.total = nil }
    if !head.isWhole {
      guard head.status == 206 || head.status == 416 else { return .unusable }
      // With no total, the end of a part could be taken for the end of the file.
      guard let part, part.bytes.lowerBound <= wanted, part.total ?? record.total != nil else {
        usesRanges = false
        return wanted > 0 ? .requestAgain : .unusable
      }
    }

    let total = part.map(\.total) ?? head.length
    if let total {
      guard total >= record.bytes, total == record.total ?? total else { return .changed }
      guard total <= limit else { return .tooLarge }
    }
    position = part?.bytes.lowerBound ?? 0
    if head.validators != offered.validators {
      offered = FileRecord(bytes: 0, validators: head.validators)
      guard position == 0 else { return .requestAgain }
    }
    offered.total = total ?? record.total
    return .read
  }

  /// How many of the next `count` bytes are on disk already, and must be the same.
  func repeated(of count: Int) -> Int { min(max(record.bytes - position, 0), count) }

  func decision(onNext count: Int) -> Decision {
    if let total = offered.total, count > total - position { return .changed }
    return count > limit - position ? .tooLarge : .read
  }

  /// Records that `count` more bytes were compared or written.
  mutating func advance(by count: Int) {
    position += count
    if position > offered.bytes {
      offered.bytes = position
      hasAdvanced = true
    }
    if position >= record.bytes { record = offered }
  }

  /// Call it when an accepted body stops, with `cleanly` false if the connection failed.
  mutating func end(cleanly: Bool) -> Ending {
    let isComplete = offered.total.map { position == $0 } ?? (cleanly && position >= record.bytes)
    if isComplete {
      record = FileRecord(bytes: position, total: position, validators: offered.validators)
      return .finished
    }
    guard cleanly else { return .cutShort }
    guard part != nil else { return isChunked ? .changed : .cutShort }
    // A server whose parts are no longer than the overlap would never get us further.
    if !hasAdvanced { usesRanges = false }
    return .cutShort
  }
}
