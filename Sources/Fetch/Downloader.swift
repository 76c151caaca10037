package import Posix

/// Fetches from untrusted addresses. All its transfers share one thread, which lasts as long as the
/// process. Callbacks run on that thread, so they must not block. Each call gets exactly one final
/// callback, unless it is cancelled.
package final class Downloader: Sendable {
  private let context: DownloadContext

  package init(allowsPrivateAddresses: Bool, timeouts: Timeouts = Timeouts()) throws(Failure) {
    context = DownloadContext(
      loop: try TransferLoop(), allowsPrivateAddresses: allowsPrivateAddresses, timeouts: timeouts)
  }

  /// Tries once. `limit` is in bytes, after decompression.
  package func document(
    at address: String, validators: Validators?, limit: Int,
    then: @escaping @Sendable (Result<Document, FetchError>) -> Void
  ) {
    context.loop.post { [context] in
      DocumentJob(validators: validators, limit: limit, then: then).start(at: address, on: context)
    }
  }

  /// Tries once.
  package func stream(at address: String, headers: [String]) throws(FetchError) -> ResponseStream {
    try ResponseStream(at: address, headers: headers, on: context)
  }

  /// Appends to what `path` holds, and retries by itself. With no record to resume from, all that
  /// `path` holds is compared with the server's file first.
  package func file(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    onEvent: @escaping @Sendable (FileEvent) -> Void
  ) -> Transfer {
    let transfer = Transfer(loop: context.loop)
    context.loop.post { [context] in
      guard !transfer.isCancelled else { return }
      let reporter = FileReporter(loop: context.loop, transfer: transfer, onEvent: onEvent)
      do throws(FetchError) {
        let job = try FileJob(
          at: address, into: path, resuming: resuming, limit: limit, on: context,
          reporter: reporter)
        transfer.job = job
        job.sendRequest()
      } catch {
        reporter.end(with: .failed(error))
      }
    }
    return transfer
  }
}
