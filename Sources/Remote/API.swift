import Core
import Fetch
import Posix
import Transport
import Wire

/// Calls a server's HTTP routes with one key.
struct API {
  private static let timeLimit = TimeSpan.seconds(15)
  /// Enough for a queue of 100,000 entries.
  private static let bodyLimit = 64 << 20

  private let server: ServerAddress
  private let key: String
  private let client: HTTPClient

  init(_ server: ServerAddress, key: String, authorities: Path?) throws(RemoteError) {
    self.server = server
    self.key = key
    do {
      client = try HTTPClient(
        timeLimit: Self.timeLimit, bodyLimit: Self.bodyLimit, authorities: authorities)
    } catch {
      throw .unreachable(server, because: error.reason)
    }
  }

  /// With no `method`, a GET, or a POST if there is a body. `path` starts with "/api".
  func call(_ path: String, method: String? = nil, body: JSON? = nil) throws(RemoteError) -> JSON {
    var headers = ["Authorization: Bearer \(key)"]
    if body != nil { headers.append("Content-Type: application/json") }
    let response: HTTPClient.Response
    do {
      response = try client.request(
        server.url + path, method: method, headers: headers, body: body?.bytes)
    } catch {
      throw .unreachable(server, because: error.reason)
    }
    let answer = JSON(fromServer: response.body)
    if response.status == 200, let answer { return answer }
    if let refusal = answer.flatMap(RemoteError.init(in:)) { throw refusal }
    if (300..<400).contains(response.status) {
      throw .badAnswer("\(server.url) redirects elsewhere. Use the address that it leads to.")
    }
    throw .badAnswer("\(server.url) does not answer as Tutti does (HTTP \(response.status)).")
  }
}
