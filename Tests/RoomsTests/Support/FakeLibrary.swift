import Audio
import Core
import Library
import Media
import Posix
import Rooms
import Runtime
import Store

/// What one frame of synthetic audio says about itself. The right channel holds the track's letter
/// and the frame number's high bits, and the left channel holds the low bits.
struct Mark: Equatable {
  let track: String
  let frame: Int

  /// Nil for silence.
  init?(left: Int16, right: Int16) {
    guard right >> 8 > 0 else { return nil }
    track = String(UnicodeScalar(UInt8(right >> 8)))
    frame = Int(right & 0xFF) << 15 | Int(left)
  }

  var seconds: Double { Double(frame) / 48_000 }
  /// Such as "a 12".
  var place: String { "\(track) \(Int(seconds))" }
}

/// A track of synthetic audio, and the ways in which a test can make it go wrong.
final class SyntheticAudio: SourceOpener, @unchecked Sendable {
  let letter: UInt8
  var seconds: Double
  /// Its source is pending from here on.
  var availableSeconds: () -> Double = { .infinity }
  /// Its source fails from here on.
  var failure: () -> (from: Double, reason: String)? = { nil }
  let peak: Double? = nil
  var framesRead = 0

  init(letter: UInt8, seconds: Double) {
    self.letter = letter
    self.seconds = seconds
  }

  func open(helper: Helper) -> (any AudioSource)? { SyntheticSource(audio: self) }
  func canReuse(_ source: any AudioSource) -> Bool { (source as? SyntheticSource)?.audio === self }
}

private final class SyntheticSource: SeekableSource {
  let audio: SyntheticAudio
  let sampleRate = 48_000
  private(set) var position = 0
  let indexedLength: Int?

  init(audio: SyntheticAudio) {
    indexedLength = audio.availableSeconds() == .infinity ? Int(audio.seconds * 48_000) : nil
    self.audio = audio
  }

  func seek(toFrame frame: Int) throws(Failure) -> SeekProgress {
    position = frame
    try checkFailure()
    return min(seconds + 1, audio.seconds) > audio.availableSeconds() ? .pending : .reached
  }

  func read(frames: Int) throws(Failure) -> SourceRead {
    let count = min(frames, Int(audio.seconds * 48_000) - position)
    guard count > 0 else { return .ended }
    try checkFailure()
    guard seconds < audio.availableSeconds() else { return .pending }
    let samples = [Float](unsafeUninitializedCapacity: 2 * count) { buffer, filled in
      guard let output = buffer.baseAddress else { return }
      let letter = Int(audio.letter) &<< 8
      var frame = position
      while filled < 2 * count {
        output[filled] = Float(frame & 0x7FFF) / 32768
        output[filled + 1] = Float(letter | frame &>> 15) / 32768
        filled += 2
        frame += 1
      }
    }
    position += count
    audio.framesRead += count
    return .samples(samples)
  }

  private var seconds: Double { Double(position) / 48_000 }

  private func checkFailure() throws(Failure) {
    if let failure = audio.failure(), seconds >= failure.from { throw Failure(failure.reason) }
  }
}

/// Tracks "a" to "h", of 30 s each. Track "a" is called "Title A".
@MainActor
final class FakeLibrary: ItemProvider, RoomLibrary, QuizLibrary, AlarmLibrary {
  let audio: [String: SyntheticAudio]
  /// With `analyse`, crossfades know a track's length.
  private(set) var catalog = Catalog()
  /// These fail before they are opened, as files do that have gone.
  var missing: Set<String> = []
  private let scheduler: any Scheduler

  init(scheduler: any Scheduler) {
    self.scheduler = scheduler
    audio = Dictionary(
      uniqueKeysWithValues: "abcdefgh".utf8.map {
        (String(UnicodeScalar($0)), SyntheticAudio(letter: $0, seconds: 30))
      })
  }

  func analyse(_ id: TrackID, isMissing: Bool = false) {
    guard let track = track(id) else { return }
    var file = LibraryFile(
      track: track, folder: Path("/"), name: Path(id.text), stamp: FileStamp(size: 1, modified: 1),
      touched: 1, fingerprint: id.text)
    file.adopt(Analysis(duration: track.duration, loudness: nil, peak: 1, index: SeekIndex()))
    if isMissing { file.missingSince = 1 }
    catalog.put(SharedFile(file))
  }

  func track(_ id: TrackID) -> Track? {
    guard let audio = audio[id.text] else { return nil }
    var track = Track(id: id, path: "\(id.text).mp3", title: "Title \(id.text.uppercased())")
    track.artists = ["Band"]
    track.duration = MediaTime(seconds: audio.seconds) ?? .indefinite
    return track
  }

  func owner(of id: TrackID) -> ItemOwner? { audio[id.text] == nil ? nil : .server }

  func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void) {
    let failure = missing.contains(id.text) ? Failure("it has gone") : nil
    scheduler.post { finish(failure) }
  }

  func seekableDuration(of id: TrackID) -> MediaTime { track(id)?.duration ?? .indefinite }

  func opener(for id: TrackID) -> any SourceOpener {
    guard let audio = audio[id.text], !missing.contains(id.text) else {
      return MissingAudio(reason: "it has gone")
    }
    return audio
  }

  func pickTrack(for room: SavedRoom) -> TrackID? { TrackID("h") }
  func prioritiseAnalysis(of tracks: [TrackID]) {}
  func countPlay(of track: TrackID) {}
  func prioritiseAnalysisUrgently(of tracks: [TrackID]) {}

  func dealQuestions(
    _ settings: QuizSettings, for room: SavedRoom,
    then finish: @escaping @MainActor (Result<[Question], Refusal>) -> Void
  ) {
    let songs = audio.keys.sorted().map { id in
      Song(
        track: TrackID(id), label: "Title \(id.uppercased())", identity: id, readings: [id],
        traits: [])
    }
    var dealer = Dealer(songs: songs, seed: 1)
    let questions = Result { () throws(Refusal) in try dealer.deal(settings) }
    scheduler.post { finish(questions) }
  }

  /// An album's id is its tracks' letters.
  func find(
    _ music: AlarmMusic, for room: RoomController,
    then finish: @escaping @MainActor (Result<Found, Refusal>) -> Void
  ) {
    let tracks = (music.kind == .library ? "h" : music.id).map { TrackID(String($0)) }
    let isKnown = !missing.contains("album") || music.kind == .library
    finish(isKnown ? .success((music.id, tracks)) : .failure(Refusal(.notFound, "It has gone.")))
  }

  func findClip(
    in track: TrackID, lasting span: TimeSpan, for room: RoomID,
    then finish: @escaping @MainActor (MediaTime) -> Void
  ) {
    scheduler.post { finish(MediaTime(.seconds(10))) }
  }
}
