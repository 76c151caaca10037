/// Counts for the whole process.
@MainActor
package enum Traffic {
  package internal(set) static var connections = 0
  /// Of all that were ever accepted.
  package internal(set) static var closedConnections = 0
  package internal(set) static var refusedConnections = 0
  package internal(set) static var bytesSent = 0
}
