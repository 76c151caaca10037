package import Core
import Media

/// Chooses where in a track a quiz's clip starts, favouring the loud parts.
package enum ClipStart {
  private static let stepsPerSecond = 2
  /// Only the clip's first 6 s are judged, as most answers come within them.
  private static let judgedSteps = 6 * stepsPerSecond
  /// Any start with this share of the best score will do, so that a song's clip varies.
  private static let shareOfBest = 0.8

  /// Picks a start, preferring one that leaves `span` before the track's end.
  package static func start(
    in waveform: [UInt8], lasting span: TimeSpan, using random: inout some RandomNumberGenerator
  ) -> MediaTime {
    let width = Analysis.waveformPointsPerSecond / stepsPerSecond
    let levels = stride(from: 0, to: waveform.count, by: width).map { first in
      Double(waveform[first...].prefix(width).reduce(0) { $0 + Int($1) })
    }
    let liveliness = levels.indices.map { step in
      let mean = levels[step...].prefix(judgedSteps).reduce(0, +) / Double(judgedSteps)
      // The very first moment must have sound too.
      let opening = Double(width * Int(waveform[(step * width)...].prefix(3).max() ?? 0))
      return min(mean, 1.5 * levels[step], 2 * opening)
    }
    let least = (liveliness.max() ?? 0) * shareOfBest
    let lively = liveliness.indices.filter { liveliness[$0] >= least }
    let fitting = lively.filter {
      Double(levels.count - $0) >= span.seconds * Double(stepsPerSecond)
    }
    let step = fitting.randomElement(using: &random) ?? lively.first ?? 0
    return MediaTime(value: Int64(step), timescale: Int32(stepsPerSecond))
  }
}
