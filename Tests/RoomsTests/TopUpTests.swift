import Core
import Testing
import Wire

@MainActor @Suite struct TopUpTests {
  private func settledListener(among others: Int) throws -> (TestServer, TestClient) {
    let server = try TestServer()
    var token: JSON = .null
    for _ in 0..<others { token = server.join(.listener, ["token": token]).token }
    let client = server.join(.listener, ["codecs": ["opus"]])
    server.send("play")
    server.wait(4)
    return (server, client)
  }

  /// Probes for 12 s. Returns when audio came, and when it came along with a reply.
  private func run(_ client: TestClient, on server: TestServer, probingEvery interval: Double?)
    -> (arrivals: Set<Double>, withReplies: Set<Double>)
  {
    var probes: Set<Double> = []
    let known = client.audio.count
    for step in 0..<120 {
      server.wait(0.1)
      #expect((client.audio.last?.end ?? 0) - server.now > 5.95)
      guard let interval, step % Int(10 * interval) == 0 else { continue }
      client.send("time", ["sent": 1])
      probes.insert(server.now)
    }
    let arrivals = Set(client.audio.dropFirst(known).map(\.arrived))
    return (arrivals, arrivals.intersection(probes))
  }

  @Test(arguments: [nil, 0.5, 2]) func atAPartyAudioComesEveryTwoSecondsAndRepliesComeAlone(
    interval: Double?
  ) throws {
    let (server, client) = try settledListener(among: 0)
    let (arrivals, withReplies) = run(client, on: server, probingEvery: interval)
    #expect(arrivals.count == 6 && withReplies.isEmpty && client.all("position").isEmpty)
  }

  @Test func inACrowdAboutOneReplyInTenStillComesAlone() throws {
    let (server, client) = try settledListener(among: 200)
    _ = run(client, on: server, probingEvery: 2)
    let minute = (0..<5).map { _ in run(client, on: server, probingEvery: 2) }
    #expect(minute.flatMap(\.arrivals).count == 30 && minute.flatMap(\.withReplies).count == 27)
  }

  @Test(arguments: [0.5, 1]) func inACrowdAudioComesWithTheReplies(interval: Double) throws {
    let (server, client) = try settledListener(among: 200)
    _ = run(client, on: server, probingEvery: interval)
    let (arrivals, withReplies) = run(client, on: server, probingEvery: interval)
    #expect(arrivals.count == 6 && arrivals == withReplies)
  }

  @Test func inACrowdAListenerWhoProbesSeldomIsStillToppedUp() throws {
    let (server, client) = try settledListener(among: 200)
    let (arrivals, withReplies) = run(client, on: server, probingEvery: 5)
    #expect(arrivals.count > withReplies.count && client.audio.count { $0.restarts } == 1)
  }
}
