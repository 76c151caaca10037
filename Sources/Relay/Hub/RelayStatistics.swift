package import Core

/// The relays' latest reports, for the server's metrics.
@MainActor
package final class RelayStatistics {
  /// By the link's id.
  var latest: [String: (name: String, report: RelayReport, at: ServerInstant)] = [:]

  package init() {}

  /// One for each name, in order. Relays that share a name are added up, and the lag of one that has
  /// gone silent keeps growing.
  package func reports(now: ServerInstant) -> [(name: String, report: RelayReport)] {
    let named = latest.values.map { name, report, at in
      var report = report
      report.lag = max(report.lag, now - at - Uplink.reportInterval * 2)
      return (name, report)
    }
    let merged = Dictionary(named) {
      RelayReport(
        listeners: $0.listeners &+ $1.listeners,
        streamReaders: $0.streamReaders &+ $1.streamReaders,
        lateMessages: $0.lateMessages &+ $1.lateMessages, lag: max($0.lag, $1.lag),
        clockError: max($0.clockError, $1.clockError))
    }
    return merged.map { ($0, $1) }.sorted { $0.name < $1.name }
  }
}
