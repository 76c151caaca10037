import Audio
import Core
import Posix

/// Cuts what comes through a pipe into runs of sound, each with a buffer of its own. One thread uses it.
struct PipeReader {
  /// About -54 dBFS: above a line input's hiss, and below a quiet intro.
  private static let minLevel: Float = 0.002
  /// A run outlasts a player's pause between songs, and the turning of a record.
  private static let maxPause = TimeSpan.seconds(10)
  private static let maxSilence = TimeSpan.seconds(30)
  private static let shortReadBytes = 32 * 1024

  private let setting: PipeSetting
  private let onStart: (LiveBuffer) -> Void
  private var writer: LiveWriter?
  private var partialFrame: [UInt8] = []
  private var lastBytes = ServerInstant.origin
  private var lastSound = ServerInstant.origin

  init(_ setting: PipeSetting, onStart: @escaping (LiveBuffer) -> Void) {
    self.setting = setting
    self.onStart = onStart
  }

  /// 100 ms of sound.
  var bytesPerRead: Int { setting.rate / 10 * setting.frameBytes }

  /// Each wake-up costs more than its samples do, so after a short read more is left to gather. A pipe
  /// holds 64 KiB, and must not fill meanwhile.
  private var gatherTime: TimeSpan {
    .milliseconds(min(50, 1000 * Self.shortReadBytes / (setting.rate * setting.frameBytes)))
  }

  /// Returns how long to wait before reading on.
  mutating func handle(_ event: NamedPipe.Event, now: ServerInstant) -> TimeSpan {
    if now - lastBytes > Self.maxPause || now - lastSound > Self.maxSilence {
      writer.take()?.buffer.finish()
    }
    switch event {
    case .bytes(let bytes):
      let wait = take(partialFrame + bytes, now: now)
      return bytes.count < min(bytesPerRead, Self.shortReadBytes) ? max(wait, gatherTime) : wait
    case .writerLeft: partialFrame = []
    case .idle: break
    }
    return .zero
  }

  private mutating func take(_ bytes: [UInt8], now: ServerInstant) -> TimeSpan {
    partialFrame = bytes.suffix(bytes.count % setting.frameBytes)
    let samples = setting.samples(of: bytes.dropLast(partialFrame.count))
    lastBytes = now
    if samples.contains(where: { abs($0) > Self.minLevel }) {
      lastSound = now
      if writer == nil {
        let buffer = LiveBuffer()
        writer = LiveWriter(to: buffer, delivery: .pipe)
        onStart(buffer)
      }
    }
    // Silence is read a little faster than it plays, so that none piles up and no writer races.
    let silence = TimeSpan(seconds: 0.9 * Double(samples.count / 2) / Double(setting.rate)) ?? .zero
    return (try? writer?.write(samples, rate: setting.rate, now: now)) ?? silence
  }
}
