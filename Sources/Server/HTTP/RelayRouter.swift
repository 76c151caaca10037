import Core
import Inputs
import Relay
import Transport

/// Answers on a relay's ports. It serves the page and `/healthz` itself, and passes all else on to the server.
@MainActor
final class RelayRouter: WebServerDelegate, RawProtocol {
  let requestStarts = IcecastInput.starts
  private let relay: Relay
  private let problems: RequestProblems
  /// These are the server's. They are kept while it is away.
  private var page = StaticFiles([])
  private var origins = OriginPolicy(allowing: [])

  init(relay: Relay, problems: RequestProblems) {
    self.relay = relay
    self.problems = problems
  }

  func adopt(_ site: SiteCopy) {
    page = StaticFiles(site.files)
    origins = OriginPolicy(allowing: site.allowedOrigins)
  }

  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)] {
    origins.sharingHeaders(origin: request.headers[.origin])
  }

  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan {
    do {
      return .stream(try relay.readyUplink().forward(exchange, bodyLength: bodyLength))
    } catch {
      return .refuse(HTTPResponse(error))
    }
  }

  func answer(_ exchange: Exchange) {
    let request = exchange.request
    let isRead = ["GET", "HEAD"].contains(request.method)
    if isRead, let file = page.response(to: request) { return exchange.respond(file) }
    do {
      let uplink = try relay.readyUplink()
      if isRead, request.path == Router.healthPath { return exchange.respond(Router.healthy) }
      uplink.forward(exchange, bodyLength: nil)
    } catch {
      exchange.respond(HTTPResponse(error))
    }
  }

  func response(to problem: RequestProblem) -> HTTPResponse {
    HTTPResponse(problems.refusal(for: problem))
  }

  /// A relay that is full refuses the upgrade, so that a load balancer can try another.
  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    do throws(Refusal) {
      if let problem { throw problems.refusal(for: problem) }
      let uplink = try relay.readyUplink()
      guard Router.upgradeRoutes.contains(where: { $0.arguments(in: request.parts) != nil }) else {
        throw Router.notFound
      }
      try origins.check(request)
      return .accept { uplink.accept($0, for: request) }
    } catch {
      return .refuse(HTTPResponse(error))
    }
  }

  func accept(_ connection: any RawConnection) -> any RawConnectionDelegate {
    (try? relay.readyUplink())?.accept(connection) ?? RefusedConnection(connection)
  }
}

/// DJ software tries again by itself when its connection closes.
@MainActor
private final class RefusedConnection: RawConnectionDelegate {
  init(_ connection: any RawConnection) { connection.close() }

  func connectionReceived(_ bytes: [UInt8]) {}
  func connectionClosed() {}
}
