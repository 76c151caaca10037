package import Posix

/// Fetches from addresses that strangers choose. All its transfers share one thread, which lasts as
/// long as the process. Callbacks run there, so they must not block. Each call gets exactly one
/// final callback, unless it is cancelled.
package final class Downloader: Sendable {
  private let network: Network

  package init(allowsPrivateAddresses: Bool, timeouts: Timeouts = Timeouts()) throws(Failure) {
    network = Network(
      loop: try TransferLoop(), allowsPrivateAddresses: allowsPrivateAddresses, timeouts: timeouts)
  }

  /// Tries once. `limit` is in bytes, after decompression.
  package func document(
    at address: String, validators: Validators?, limit: Int,
    then: @escaping @Sendable (Result<Document, FetchError>) -> Void
  ) {
    network.loop.post { [network] in
      DocumentJob(validators: validators, limit: limit, then: then).start(at: address, on: network)
    }
  }

  /// Appends to what `path` holds, and retries by itself. With no record to resume from, all that
  /// `path` holds is compared with the server's file first.
  package func file(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    onEvent: @escaping @Sendable (FileEvent) -> Void
  ) -> Transfer {
    let transfer = Transfer(loop: network.loop)
    network.loop.post { [network] in
      guard !transfer.isCancelled else { return }
      let reporter = FileReporter(loop: network.loop, transfer: transfer, onEvent: onEvent)
      do throws(FetchError) {
        let job = try FileJob(
          at: address, into: path, resuming: resuming, limit: limit, on: network,
          reporter: reporter)
        transfer.job = job
        job.ask()
      } catch {
        reporter.end(with: .failed(error))
      }
    }
    return transfer
  }
}
