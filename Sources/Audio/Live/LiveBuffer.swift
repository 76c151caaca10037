package import Core
package import Media
package import Posix

/// A live item's sound at the stream's rate. One thread adds to it, and any may read it. The newest
/// is in memory, so a disk that fails costs only the past.
package final class LiveBuffer: Sendable {
  /// What an item plays from some position on.
  package struct Title: Equatable, Sendable {
    package var artist: String?
    package var title: String?
    package var cover: Path?

    package init(artist: String? = nil, title: String? = nil, cover: Path? = nil) {
      self.artist = artist
      self.title = title
      self.cover = cover
    }
  }

  package static let keptSeconds = 30 * 60
  package static let bytesPerSecond = StreamGrid.sampleRate * bytesPerFrame

  private static let bytesPerFrame = 4
  private static let recentFrames = 40 * StreamGrid.sampleRate
  /// The longest time between the source and the ear, which must fit in memory.
  private static let maxDelay = TimeSpan.seconds(35)
  /// The oldest sound is not offered, as it would be overwritten before it is read.
  private static let marginFrames = 2 * StreamGrid.sampleRate
  private static let framesPerPeak = StreamGrid.sampleRate / Analysis.waveformPointsPerSecond
  private static let keptPeaks = keptSeconds * Analysis.waveformPointsPerSecond
  private static let maxTitles = 500

  private struct Past {
    let file: RingFile
    /// The first frame that was written to it.
    let start: Int
  }

  private struct State {
    /// A ring of interleaved samples. Both rings are empty until sound has come.
    var recent: [Int16] = []
    /// A ring, as in a track's waveform.
    var peaks: [UInt8] = []
    var past: Past?
    var end = 0
    var burst = TimeSpan.zero
    var titles: [(frame: Int, title: Title)] = []
    var hasEnded = false
    var failure: Failure?

    var oldest: Int {
      let onDisk = past.map { max($0.start, end - $0.file.capacity / bytesPerFrame + marginFrames) }
      return max(min(end - recentFrames + marginFrames, onDisk ?? .max), 0)
    }
  }

  private let state = Lock(State())

  package init() {}

  // MARK: For the source

  /// From now on, older sound is kept in `file`.
  package func keepPast(in file: RingFile) {
    state.withLock { $0.past = Past(file: file, start: $0.end) }
  }

  /// Frees the file, though a renderer may hold on to the buffer.
  package func dropPast() { state.withLock { $0.past = nil } }

  /// `burst` is the most that the source sends at once.
  func append(_ samples: ArraySlice<Float>, burst: TimeSpan) {
    let quantised = samples.map { Int16(min(max($0 * 32768, -32768), 32767).rounded()) }
    let (past, first) = state.withLock { state in
      if state.recent.isEmpty {
        state.recent = [Int16](repeating: 0, count: 2 * Self.recentFrames)
        state.peaks = [UInt8](repeating: 0, count: Self.keptPeaks)
      }
      let first = state.end
      state.burst = burst
      for index in stride(from: 0, to: quantised.count, by: 2) {
        let frame = first + index / 2
        let (left, right) = (quantised[index], quantised[index + 1])
        state.recent[2 * (frame % Self.recentFrames)] = left
        state.recent[2 * (frame % Self.recentFrames) + 1] = right
        let point = frame / Self.framesPerPeak % Self.keptPeaks
        let peak = UInt8(clamping: max(left.magnitude, right.magnitude) >> 7)
        state.peaks[point] = frame % Self.framesPerPeak == 0 ? peak : max(state.peaks[point], peak)
      }
      state.end += quantised.count / 2
      return (state.past, first)
    }
    let isKept = quantised.withUnsafeBytes { past?.file.write($0, at: first * Self.bytesPerFrame) }
    if isKept == false { dropPast() }
  }

  /// Applies to the sound that is added next.
  package func setTitle(_ title: Title) {
    state.withLock { state in
      guard title != state.titles.last?.title else { return }
      state.titles = state.titles.suffix(Self.maxTitles - 1) + [(state.end, title)]
    }
  }

  /// A reader gets `failure` when it reaches the end.
  package func finish(with failure: Failure? = nil) {
    state.withLock { state in
      guard !state.hasEnded else { return }
      state.hasEnded = true
      state.failure = failure
    }
  }

  // MARK: For rooms

  package var hasEnded: Bool { state.withLock { $0.hasEnded } }

  /// How much has arrived.
  package var end: MediaTime { state.withLock { Self.time($0.end) } }

  /// A source that sends in bursts needs a longer delay, or the sound would run out before each.
  package func window(delay: TimeSpan) -> LiveWindow {
    state.withLock { state in
      let extra = max(state.burst - TimeSpan(nanoseconds: delay.nanoseconds / 3), .zero)
      let end = Self.time(state.end)
      var window = LiveWindow(
        oldest: Self.time(state.oldest), live: end - MediaTime(min(delay + extra, Self.maxDelay)),
        end: end,
        hasEnded: state.hasEnded)
      window.hasFailed = state.failure != nil
      return window
    }
  }

  /// A position before the first title has that one too, as titles often come a moment late.
  package func title(at position: MediaTime) -> Title? {
    state.withLock { state in
      (state.titles.last { Self.time($0.frame) <= position } ?? state.titles.first)?.title
    }
  }

  package var covers: [Path] { state.withLock { $0.titles.compactMap(\.title.cover) } }

  /// The peaks of all that can be played, and the number of the first.
  package var waveform: (first: Int, peaks: [UInt8]) {
    state.withLock { state in
      let last = state.end / Self.framesPerPeak
      let first = max(state.oldest / Self.framesPerPeak, last - Self.keptPeaks + 1)
      return (first, (first..<last).map { state.peaks[$0 % Self.keptPeaks] })
    }
  }

  func read(at frame: Int, count: Int) throws(Failure) -> SourceRead {
    let (end, hasEnded, failure, past, recent) = state.withLock { state in
      let frames = frame..<max(min(frame + count, state.end), frame)
      let isRecent = frame >= state.end - Self.recentFrames
      let samples = (2 * frames.lowerBound..<2 * frames.upperBound).lazy.map {
        [recent = state.recent] in
        recent[$0 % recent.count]
      }
      return (state.end, state.hasEnded, state.failure, state.past, isRecent ? Array(samples) : nil)
    }
    guard frame < end else {
      if let failure { throw failure }
      return hasEnded ? .ended : .pending
    }
    var samples = recent ?? [Int16](repeating: 0, count: 2 * min(count, end - frame))
    if recent == nil {
      samples.withUnsafeMutableBytes { past?.file.read(into: $0, at: frame * Self.bytesPerFrame) }
    }
    return .samples(samples.map { Float($0) / 32768 })
  }

  private static func time(_ frames: Int) -> MediaTime {
    MediaTime(value: Int64(frames), timescale: Int32(StreamGrid.sampleRate))
  }
}

extension LiveBuffer: SourceOpener {
  package var peak: Double? { nil }

  package func open(helper: Helper) -> (any AudioSource)? { LiveReader(buffer: self) }

  package func canReuse(_ source: any AudioSource) -> Bool {
    (source as? LiveReader)?.buffer === self
  }
}

/// One reader's place in a `LiveBuffer`.
private final class LiveReader: SeekableSource {
  let buffer: LiveBuffer
  let sampleRate = StreamGrid.sampleRate
  private(set) var position = 0

  init(buffer: LiveBuffer) {
    self.buffer = buffer
  }

  func seek(toFrame frame: Int) -> SeekProgress {
    position = min(max(frame, 0), 1 << 48)
    return .reached
  }

  func read(frames: Int) throws(Failure) -> SourceRead {
    let result = try buffer.read(at: position, count: frames)
    if case .samples(let samples) = result { position += samples.count / StreamGrid.channels }
    return result
  }
}
