import Core
import Outputs
import Transport

/// Answers on the Sendspin port, which has one socket and nothing else.
@MainActor
final class SendspinRouter: WebServerDelegate {
  nonisolated static let path = "/sendspin"
  private static let notFound = HTTPResponse(
    Refusal(.notFound, "This port takes only Sendspin devices, on a WebSocket at \(path)."))

  private let output: SendspinOutput
  private let main: Router

  init(output: SendspinOutput, main: Router) {
    self.output = output
    self.main = main
  }

  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)] { [] }

  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan { .refuse(Self.notFound) }

  func answer(_ exchange: Exchange) { exchange.respond(Self.notFound) }

  func response(to problem: RequestProblem) -> HTTPResponse { main.response(to: problem) }

  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    if let problem { return .refuse(response(to: problem)) }
    guard request.path == Self.path else { return .refuse(Self.notFound) }
    // Any site could otherwise pose as a speaker, from a browser in the house.
    do { try main.checkOrigin(of: request) } catch { return .refuse(HTTPResponse(error)) }
    return .accept { [output] in output.accept($0, from: request.network) }
  }
}
