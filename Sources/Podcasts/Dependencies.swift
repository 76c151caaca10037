package import Fetch
package import Media
package import Posix

/// Fetches feeds, pictures and episodes. It is a `Downloader`, which says what these calls promise,
/// or a test's stand-in.
package protocol Fetcher: Sendable {
  func document(
    at address: String, validators: Validators?, limit: Int,
    then: @escaping @Sendable (Result<Document, FetchError>) -> Void)
  func startDownload(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    onEvent: @escaping @Sendable (FileEvent) -> Void
  ) -> any Cancellable
}

package protocol Cancellable {
  func cancel()
}

/// Reads a whole audio file. Its calls block. It is a `Helper`, or a test's stand-in.
package protocol AudioAnalyser: Sendable {
  func describe(_ path: Path) throws(Failure) -> Description
  func analyse(_ path: Path) throws(Failure) -> (
    analysis: Analysis, waveform: [UInt8]
  )
}

extension Downloader: Fetcher {
  package func startDownload(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    onEvent: @escaping @Sendable (FileEvent) -> Void
  ) -> any Cancellable {
    file(at: address, into: path, resuming: resuming, limit: limit, onEvent: onEvent)
  }
}

extension Transfer: Cancellable {}

extension Helper: AudioAnalyser {}
