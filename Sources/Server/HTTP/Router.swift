import Core
import Inputs
import Outputs
import Transport
import Wire

/// Finds what answers each request: a route, a room's socket, or a file of the page.
@MainActor
final class Router: WebServerDelegate {
  static let healthPath = "/healthz"
  static let healthy = HTTPResponse(json: ["status": "ok"])
  static let notFound = Refusal(.notFound, "There is nothing at that address.")

  private static let socketRoutes:
    [(route: Route, destination: ([String]) -> WebSocketOutput.Destination)] = [
      (Route(socket: "rooms/*/socket"), { .room(RoomID($0[0])) }),
      (Route(socket: "speaker/socket"), { _ in .speakers }),
      (Route(socket: "home/socket"), { _ in .home }),
    ]
  private static let inputRoutes: [(route: Route, kind: InputSocket.Kind)] = [
    (Route(socket: "rooms/*/source"), .source), (Route(socket: "rooms/*/voice"), .voice),
  ]
  static let upgradeRoutes = socketRoutes.map(\.route) + inputRoutes.map(\.route)

  private let routes: [Route]
  private let problems: RequestProblems
  private let context: Call.Context
  private let sockets: WebSocketOutput
  private let sources: DJSources
  private let page: StaticFiles
  private let origins: OriginPolicy

  init(
    routes: [Route], context: Call.Context, sockets: WebSocketOutput, sources: DJSources,
    page: StaticFiles,
    origins: OriginPolicy, problems: RequestProblems
  ) {
    let all = routes + Self.upgradeRoutes
    let apiRoutes = all.filter { $0.path.hasPrefix("/api/") }
    let list = JSON.array(apiRoutes.map { ["method": JSON($0.method), "path": JSON($0.path)] })
    self.routes = all + [Route("GET", "routes") { $0.answer(["routes": list]) }]
    self.context = context
    self.sockets = sockets
    self.sources = sources
    self.page = page
    self.origins = origins
    self.problems = problems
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
    HTTPResponse(problems.refusal(for: problem))
  }

  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    // A full server says so on the socket, as a browser cannot read a refused upgrade.
    if let problem, problem != .full { return .refuse(response(to: problem)) }
    let refusal = problem.map(problems.refusal)
    for (route, destination) in Self.socketRoutes {
      guard let arguments = route.arguments(in: request.parts) else { continue }
      do { try checkOrigin(of: request) } catch { return .refuse(HTTPResponse(error)) }
      return .accept { [sockets] in
        sockets.accept($0, to: destination(arguments), from: request.network, refusal: refusal)
      }
    }
    for (route, kind) in Self.inputRoutes {
      guard let id = route.arguments(in: request.parts)?.first else { continue }
      do { try checkOrigin(of: request) } catch { return .refuse(HTTPResponse(error)) }
      if let refusal { return .refuse(HTTPResponse(refusal)) }
      return .accept { [sources, context] in
        InputSocket($0, for: kind, to: RoomID(id), sources: sources, limits: context.limits)
      }
    }
    return .refuse(HTTPResponse(Self.notFound))
  }

  func checkOrigin(of request: HTTPRequest) throws(Refusal) { try origins.check(request) }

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
    var methods = routes.filter { $0.arguments(in: parts) != nil }.map(\.method)
    if request.path == Self.healthPath || page.hasFile(for: request) {
      methods = ["GET"]
      if ["GET", "HEAD"].contains(request.method) {
        return page.response(to: request) ?? Self.healthy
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
  var parts: [Substring] {
    path.split(separator: "/", omittingEmptySubsequences: false)
  }
}
