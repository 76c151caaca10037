import Core
package import Posix
package import Runtime

/// NATS for the main loop, which must never wait for it. It keeps trying until the broker answers.
@MainActor
package final class NATSBroker: Broker {
  private static let retryInterval = TimeSpan.milliseconds(500)

  package private(set) var isConnected = false
  private let settings: BrokerSettings
  private let scheduler: any Scheduler
  private let log: any Log
  private let connection: Confined<NATSConnection?>
  private let outgoing = ByteBudget()
  private var handlers: [String: @MainActor (BrokerMessage) -> Void] = [:]
  /// A problem is logged once, however often it comes in a row.
  private var lastProblem: String?
  private lazy var retryTimer = scheduler.makeTimer { [unowned self] in connect() }
  /// This keeps the broker alive, as the library may call at any time.
  private lazy var listener = NATSConnection.Listener {
    [scheduler, incoming = ByteBudget()] event in
    let arrived = scheduler.now
    let size =
      if case .message(let subject, let bytes) = event { subject.utf8.count + bytes.count } else {
        0
      }
    guard incoming.take(size) else { return }
    scheduler.post {
      incoming.giveBack(size)
      self.handle(event, arrived: arrived)
    }
  }

  package init(_ settings: BrokerSettings, scheduler: any Scheduler, log: any Log) throws(Failure) {
    try settings.checkFiles()
    self.settings = settings
    self.scheduler = scheduler
    self.log = log
    connection = Confined(nil, to: try scheduler.makeWorker())
    connect()
  }

  package func publish(_ bytes: [UInt8], to subject: String) {
    guard isConnected, outgoing.take(bytes.count) else { return }
    connection.run { [outgoing] in
      $0?.publish(bytes, to: subject)
      outgoing.giveBack(bytes.count)
    }
  }

  package func subscribe(
    to subject: String, _ handler: @escaping @MainActor (BrokerMessage) -> Void
  ) {
    handlers[subject] = handler
    connection.run { $0?.subscribe(to: subject) }
  }

  package func unsubscribe(from subject: String) {
    handlers[subject] = nil
    connection.run { $0?.unsubscribe(from: subject) }
  }

  private func connect() {
    connection.run { [settings, listener] connection in
      connection = nil
      return Failure.catching { () throws(Failure) in
        connection = try NATSConnection(settings, listener: listener)
      }
    } then: { [self] failure in
      guard let failure else {
        for (subject, handler) in handlers { subscribe(to: subject, handler) }
        return noteConnected()
      }
      warn("Cannot use the broker at \(settings.text): \(failure.reason). Trying again.")
      retryTimer.fire(after: Self.retryInterval)
    }
  }

  private func handle(_ event: NATSConnection.Event, arrived: ServerInstant) {
    switch event {
    case .message(let subject, let bytes):
      handler(for: subject)?(BrokerMessage(subject: subject, bytes: bytes, arrived: arrived))
    case .disconnected:
      isConnected = false
      warn("Lost the broker. Trying again.")
    case .reconnected:
      noteConnected()
    case .closed:
      isConnected = false
      retryTimer.fire(after: Self.retryInterval)
    case .error(let reason):
      warn("The broker says: \(reason).")
    }
  }

  private func handler(for subject: String) -> (@MainActor (BrokerMessage) -> Void)? {
    handlers[subject]
      ?? handlers.first { $0.key.hasSuffix(">") && subject.hasPrefix(String($0.key.dropLast())) }?
      .value
  }

  private func noteConnected() {
    isConnected = true
    lastProblem = nil
    log.write(.info, "broker_connected", "Connected to the broker.")
  }

  private func warn(_ problem: String) {
    guard exchange(&lastProblem, with: problem) != problem else { return }
    log.write(.warning, "broker_failed", problem)
  }
}

/// Limits the messages that wait for another thread. Any beyond it are dropped, as NATS itself would
/// drop them.
private final class ByteBudget: Sendable {
  private let left = Lock(64 << 20)

  func take(_ count: Int) -> Bool {
    left.withLock { left in
      guard count <= left else { return false }
      left -= count
      return true
    }
  }

  func giveBack(_ count: Int) { left.withLock { $0 += count } }
}
