import Media

/// Part of a stored waveform, reduced to a given number of points at most. Each point is the
/// highest peak that it covers.
package struct WaveformView {
  /// The range in seconds: what was asked for, widened to whole stored points and cut to the track.
  package let from: Double
  package let to: Double
  package let peaks: [UInt8]

  /// `offset` is the number of the first stored point, for a live item whose start has gone.
  package init(of stored: [UInt8], offset: Int = 0, from: Double, to: Double?, points: Int) {
    let rate = Double(Analysis.waveformPointsPerSecond)
    func place(_ points: Double) -> Int {
      Int(min(max(points - Double(offset), 0), Double(stored.count)))
    }
    let first = place((from * rate + 1e-6).rounded(.down))
    let span = max(place(((to ?? .infinity) * rate - 1e-6).rounded(.up)) - first, 0)
    let count = min(points, span)
    peaks = (0..<count).map {
      stored[first + $0 * span / count..<first + ($0 + 1) * span / count].max() ?? 0
    }
    self.from = Double(offset + first) / rate
    self.to = Double(offset + first + span) / rate
  }
}
