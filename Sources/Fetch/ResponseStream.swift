import Addresses
import Core
import Posix

/// A response that may never end, for a thread that waits for it. Unread bytes hold the server back.
package final class ResponseStream: Sendable {
  package struct Head: Sendable {
    /// Where the redirects led.
    package let address: String
    /// It has a length, so it is a file and no station.
    package let isFinite: Bool
    fileprivate let fields: [String: [UInt8]]

    /// `name` is in lower case.
    package subscript(name: String) -> [UInt8]? { fields[name] }
  }

  /// Carries out the request, on the loop's thread.
  private final class Job: ResponseHandler {
    weak var stream: ResponseStream?
    weak var request: Request?
    private var refusal: FetchError?

    func receive(_ head: ResponseHead, by chain: RedirectChain) -> Bool {
      guard head.isWhole else {
        refusal = .status(of: head, host: chain.current.host)
        return false
      }
      let found = Head(
        address: chain.current.text, isFinite: head.length != nil, fields: head.fields)
      stream?.outcome.withLock { $0.head = found }
      return true
    }

    func receive(_ piece: UnsafeRawBufferPointer) -> Bool {
      guard let queue = stream?.queue else { return false }
      let hasSpace = queue.add(piece)
      if !hasSpace { request?.setPaused(true) }
      return true
    }

    func requestEnded(by chain: RedirectChain, with error: FetchError?) {
      stream?.outcome.withLock { [refusal] in $0.error = refusal ?? error }
      stream?.queue.finish()
    }
  }

  private let loop: TransferLoop
  private let queue: ByteQueue
  private let outcome = Lock<(head: Head?, error: FetchError?)>((nil, nil))
  // Only the loop's thread uses it.
  nonisolated(unsafe) private let job: Job

  init(at address: String, headers: [String], on context: DownloadContext) throws(FetchError) {
    let chain = try RedirectChain(from: address)
    nonisolated(unsafe) let job = Job()
    self.job = job
    loop = context.loop
    queue = ByteQueue { context.loop.post { job.request?.setPaused(false) } }
    job.stream = self
    loop.post {
      let request = Request(.stream, by: chain, headers: headers, on: context, for: job)
      job.request = request
      request.start()
    }
  }

  deinit { cancel() }

  /// Known once `read` has returned.
  package var head: Head? { outcome.withLock { $0.head } }

  /// Blocks. It gives nothing only at the end.
  package func read() throws(FetchError) -> [UInt8] {
    let bytes = queue.take()
    if bytes.isEmpty, let error = outcome.withLock({ $0.error }) { throw error }
    return bytes
  }

  /// Safe on any thread. It ends a `read` that is waiting.
  package func cancel() {
    nonisolated(unsafe) let job = job
    queue.discard()
    loop.post { job.request?.stop() }
  }
}
