import Core
import Inputs
import Outputs
import Posix
import Runtime
import Transport
import Wire

/// Finds what answers each request: a route, a room's socket, or a file of the page.
@MainActor
final class Router: WebServerDelegate {
  private static let notFound = Refusal(.notFound, "There is nothing at that address.")

  private static let aliases = [
    "/": "index.html", "/admin": "index.html", "/badges": "badges.html",
    "/speaker": "speaker.html",
    "/api/openapi.json": "openapi.json",
  ]

  private let routes: [Route]
  private let socketRoutes:
    [(route: Route, destination: ([String]) -> WebSocketOutput.Destination)] = [
      (Route(socket: "rooms/*/socket"), { .room(RoomID($0[0])) }),
      (Route(socket: "speaker/socket"), { _ in .speakers }),
      (Route(socket: "home/socket"), { _ in .home }),
    ]
  private let inputRoutes: [(route: Route, kind: InputSocket.Kind)] = [
    (Route(socket: "rooms/*/source"), .source), (Route(socket: "rooms/*/voice"), .voice),
  ]
  private var warnings = RateLimit(burst: 1, perSecond: 1 / 60)
  private let context: Call.Context
  private let sockets: WebSocketOutput
  private let sources: DJSources
  private let page: StaticFiles
  private let origins: OriginPolicy
  private let scheduler: any Scheduler
  private let log: any Log

  init(
    routes: [Route], context: Call.Context, sockets: WebSocketOutput, sources: DJSources,
    page: StaticFiles,
    origins: OriginPolicy, scheduler: any Scheduler, log: any Log
  ) {
    let all = routes + socketRoutes.map(\.route) + inputRoutes.map(\.route)
    let apiRoutes = all.filter { $0.path.hasPrefix("/api/") }
    let list = JSON.array(apiRoutes.map { ["method": JSON($0.method), "path": JSON($0.path)] })
    self.routes = all + [Route("GET", "routes") { $0.answer(["routes": list]) }]
    self.context = context
    self.sockets = sockets
    self.sources = sources
    self.page = page
    self.origins = origins
    self.scheduler = scheduler
    self.log = log
  }

  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)] {
    origins.sharingHeaders(origin: request.headers[.origin])
  }

  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan {
    do throws(Refusal) {
      switch try route(for: exchange, isAnswering: false) {
      case (.stream(let open), let call)?: return .stream(try open(call, bodyLength))
      case (.file(let check, _), let call)?: try check(call, bodyLength)
      case _ where bodyLength > context.limits.messageBytes:
        throw Refusal(.tooLarge, "A body may hold up to \(context.limits.messageBytes) bytes.")
      default: break
      }
      return .collect
    } catch {
      return .refuse(HTTPResponse(error))
    }
  }

  func answer(_ exchange: Exchange) {
    do throws(Refusal) {
      switch try route(for: exchange, isAnswering: true) {
      case (.call(let handler), let call)?, (.file(_, let handler), let call)?: try handler(call)
      case (.stream, _)?: exchange.respond(response(to: .lengthRequired))
      case nil: exchange.respond(response(outsideRoutes: exchange.request))
      }
    } catch {
      exchange.respond(HTTPResponse(error))
    }
  }

  func response(to problem: RequestProblem) -> HTTPResponse {
    let refusal =
      switch problem {
      case .tooManyConnections:
        Refusal(
          .tooManyConnections,
          "One address may have \(context.limits.connectionsPerAddress) connections open.",
          wait: .seconds(1))
      case .full: noteFull()
      case .brokenAddress:
        Refusal(.invalidField, "An address may not hold a line break, even an escaped one.")
      case .lengthRequired:
        Refusal(.lengthRequired, "Send the body with a valid Content-Length, not in chunks.")
      }
    return HTTPResponse(refusal)
  }

  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    // A full server says so on the socket, as a browser cannot read a refused upgrade.
    if let problem, problem != .full { return .refuse(response(to: problem)) }
    let refusal = problem.map { _ in noteFull() }
    for (route, destination) in socketRoutes {
      guard let arguments = route.arguments(in: request.parts) else { continue }
      do { try checkOrigin(of: request) } catch { return .refuse(HTTPResponse(error)) }
      return .accept { [sockets] in
        sockets.accept($0, to: destination(arguments), from: request.network, refusal: refusal)
      }
    }
    for (route, kind) in inputRoutes {
      guard let id = route.arguments(in: request.parts)?.first else { continue }
      do { try checkOrigin(of: request) } catch { return .refuse(HTTPResponse(error)) }
      if let refusal { return .refuse(HTTPResponse(refusal)) }
      return .accept { [sources, context] in
        InputSocket($0, for: kind, to: RoomID(id), sources: sources, limits: context.limits)
      }
    }
    return .refuse(HTTPResponse(Self.notFound))
  }

  private func noteFull() -> Refusal {
    let mayWarn = warnings.allows(now: scheduler.now)
    if mayWarn {
      log.write(
        .warning, "server_full",
        "Connections are being refused, as the server may open only \(Process.openFileLimit) "
          + "files. " + Descriptors.advice)
    }
    return Refusal(.serverFull, "The server is full.", wait: .seconds(5))
  }

  func checkOrigin(of request: HTTPRequest) throws(Refusal) {
    guard origins.allows(origin: request.headers[.origin], host: request.headers[.host]) else {
      throw Refusal(
        .forbiddenOrigin, "A page from another origin may connect only if --allow-origin names it.")
    }
  }

  /// A request with a body is looked up twice, and is counted when it is answered.
  private func route(for exchange: Exchange, isAnswering: Bool) throws(Refusal) -> (
    Route.Action, Call
  )? {
    let parts = exchange.request.parts
    let method = exchange.request.method
    for route in routes where route.method == (method == "HEAD" ? "GET" : method) {
      guard let arguments = route.arguments(in: parts) else { continue }
      let call = Call(exchange: exchange, arguments: arguments, context: context)
      // Some routes need no key, so any site could otherwise call them from its visitors' browsers.
      if route.method != "GET" { try checkOrigin(of: exchange.request) }
      if isAnswering, let activity = route.activity { try call.charge(activity) }
      return (route.action, call)
    }
    return nil
  }

  private func response(outsideRoutes request: HTTPRequest) -> HTTPResponse {
    if let permission = origins.preflight(request) { return permission }
    let parts = request.parts
    let isRoomPage = parts.count == 3 && parts[1] == "r"
    let file =
      isRoomPage ? "room.html" : Self.aliases[request.path] ?? String(request.path.dropFirst())
    var methods = routes.filter { $0.arguments(in: parts) != nil }.map(\.method)
    if request.path == "/healthz" || page.has(file) {
      methods = ["GET"]
      if ["GET", "HEAD"].contains(request.method) {
        return page.response(for: file, to: request) ?? HTTPResponse(json: ["status": "ok"])
      }
    }
    guard !methods.isEmpty else { return HTTPResponse(Self.notFound) }
    let allowed = (methods + (methods.contains("GET") ? ["HEAD"] : [])).joined(separator: ", ")
    var response = HTTPResponse(Refusal(.methodNotAllowed, "This address takes \(allowed)."))
    response.headers.append(("Allow", allowed))
    return response
  }
}

extension HTTPRequest {
  fileprivate var parts: [Substring] {
    path.split(separator: "/", omittingEmptySubsequences: false)
  }
}
