import Core
import Crypto
import Outputs
import Relay
import Rooms
import Runtime
import Store
import Transport
import Wire

/// One process's connection to a broker that lives in memory.
@MainActor
final class FakeBroker: Broker {
  /// All that a broker's clients share.
  @MainActor final class Network {
    fileprivate var clients: [FakeBroker] = []
    fileprivate(set) var published: [(subject: String, size: Int)] = []
  }

  var isConnected = true
  /// Says which messages to lose, in either direction, without anyone being told.
  var loses: (String) -> Bool = { _ in false }
  private let network: Network
  private let scheduler: ManualScheduler
  /// To the broker, in each direction.
  private let latency: TimeSpan
  private var handlers: [String: @MainActor (BrokerMessage) -> Void] = [:]
  private var inFlight: [(due: ServerInstant, subject: String, bytes: [UInt8])] = []
  private lazy var timer = scheduler.makeTimer { [unowned self] in deliverDue() }

  init(on network: Network, scheduler: ManualScheduler, latency: Double = 0) {
    self.network = network
    self.scheduler = scheduler
    self.latency = TimeSpan(seconds: latency) ?? .zero
    network.clients.append(self)
  }

  func publish(_ bytes: [UInt8], to subject: String) {
    guard isConnected, !loses(subject) else { return }
    network.published.append((subject, bytes.count))
    for client in network.clients where client.handler(for: subject) != nil {
      client.inFlight.append((scheduler.now + latency + client.latency, subject, bytes))
      client.setTimer()
    }
  }

  func subscribe(to subject: String, _ handler: @escaping @MainActor (BrokerMessage) -> Void) {
    handlers[subject] = handler
  }

  func unsubscribe(from subject: String) { handlers[subject] = nil }

  private func handler(for subject: String) -> (@MainActor (BrokerMessage) -> Void)? {
    handlers[subject]
      ?? handlers.first { $0.key.hasSuffix(">") && subject.hasPrefix(String($0.key.dropLast())) }?
      .value
  }

  private func setTimer() {
    if let due = inFlight.map(\.due).min() { timer.fire(after: due - scheduler.now) }
  }

  private func deliverDue() {
    while let index = inFlight.firstIndex(where: { $0.due <= scheduler.now }) {
      let (_, subject, bytes) = inFlight.remove(at: index)
      guard isConnected, !loses(subject) else { continue }
      handler(for: subject)?(BrokerMessage(subject: subject, bytes: bytes, arrived: scheduler.now))
    }
    setTimer()
  }
}

/// A `TestServer`'s hub, with a router that knows only sockets and the MP3 stream.
@MainActor
final class TestHub: WebServerDelegate, RawProtocol {
  let network = FakeBroker.Network()
  let statistics = RelayStatistics()
  let server: TestServer
  private var hub: RelayHub?

  init(for server: TestServer) {
    self.server = server
    let site = SiteCopy(files: [], allowedOrigins: [], limits: Limits())
    hub = RelayHub(
      as: Introduction(name: "main", run: server.sockets.feeds.clockName, version: "1"),
      services: RelayHub.Services(router: self, raw: self, site: site), registry: server.registry,
      streams: server.streams, statistics: statistics,
      broker: FakeBroker(on: network, scheduler: server.scheduler), scheduler: server.scheduler,
      log: server.log)
  }

  /// The bytes that have been published on subjects with this ending.
  func bytes(on ending: String) -> Int {
    network.published.filter { $0.subject.hasSuffix(ending) }.reduce(0) { $0 + $1.size }
  }

  func bytes(under start: String) -> Int {
    network.published.filter { $0.subject.hasPrefix(start) }.reduce(0) { $0 + $1.size }
  }

  func decision(onUpgrade request: HTTPRequest, despite problem: RequestProblem?) -> UpgradeDecision
  {
    let destination: WebSocketOutput.Destination =
      request.path == "speaker" ? .speakers : .room(RoomID(request.path))
    return .accept { [server] in server.sockets.accept($0, to: destination, from: request.network) }
  }

  func answer(_ exchange: Exchange) {
    let head = server.streams.head(for: server.room, withTitles: false)
    if let body = exchange.respondEndlessly(head) {
      server.streams.add(body, to: server.room, withTitles: false)
    }
  }

  let requestStarts: [String] = []
  func commonHeaders(for request: HTTPRequest) -> [(name: String, value: String)] { [] }
  func plan(for exchange: Exchange, bodyLength: Int) -> BodyPlan { .collect }
  func response(to problem: RequestProblem) -> HTTPResponse { HTTPResponse(json: [:]) }
  func accept(_ connection: any RawConnection) -> any RawConnectionDelegate { fatalError() }
}

/// A real relay on the server's manual clock.
@MainActor
final class TestRelay: Responder {
  let broker: FakeBroker
  let relay: Relay
  private let server: TestServer
  private var nextReader = TestReader()

  /// It waits until it is ready.
  init(_ name: String, of hub: TestHub, latency: Double = 0.001) {
    server = hub.server
    broker = FakeBroker(on: hub.network, scheduler: server.scheduler, latency: latency)
    relay = Relay(
      as: Introduction(name: name, run: "run", version: "1"), serving: nil,
      ports: RelayPorts(servesTLS: false, secondPort: nil), broker: broker,
      scheduler: server.scheduler, log: server.log
    ) { _ in }
    server.wait(1.1 + 6 * latency)
  }

  var isHealthy: Bool { (try? relay.readyUplink()) != nil }

  /// Says hello as `TestServer.listen` does. `path` is a room's id, or "speaker".
  func listen(
    _ role: Role = .listener, _ fields: JSON = [:], at path: String? = nil, latency: Double = 0
  )
    throws -> TestClient
  {
    var request = HTTPRequest()
    request.path = path ?? server.room.id.text
    let uplink = try relay.readyUplink()
    let client = TestClient(server: server, latency: latency) { uplink.accept($0, for: request) }
    let hello: JSON = ["protocol": 1, "key": JSON(server.room.saved.keys[role]), "codecs": ["pcm"]]
    client.send("hello", hello.merged(with: fields))
    server.wait(0.01 + 2 * latency)
    return client
  }

  func openStream() throws -> TestReader {
    nextReader = TestReader()
    try relay.readyUplink().forward(
      Exchange(request: HTTPRequest(), connection: self), bodyLength: nil)
    server.wait(0.01)
    return nextReader
  }

  var hasPeerClosed: Bool { false }
  func respond(_ response: HTTPResponse, withBody: Bool) {}
  func respondEndlessly(_ head: HTTPResponse) -> any EndlessBody { nextReader }
  func setReading(_ isReading: Bool) {}
}
