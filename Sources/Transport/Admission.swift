/// Counts connections, in all and by address, and says which are too many.
@MainActor
package final class Admission {
  /// One connection's place in the counts.
  struct Ticket {
    let peer: String
    /// Why the connection is only to be refused, if it is.
    fileprivate(set) var problem: RequestProblem?
    /// The address that the connection counts against. For a proxy's connection, that is the
    /// address of whoever sent its latest request.
    fileprivate var holder: String?
  }

  /// This many connections beyond a limit are accepted, only to be told of the limit.
  private static let refusalsAtOnce = 16

  private let capacity: Int
  private let perAddress: Int
  private let proxies: TrustedProxies
  private var counts: [String: Int] = [:]

  /// `capacity` is how many connections are served at once.
  package init(capacity: Int, perAddress: Int, proxies: TrustedProxies) {
    self.capacity = capacity
    self.perAddress = perAddress
    self.proxies = proxies
  }

  /// Nil for a connection that is to be closed unanswered.
  func admit(_ peer: String) -> Ticket? {
    let holder = proxies.include(peer) ? nil : peer
    let excess = holder.map { counts[$0, default: 0] - perAddress } ?? -1
    let overflow = Traffic.connections - capacity
    let problem: RequestProblem? = excess >= 0 ? .tooManyConnections : overflow >= 0 ? .full : nil
    if problem != nil { Traffic.refusedConnections += 1 }
    guard max(excess, overflow) < Self.refusalsAtOnce else { return nil }
    var ticket = Ticket(peer: peer, problem: problem)
    transfer(&ticket, to: holder)
    Traffic.connections += 1
    return ticket
  }

  /// Finds out who really sent `request`.
  func identify(_ request: inout HTTPRequest, on ticket: inout Ticket) {
    proxies.unwrap(&request)
    guard request.peer != ticket.holder else { return }
    if ticket.problem == nil, counts[request.peer, default: 0] >= perAddress {
      ticket.problem = .tooManyConnections
      Traffic.refusedConnections += 1
    }
    transfer(&ticket, to: request.peer)
  }

  func release(_ ticket: consuming Ticket) {
    transfer(&ticket, to: nil)
    Traffic.connections -= 1
    Traffic.closedConnections += 1
  }

  private func transfer(_ ticket: inout Ticket, to holder: String?) {
    if let old = ticket.holder {
      let remaining = counts[old, default: 1] - 1
      counts[old] = remaining > 0 ? remaining : nil
    }
    if let holder { counts[holder, default: 0] += 1 }
    ticket.holder = holder
  }
}
