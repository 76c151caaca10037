package import Core
package import Library
package import Media
package import Posix
package import Runtime

/// Scales covers in a helper process. It keeps the latest, as a whole room asks for each at once.
@MainActor
package final class Covers {
  package typealias Handler = @MainActor (Result<[UInt8], Refusal>) -> Void

  private static let capacityBytes = 8 << 20

  /// It names files rather than a track, as an album's tracks share their folder's picture.
  private struct Request: Hashable {
    let sources: [Path]
    let versions: [Int?]
    let chapter: Int?
    let shape: PictureShape
  }

  private let worker: Worker
  private let helper: Helper
  /// Those who ask for the same cover wait their turns too, and then find it in the cache.
  private let requests = RequestQueue(
    limit: 20_000, refusal: Refusal(.busy, "Too many covers are being scaled.", wait: .seconds(1)))
  private var cached: [Request: Result<[UInt8], Refusal>] = [:]
  /// Oldest first.
  private var cacheOrder: ArraySlice<(request: Request, bytes: Int)> = []
  private var cachedBytes = 0

  package init(helper: Helper, scheduler: any Scheduler) throws(Failure) {
    worker = try scheduler.makeWorker(isBackground: true)
    self.helper = helper
  }

  package func picture(
    of file: LibraryFile, chapter: Int?, as shape: PictureShape, for requester: Requester,
    then handler: @escaping Handler
  )
    throws(Refusal)
  {
    let hasPicture =
      chapter.map { file.track.chapters.dropFirst($0).first?.hasPicture == true }
      ?? file.track.hasCover
    guard hasPicture else {
      throw Refusal(
        .noCover, chapter == nil ? "That track has no cover." : "That chapter has no picture.")
    }
    let request = Request(
      sources: chapter == nil ? file.coverSources : [file.location],
      versions: [
        file.hasEmbeddedCover || chapter != nil ? file.touched : nil, file.picture?.modified,
      ],
      chapter: chapter, shape: shape)
    scale(request, for: requester, then: handler)
  }

  /// The result is remembered by path, so a file that is rewritten shows late.
  package func picture(
    from path: Path, chapter: Int?, as shape: PictureShape, for requester: Requester,
    then handler: @escaping Handler
  ) {
    let request = Request(sources: [path], versions: [], chapter: chapter, shape: shape)
    scale(request, for: requester, then: handler)
  }

  private func scale(_ request: Request, for requester: Requester, then handler: @escaping Handler)
  {
    if let result = cached[request] { return handler(result) }
    requests.submit(for: requester) { [self] done in
      if let result = cached[request] { done(result) } else { scaleInHelper(request, then: done) }
    } then: { (result: Result<Result<[UInt8], Refusal>, Refusal>) in
      handler(result.flatMap(\.self))
    }
  }

  private func scaleInHelper(_ request: Request, then handler: @escaping Handler) {
    worker.run { [helper] in
      var outcome = Result<[UInt8], Failure>.failure(Failure("there is none"))
      for source in request.sources where (try? outcome.get()) == nil {
        outcome = Result { () throws(Failure) in
          try helper.picture(from: source, chapter: request.chapter, as: request.shape)
        }
      }
      return outcome
    } then: { [self] outcome in
      let result = outcome.mapError {
        Refusal(.noCover, "That track's cover cannot be shown: \($0.reason).")
      }
      // A failure of the system may pass, so it is not remembered.
      if case .failure(let failure) = outcome, failure.code != nil { return handler(result) }
      remember(result, for: request)
      handler(result)
    }
  }

  private func remember(_ result: Result<[UInt8], Refusal>, for request: Request) {
    let bytes = 1024 + ((try? result.get().count) ?? 0)
    cached[request] = result
    cacheOrder.append((request, bytes))
    cachedBytes += bytes
    while cachedBytes > Self.capacityBytes, let oldest = cacheOrder.popFirst() {
      cached[oldest.request] = nil
      cachedBytes -= oldest.bytes
    }
  }
}
