import Core
import Fetch
import Glibc
import Posix

typealias Reply = MockServer.Reply

/// Bytes that do not repeat, so that a misplaced piece shows.
func noise(_ count: Int) -> [UInt8] {
  var state: UInt32 = 1
  return (0..<count).map { _ in
    state = state &* 1_664_525 &+ 1_013_904_223
    return UInt8(state >> 24)
  }
}

extension Downloader {
  /// A test may wait a minute for a thread that other tests hold. That must not count as a stall.
  private static let patient = Timeouts(stall: .seconds(600), backoff: .milliseconds(5))

  static func local(_ timeouts: Timeouts = patient) throws -> Downloader {
    try Downloader(allowsPrivateAddresses: true, timeouts: timeouts)
  }

  func document(_ address: String, validators: Validators? = nil, limit: Int = 1000) async
    -> Result<Document, FetchError>
  {
    await withCheckedContinuation { continuation in
      document(at: address, validators: validators, limit: limit) {
        continuation.resume(returning: $0)
      }
    }
  }

  /// Every event, up to the final one.
  func events(_ address: String, into file: Scratch, resuming: FileRecord? = nil, limit: Int = .max)
    async -> [FileEvent]
  {
    let stream = AsyncStream<FileEvent> { continuation in
      _ = self.file(at: address, into: file.path, resuming: resuming, limit: limit) {
        continuation.yield($0)
        if case .progress = $0 { return }
        continuation.finish()
      }
    }
    return await stream.reduce(into: []) { $0.append($1) }
  }
}

extension Result<Document, FetchError> {
  var error: FetchError? { if case .failure(let error) = self { error } else { nil } }
}

extension [FileEvent] {
  var error: FetchError? { if case .failed(let error) = last { error } else { nil } }
  var finished: FileRecord? { if case .finished(let record) = last { record } else { nil } }
}

/// A temporary file.
final class Scratch: Sendable {
  let path = Path("/tmp/tutti-fetch-\(getpid())-\(UInt64.random(in: 0 ... .max))")

  init(holding bytes: some Collection<UInt8> = []) throws {
    if !bytes.isEmpty { try File.replace(path, with: Array(bytes)) }
  }

  deinit { File.remove(path) }

  func holds(_ bytes: some Collection<UInt8>) -> Bool {
    (try? File(path).contents(limit: .max)) == Array(bytes)
  }
}
