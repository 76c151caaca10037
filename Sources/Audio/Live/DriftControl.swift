import Core

/// How a kind of live source delivers its sound.
package struct Delivery: Sendable {
  /// A local program, which writes steadily or else as fast as it is read.
  package static let pipe = Delivery(
    maxBurst: 0.2, slack: 0.1, maxGap: 0.5, window: 2, frequency: 0.02, maxCorrection: 0.003)
  /// A DJ's encoder across a network. Ogg comes in pages of up to a second.
  package static let source = Delivery(
    maxBurst: 3, slack: 3, maxGap: .infinity, window: 4, frequency: 0.02, maxCorrection: 0.002)
  /// A station starts with a burst, and HLS comes in segments of several seconds.
  package static let station = Delivery(
    maxBurst: 25, slack: 12, maxGap: .infinity, window: 30, frequency: 0.002, maxCorrection: 0.001)

  // Times are in seconds.
  /// How much is taken at once when the source starts.
  let maxBurst: Double
  /// How far the source may then run ahead of the clock before it is made to wait.
  let slack: Double
  /// After a longer silence the source is taken to have started again, and not to be catching up.
  let maxGap: Double
  /// The resampler is steered once in this time.
  let window: Double
  /// Of the control loop, in radians a second. A lower one follows more slowly, and ignores more jitter.
  let frequency: Double
  /// 0.001 changes the pitch by 1.7 cents.
  let maxCorrection: Double
}

/// Keeps a live source's sound in step with the server's clock, by steering a resampler.
///
/// The **lead** is how much more sound has been made than time has passed. A network only ever delays
/// sound, so the highest lead in each window shows the source's clock, and a PI loop holds that at zero.
struct DriftControl {
  private static let startSeconds = 2.0
  /// A larger error is jitter or a stall, not drift.
  private static let maxError = 0.05
  /// The burst meter empties a little faster than real time, so that a steady source never fills it.
  private static let burstLeak = 1.05

  /// By this share the resampler must shorten the sound.
  private(set) var correction = 0.0
  /// The most seconds that have come at once.
  private(set) var burst = 0.0

  private let delivery: Delivery
  private var lead = 0.0
  private var lastWrite: ServerInstant?
  private var lastWait = 0.0
  private var startLeft = (seconds: 0.0, burst: 0.0)
  private var burstLevel = 0.0
  private var drift = 0.0
  private var window = (seconds: 0.0, lead: -Double.infinity, hasWaited: false)

  init(_ delivery: Delivery) {
    self.delivery = delivery
  }

  /// Call this when the source has connected again.
  mutating func restart() { lastWrite = nil }

  /// Notes that so much resampled sound was made. Returns how long to wait before reading more.
  mutating func wrote(seconds: Double, now: ServerInstant) -> Double {
    var elapsed = lastWrite.map { (now - $0).seconds } ?? .infinity
    if lastWrite == nil || elapsed - lastWait > delivery.maxGap {
      elapsed = 0
      lead = 0
      burstLevel = 0
      startLeft = (Self.startSeconds, delivery.maxBurst)
      window = (0, -.infinity, false)
    }
    lastWrite = now
    lead += seconds - elapsed
    burstLevel = max(burstLevel - Self.burstLeak * elapsed, 0) + seconds
    burst = min(max(burst, burstLevel), delivery.maxBurst)

    startLeft.seconds -= elapsed
    if startLeft.seconds > 0, lead > 0 {
      let taken = min(lead, startLeft.burst)
      lead -= taken
      startLeft.burst -= taken
    }
    lastWait = max(lead - delivery.slack, 0)
    window = (window.seconds + elapsed, max(window.lead, lead), window.hasWaited || lastWait > 0)
    if window.seconds >= delivery.window { steer() }
    return lastWait
  }

  private mutating func steer() {
    let (seconds, highest, hasWaited) = exchange(&window, with: (0, -.infinity, false))
    guard !hasWaited else {
      // A source that is made to wait runs on the server's clock already.
      drift = 0
      correction = 0
      return
    }
    guard highest > -delivery.slack else {
      // The source has lost time that it will not make up.
      lead -= highest
      return
    }
    let error = min(max(highest, -Self.maxError), Self.maxError)
    drift = limited(drift + delivery.frequency * delivery.frequency * error * seconds)
    correction = limited(drift + 2 * delivery.frequency * error)
  }

  private func limited(_ share: Double) -> Double {
    min(max(share, -delivery.maxCorrection), delivery.maxCorrection)
  }
}
