/// Another machine's clock against this one's, fitted to probes as the page's `ServerClock` does it.
///
/// Neither leg of a probe can take less than no time, so each probe puts a floor and a ceiling on the
/// offset. The fit is the line through the middle of the widest corridor between them all. Only the
/// fastest trip in each direction shapes it, so slow ones do no harm.
package struct ClockFit: Sendable {
  /// All in seconds. `floor` and `ceiling` bound remote time minus local time.
  private struct Probe {
    let time: Double
    let floor: Double
    let ceiling: Double
  }

  /// A minute of a relay's probes. Older ones are forgotten, as crystals wander.
  private static let maxProbes = 240
  /// How far two computers' clock rates differ: typically, and at most.
  private static let typicalDrift = 50e-6
  private static let maxDrift = 1e-3
  private static let toleratedOverlap = 0.001
  private static let minJitter = 20e-6

  private var probes: [Probe] = []
  private var origin = 0.0
  private var offset = 0.0
  private var drift = 0.0
  private var corridor = 0.0
  private var jitter = 0.0

  package init() {}

  package var probeCount: Int { probes.count }
  /// The typical round trip.
  package var roundTrip: TimeSpan { TimeSpan(seconds: max(corridor, 0) + 2 * jitter) ?? .zero }
  /// The most that the fit can be out by, which is half the best round trip.
  package var maxError: TimeSpan { TimeSpan(seconds: max(corridor, 0) / 2) ?? .zero }

  package func remoteTime(at local: ServerInstant) -> ServerInstant {
    local + (TimeSpan(seconds: offset + drift * (local.seconds - origin)) ?? .zero)
  }

  /// `sent` and `arrived` are local time. `received` and `replied` are remote time.
  package mutating func add(
    sent: ServerInstant, received: ServerInstant, replied: ServerInstant, arrived: ServerInstant
  ) {
    probes.append(
      Probe(
        time: (sent.seconds + arrived.seconds) / 2, floor: (replied - arrived).seconds,
        ceiling: (received - sent).seconds))
    if probes.count > Self.maxProbes { probes.removeFirst() }
    origin = arrived.seconds
    fit()
    // No line fits when a clock has stepped, as it does when a virtual machine is moved.
    while corridor < -Self.toleratedOverlap, probes.count > 1 {
      probes.removeFirst(probes.count / 2)
      fit()
    }
  }

  private mutating func fit() {
    let trips = probes.map { $0.ceiling - $0.floor }.sorted()
    jitter = max((trips[trips.count / 2] - trips[0]) / 2, Self.minJitter)
    // The score is concave, so a ternary search finds its peak.
    var (low, high) = (-Self.maxDrift, Self.maxDrift)
    while high - low > 1e-7 {
      let third = (high - low) / 3
      if score(low + third) < score(high - third) { low += third } else { high -= third }
    }
    drift = (low + high) / 2
    let (floor, ceiling) = bounds(drift)
    offset = (floor + ceiling) / 2
    corridor = ceiling - floor
  }

  /// With exponential delays, this is the log-probability of a drift, given the probes.
  private func score(_ drift: Double) -> Double {
    let (floor, ceiling) = bounds(drift)
    let surprise = drift / Self.typicalDrift
    return Double(probes.count) * (ceiling - floor) / jitter - surprise * surprise / 2
  }

  private func bounds(_ drift: Double) -> (floor: Double, ceiling: Double) {
    var (floor, ceiling) = (-Double.infinity, Double.infinity)
    for probe in probes {
      let shift = drift * (probe.time - origin)
      floor = max(floor, probe.floor - shift)
      ceiling = min(ceiling, probe.ceiling - shift)
    }
    return (floor, ceiling)
  }
}
