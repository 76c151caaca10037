import Audio
import Core
import Fetch
import Media
import Podcasts
import Posix
import Rooms

/// Stands in for podcasts' hosts. Every episode lasts a minute, and has `episodeBytes` bytes.
final class FakeWeb: Fetcher, AudioAnalyser, @unchecked Sendable {
  static let episodeBytes = 900_000

  final class Download: Cancellable, @unchecked Sendable {
    let address: String
    let resumedFrom: Int
    private(set) var isCancelled = false
    private let onEvent: @Sendable (FileEvent) -> Void

    init(address: String, resumedFrom: Int, onEvent: @escaping @Sendable (FileEvent) -> Void) {
      self.address = address
      self.resumedFrom = resumedFrom
      self.onEvent = onEvent
    }

    func cancel() { isCancelled = true }

    func deliver(seconds: Int) {
      let record = FileRecord(bytes: episodeBytes * seconds / 60, total: episodeBytes)
      onEvent(seconds < 60 ? .progress(record) : .finished(record))
    }

    func fail() { onEvent(.failed(FetchError(kind: .status(404), reason: "status 404"))) }
    func change() { onEvent(.changed) }
  }

  var documents: [String: Result<String, FetchError>] = [:]
  private(set) var documentRequests: [String] = []
  /// Every download that was ever started.
  private(set) var downloads: [Download] = []
  /// What happens to each download as it starts.
  var onDownload: (Download) -> Void = { $0.deliver(seconds: 60) }

  func document(
    at address: String, validators: Validators?, limit: Int,
    then: @escaping @Sendable (Result<Document, FetchError>) -> Void
  ) {
    documentRequests.append(address)
    let result =
      documents[address] ?? .failure(FetchError(kind: .status(404), reason: "status 404"))
    then(result.map { Document(body: Array($0.utf8), address: address) })
  }

  func startDownload(
    at address: String, into path: Path, resuming: FileRecord?, limit: Int,
    onEvent: @escaping @Sendable (FileEvent) -> Void
  ) -> any Cancellable {
    let download = Download(address: address, resumedFrom: resuming?.bytes ?? 0, onEvent: onEvent)
    downloads.append(download)
    onDownload(download)
    return download
  }

  func describe(_ path: Path) -> Description { Description() }

  func analyse(_ path: Path) -> (analysis: Analysis, waveform: [UInt8]) {
    (Analysis(duration: MediaTime(.seconds(60)), loudness: -14, peak: 1, index: SeekIndex()), [])
  }
}

/// The real episodes, but with synthetic audio that goes as far as each download has come. That
/// audio's letter is "p".
@MainActor
final class SyntheticEpisodes: ItemProvider {
  private let real: EpisodeProvider

  init(real: EpisodeProvider) {
    self.real = real
  }

  func opener(for id: TrackID) -> any SourceOpener {
    guard let file = real.opener(for: id) as? AudioFile else { return real.opener(for: id) }
    let audio = SyntheticAudio(letter: UInt8(ascii: "p"), seconds: 60)
    guard let download = file.download else { return audio }
    var arrived = 0.0
    audio.availableSeconds = {
      switch download.state {
      case .growing(let bytes): arrived = 60 * Double(bytes) / Double(FakeWeb.episodeBytes)
      case .complete: arrived = 60
      case .failed: break
      }
      return arrived
    }
    audio.failure = {
      if case .failed(let failure) = download.state { (arrived, failure.reason) } else { nil }
    }
    return audio
  }

  func track(_ id: TrackID) -> Track? { real.track(id) }
  func owner(of id: TrackID) -> ItemOwner? { real.owner(of: id) }
  func checkPlayable(_ id: TrackID) throws(Refusal) { try real.checkPlayable(id) }
  func seekableDuration(of id: TrackID) -> MediaTime { real.seekableDuration(of: id) }
  func startLoading(_ id: TrackID) { real.startLoading(id) }

  func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void) {
    real.prepare(id, then: finish)
  }

  func downloadProgress(of id: TrackID) -> (bytes: Int, total: Int?)? {
    real.downloadProgress(of: id)
  }

  func neighbour(of id: TrackID, _ direction: Queue.Direction) throws(Refusal) -> TrackID {
    try real.neighbour(of: id, direction)
  }
}
