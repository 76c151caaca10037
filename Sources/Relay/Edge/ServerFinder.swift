import Core
import Runtime

/// Asks the broker's servers who they are, until it is clear which one a relay should serve.
@MainActor
final class ServerFinder {
  private static let searchInterval = TimeSpan.milliseconds(250)
  /// After the first answer, the other servers get this long.
  private static let answerTime = TimeSpan.milliseconds(300)
  /// After so many searches with no answer, the log says so.
  private static let patience = 20
  private static let maxAnswers = 100

  /// A problem is logged once, however often it comes in a row.
  private var problem: String?
  /// A relay that was given no name keeps to the first server that it finds.
  private var wanted: String?
  private var lastFound: Introduction?
  private var answers: [Introduction] = []
  private var isSearching = false
  private var unansweredSearches = 0
  private let identity: Introduction
  private let broker: any Broker
  private let scheduler: any Scheduler
  private let log: any Log
  private let onFound: (Introduction) -> Void
  private lazy var searchTimer = scheduler.makeTimer { [unowned self] in ask() }
  private lazy var choiceTimer = scheduler.makeTimer { [unowned self] in choose() }

  init(
    as identity: Introduction, seeking name: String?, broker: any Broker, scheduler: any Scheduler,
    log: any Log, onFound: @escaping (Introduction) -> Void
  ) {
    self.identity = identity
    self.broker = broker
    self.scheduler = scheduler
    self.log = log
    self.onFound = onFound
    wanted = name
    broker.subscribe(to: Subjects.found + ownPart) { [weak self] in self?.receive($0) }
  }

  func search() {
    isSearching = true
    searchTimer.fire(after: Self.searchInterval, repeating: true)
  }

  private var ownPart: String { "\(identity.name).\(identity.run)" }

  private func ask() {
    guard broker.isConnected else { return }
    broker.publish(identity.bytes, to: Subjects.find + ownPart)
    unansweredSearches += 1
    guard unansweredSearches == Self.patience else { return }
    fail("No server answers on the broker. Check that it runs, and that it has the same --nats.")
  }

  private func receive(_ message: BrokerMessage) {
    guard isSearching, let server = Introduction(message.bytes) else { return }
    unansweredSearches = 0
    if server == lastFound { return finish(with: server) }
    if answers.isEmpty { choiceTimer.fire(after: Self.answerTime) }
    if !answers.contains(server), answers.count < Self.maxAnswers { answers.append(server) }
  }

  private func choose() {
    let all = exchange(&answers, with: [])
    let fitting = all.filter { $0.name == wanted ?? $0.name }
    let names = Set(all.map(\.name.quoted)).sorted().joined(separator: ", ")
    guard let server = fitting.first else {
      return fail("No server is named \((wanted ?? "").quoted). The broker has: \(names).")
    }
    guard fitting.count == 1 else {
      return fail(
        Set(fitting.map(\.name)).count > 1
          ? "The broker has several servers: \(names). Choose one with --nats-name."
          : "Two servers are named \(server.name.quoted). Give each a --nats-name of its own.")
    }
    if let reason = identity.incompatibility(withServer: server) { return fail(reason) }
    finish(with: server)
  }

  private func fail(_ reason: String) {
    if reason != problem { log.write(.error, "server_not_found", reason) }
    problem = reason
  }

  private func finish(with server: Introduction) {
    isSearching = false
    searchTimer.cancel()
    choiceTimer.cancel()
    answers = []
    problem = nil
    wanted = server.name
    lastFound = server
    onFound(server)
  }
}
