/// Decides what to ask for and what an answer means, so that the disk only ever holds the start of
/// one file. Equal validators prove nothing where adverts are inserted, and different ones prove
/// nothing on a CDN, so only lengths and bytes can show that the file has changed.
struct Resumption {
  enum Verdict: Equatable {
    case read
    /// Nothing is amiss with the file, but it takes a different request.
    case askAgain
    case changed
    case tooLarge
    case unusable
  }

  enum Ending: Equatable { case finished, cutShort, changed }

  /// How many bytes that we have are asked for again, to compare.
  static let overlap = 64 * 1024

  /// What is on disk. It takes on a response's validators only once the comparison is over.
  private(set) var record: FileRecord
  /// Where in the file the response's next byte belongs.
  private(set) var position = 0
  private let limit: Int
  /// The server's latest version, and how many bytes on disk are believed to be of it.
  private var offered: FileRecord
  private var usesRanges = true
  private var part: ResponseHead.Part?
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

  /// For any status that might carry the file or refuse the range.
  mutating func receive(_ head: ResponseHead) -> Verdict {
    let wanted = firstWanted
    (part, isChunked, hasAdvanced) = (head.status == 206 ? head.part : nil, head.isChunked, false)
    if record.bytes == 0 { record.total = nil }
    if head.status != 200 {
      guard head.status == 206 || head.status == 416 else { return .unusable }
      // With no total, the end of a part could be taken for the end of the file.
      guard let part, part.bytes.lowerBound <= wanted, part.total ?? record.total != nil else {
        usesRanges = false
        return wanted > 0 ? .askAgain : .unusable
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
      guard position == 0 else { return .askAgain }
    }
    offered.total = total ?? record.total
    return .read
  }

  /// How many of the next `count` bytes are on disk already, and must be the same.
  func repeated(of count: Int) -> Int { min(max(record.bytes - position, 0), count) }

  func verdict(onNext count: Int) -> Verdict {
    if let total = offered.total, count > total - position { return .changed }
    return count > limit - position ? .tooLarge : .read
  }

  /// `count` more bytes were found equal or written.
  mutating func advance(by count: Int) {
    position += count
    if position > offered.bytes { (offered.bytes, hasAdvanced) = (position, true) }
    if position >= record.bytes { record = offered }
  }

  /// After a body that was read as far as it went.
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
