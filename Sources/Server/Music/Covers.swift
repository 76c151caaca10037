import Core
import Library
import Media
import Posix
import Transport

/// Scales covers in a helper process, and keeps the latest. A whole room asks for each at once.
@MainActor
final class Covers {
  typealias Handler = @MainActor (Result<[UInt8], Refusal>) -> Void

  private static let bytesKept = 8 << 20
  private static let maxWaiting = 256

  /// An album's tracks share their folder's picture.
  private struct Request: Hashable {
    let sources: [Path]
    let versions: [Int?]
    let chapter: Int?
    let size: Int
  }

  private let worker: Worker
  private let helper: Helper
  private let mailbox: Mailbox
  private var waiting: [Request: [Handler]] = [:]
  private var kept: [Request: Result<[UInt8], Refusal>] = [:]
  private var keptOrder: ArraySlice<(request: Request, bytes: Int)> = []
  private var keptBytes = 0

  init(services: Services) throws(Failure) {
    (worker, helper) = (try Worker(isBackground: true), services.helper(.scanning))
    mailbox = services.mailbox
  }

  func jpeg(of file: LibraryFile, chapter: Int?, size: Int, then handler: @escaping Handler)
    throws(Refusal)
  {
    guard
      chapter.map({ file.track.chapters.dropFirst($0).first?.hasPicture == true })
        ?? file.track.hasCover
    else {
      throw Refusal(
        .noCover, chapter == nil ? "That track has no cover." : "That chapter has no picture.")
    }
    let request = Request(
      sources: chapter == nil ? file.coverSources : [file.location],
      versions: [
        file.hasEmbeddedCover || chapter != nil ? file.touched : nil, file.picture?.modified,
      ],
      chapter: chapter, size: size)
    try scale(request, then: handler)
  }

  /// The result is remembered by path, so a file that is rewritten shows late.
  func jpeg(from path: Path, chapter: Int? = nil, size: Int, then handler: @escaping Handler)
    throws(Refusal)
  {
    try scale(Request(sources: [path], versions: [], chapter: chapter, size: size), then: handler)
  }

  private func scale(_ request: Request, then handler: @escaping Handler) throws(Refusal) {
    if let result = kept[request] { return handler(result) }
    guard waiting[request] != nil || waiting.count < Self.maxWaiting else {
      throw Refusal(.busy, "Too many covers are being scaled.", wait: .seconds(1))
    }
    waiting[request, default: []].append(handler)
    guard waiting[request]?.count == 1 else { return }
    worker.run { [self, helper, mailbox] in
      var result = Result<[UInt8], Failure>.failure(Failure("there is none"))
      for source in request.sources where (try? result.get()) == nil {
        result = Result { () throws(Failure) in
          try helper.picture(from: source, chapter: request.chapter, size: request.size)
        }
      }
      mailbox.post { [result] in self.finish(request, result) }
    }
  }

  private func finish(_ request: Request, _ outcome: Result<[UInt8], Failure>) {
    let result = outcome.mapError {
      Refusal(.noCover, "That track's cover cannot be shown: \($0.reason).")
    }
    for handler in waiting.removeValue(forKey: request) ?? [] { handler(result) }
    if case .failure(let failure) = outcome, failure.code != nil { return }
    let bytes = 1024 + ((try? result.get().count) ?? 0)
    kept[request] = result
    keptOrder.append((request, bytes))
    keptBytes += bytes
    while keptBytes > Self.bytesKept, let oldest = keptOrder.popFirst() {
      kept[oldest.request] = nil
      keptBytes -= oldest.bytes
    }
  }
}
