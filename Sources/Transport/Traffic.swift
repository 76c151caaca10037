/// Counts for the whole process.
@MainActor
package enum Traffic {
  package internal(set) static var connections = 0
  /// All that have been closed since the start.
  package internal(set) static var closedConnections = 0
  package internal(set) static var refusedConnections = 0
  package internal(set) static var bytesSent = 0
}
