import Core
import Transport
import Wire

@MainActor
final class Router: WebServerDelegate {
  private enum Route {
    case health, tracks, rooms, speakers
    case speaker(MemberID)
    case room(RoomID)
    case intents(RoomID)
    case socket(RoomID)
    case file(String)

    init(path: String) {
      let parts = path.split(separator: "/", omittingEmptySubsequences: false).dropFirst().map(
        String.init)
      let isRoom = parts.count >= 3 && parts.starts(with: ["api", "rooms"])
      switch parts {
      case ["healthz"]: self = .health
      case ["api", "tracks"]: self = .tracks
      case ["api", "rooms"]: self = .rooms
      case ["api", "speakers"]: self = .speakers
      case _ where parts.dropLast() == ["api", "speakers"]:
        self = .speaker(MemberID(Int(parts[2]) ?? 0))
      case _ where isRoom && parts.count == 3: self = .room(RoomID(parts[2]))
      case _ where isRoom && parts[3...] == ["intents"]: self = .intents(RoomID(parts[2]))
      case _ where isRoom && parts[3...] == ["socket"]: self = .socket(RoomID(parts[2]))
      case _ where parts.count == 2 && parts[0] == "r": self = .file("room.html")
      case [""]: self = .file("index.html")
      default: self = .file(parts.joined(separator: "/"))
      }
    }

    var methods: [String] {
      switch self {
      case .rooms, .intents, .speaker: ["POST"]
      case .health, .tracks, .speakers, .room, .socket, .file: ["GET", "HEAD"]
      }
    }
  }

  private static let notFound = Refusal(.notFound, "There is nothing at that address.")

  private let api: API
  private let page: StaticFiles
  private let origins: OriginPolicy

  init(api: API, page: StaticFiles, origins: OriginPolicy) {
    self.api = api
    self.page = page
    self.origins = origins
  }

  func response(to request: HTTPRequest) -> HTTPResponse {
    let route = Route(path: request.path)
    if case .file(let name) = route, !page.has(name) { return HTTPResponse(Self.notFound) }
    guard route.methods.contains(request.method) else {
      let allowed = route.methods.joined(separator: ", ")
      var response = HTTPResponse(Refusal(.methodNotAllowed, "This address takes \(allowed)."))
      response.headers.append(("Allow", allowed))
      return response
    }
    do throws(Refusal) {
      switch route {
      case .health: return HTTPResponse(json: ["status": "ok"])
      case .tracks: return HTTPResponse(json: try api.listTracks(request))
      case .rooms: return HTTPResponse(json: try api.createRoom(request))
      case .room(let id): return HTTPResponse(json: try api.showRoom(id, request))
      case .intents(let id): return HTTPResponse(json: try api.submitIntent(to: id, request))
      case .speakers: return HTTPResponse(json: try api.listSpeakers(request))
      case .speaker(let id): return HTTPResponse(json: try api.assignSpeaker(id, request))
      case .socket: throw Refusal(.upgradeRequired, "This address is for WebSocket connections.")
      case .file(let name):
        return page.response(for: name, to: request) ?? HTTPResponse(Self.notFound)
      }
    } catch {
      return HTTPResponse(error)
    }
  }

  func response(to problem: RequestProblem) -> HTTPResponse {
    let limits = api.directory.limits
    let refusal =
      switch problem {
      case .tooManyConnections:
        Refusal(
          .tooManyConnections,
          "One address may have \(limits.connectionsPerAddress) connections open.")
      case .lengthRequired:
        Refusal(.lengthRequired, "Send the body with a valid Content-Length, not in chunks.")
      case .bodyTooLarge: Refusal(.tooLarge, "A body may hold up to \(limits.messageBytes) bytes.")
      }
    return HTTPResponse(refusal)
  }

  func decision(onUpgrade request: HTTPRequest) -> UpgradeDecision {
    guard case .socket(let id) = Route(path: request.path) else {
      return .refuse(HTTPResponse(Self.notFound))
    }
    guard origins.allows(origin: request.headers[.origin], host: request.headers[.host]) else {
      let message = "A page from another origin may connect only if --allow-origin names it."
      return .refuse(HTTPResponse(Refusal(.forbiddenOrigin, message)))
    }
    return .accept { [api] in Doorway(socket: $0, roomID: id, directory: api.directory) }
  }
}
