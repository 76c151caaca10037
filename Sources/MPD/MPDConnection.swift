import Core
import Runtime
import Store
import Transport
import Wire

/// One MPD client's connection. It answers requests in order, a little in each turn of the loop and no
/// faster than the client reads.
@MainActor
final class MPDConnection: ByteStreamDelegate {
  /// A piece of a request.
  private enum Step {
    /// `index` is the first command's place in its list. Several commands are adds to be made together.
    case commands([MPDCommand], index: Int)
    case markInList
    case end
  }

  /// MPD's own limits on a client's silence, and on a command list.
  private static let quietBeforeDrop = TimeSpan.seconds(60)
  private static let maxWaitingBytes = 2 << 20
  /// What one turn of the loop may write, and how long it may take.
  private static let turn = (bytes: 32 * 1024, span: TimeSpan.milliseconds(1))

  let arrived: ServerInstant
  let network: String
  private let stream: any ByteStream
  private let peer: String
  private let service: MPDService
  private var session: MPDSession
  private var reader = MPDReader()
  private var writer = MPDWriter()
  private var steps: ArraySlice<Step> = []
  /// The bytes that have come since all requests were last answered.
  private var waitingBytes = 0
  private var reply: Reply?
  private var idle: MPDCommand?
  /// A search, a cover or the disk has yet to answer.
  private var isWaiting = false
  private var isProceeding = false
  /// The turn is used up, and the next one has been asked for.
  private var isTurnComing = false
  /// The request in hand may have changed something.
  private var hasSteered = false
  private var lastActive: ServerInstant
  private(set) var isClosed = false

  init(stream: any ByteStream, peer: String, service: MPDService) {
    self.stream = stream
    self.peer = peer
    self.service = service
    network = peer.network
    session = MPDSession(network: network, service: service)
    arrived = service.scheduler.now
    lastActive = arrived
    session.isConnected = { [weak self] in self?.isClosed == false }
    writer.line(MPDWriter.greeting)
    flush()
  }

  var hasKey: Bool { session.hasKey }

  func tick() {
    let isOverdue = service.scheduler.now - lastActive > Self.quietBeforeDrop
    if isOverdue, idle == nil, !isWaiting { close() } else { proceed() }
  }

  func close(because refusal: Refusal? = nil) {
    if let refusal {
      service.logRefusal(refusal, of: peer)
      writer.error(refusal, of: "", at: 0)
    }
    flush()
    isClosed = true
    stream.close()
  }

  func streamReceived(_ bytes: [UInt8]) {
    lastActive = service.scheduler.now
    waitingBytes = (steps.isEmpty ? reader.listBytes : waitingBytes) + bytes.count
    let limit = hasKey ? Self.maxWaitingBytes : 2 * MPDReader.maxLineBytes
    do throws(Refusal) {
      guard waitingBytes <= limit else {
        throw Refusal(.tooLarge, "Up to \(limit) bytes of commands may wait for their answers.")
      }
      for request in try reader.read(bytes) { steps += Self.steps(of: request) }
      guard steps.count <= 2 * MPDReader.maxListCommands + 1 else {
        throw Refusal(
          .tooLarge, "Up to \(MPDReader.maxListCommands) commands may wait for their answers.")
      }
      proceed()
    } catch {
      close(because: error)
    }
  }

  /// A script may hang up before its answers have come. Its commands still count.
  func streamOutlastsInput() -> Bool {
    steps +=
      Self.steps(of: .command(MPDCommand("noidle"))) + Self.steps(of: .command(MPDCommand("close")))
    proceed()
    return true
  }

  func streamDrained() {
    lastActive = service.scheduler.now
    proceed()
  }

  func streamClosed() {
    isClosed = true
    service.forget(self)
  }

  private static func steps(of request: MPDRequest) -> [Step] {
    switch request {
    case .command(let command):
      return [.commands([command], index: 0)]
        + (["idle", "noidle"].contains(command.name) ? [] : [.end])
    case .list(let commands, marksEach: true):
      return commands.indices.flatMap { [Step.commands([commands[$0]], index: $0), .markInList] }
        + [.end]
    case .list(let commands, marksEach: false):
      var steps: [Step] = []
      var rest = commands[...]
      while !rest.isEmpty {
        let adds = rest.prefix { ["add", "addid"].contains($0.name) && $0.arguments.count == 1 }
        let run = rest.prefix(max(adds.count, 1))
        steps.append(.commands(Array(run), index: rest.startIndex))
        rest.removeFirst(run.count)
      }
      return steps + [.end]
    }
  }

  /// Works until the turn is used up, or there is nothing that can be done now.
  private func proceed() {
    guard !isProceeding, !isTurnComing else { return }
    isProceeding = true
    defer { isProceeding = false }
    let deadline = service.scheduler.now + Self.turn.span
    while !isClosed, !isWaiting, stream.canWrite, advance() {
      lastActive = service.scheduler.now
      guard writer.bytes.count >= Self.turn.bytes || lastActive > deadline else { continue }
      isTurnComing = true
      service.scheduler.post { [self] in
        isTurnComing = false
        proceed()
      }
      break
    }
    flush()
  }

  private func flush() {
    if stream.canWrite { stream.write(exchange(&writer.bytes, with: [])) }
  }

  /// Does one small piece of work. Returns false if there was none to do.
  private func advance() -> Bool {
    if reply?.writeNext(to: &writer) == true { return true }
    reply = nil
    if let idle { return advance(idle: idle) }
    switch steps.first {
    case nil: return false
    case .markInList: writer.line("list_OK")
    case .end: acknowledge()
    case .commands(let commands, let index): return start(commands, at: index)
    }
    steps.removeFirst()
    return true
  }

  /// A change is acknowledged only once it is on disk.
  private func acknowledge() {
    guard exchange(&hasSteered, with: false) else { return writer.line("OK") }
    isWaiting = true
    service.store.whenSaved { [self] refusal in
      if let refusal { writer.error(refusal, of: "", at: 0) } else { writer.line("OK") }
      resume()
    }
  }

  private func resume() {
    isWaiting = false
    proceed()
  }

  private func start(_ commands: [MPDCommand], at index: Int) -> Bool {
    let command = commands[0]
    if hasKey, MPDSession.needsSongs(command.name), !service.songs.isCurrent {
      isWaiting = true
      service.songs.refresh { [self] in resume() }
      return false
    }
    if command.name == "close", !writer.bytes.isEmpty {
      flush()
      return true
    }
    guard session.admit(command) else { return false }
    steps.removeFirst()
    switch command.name {
    case "close": close()
    case "idle": idle = command
    case "noidle": break
    default: run(commands, at: index)
    }
    return true
  }

  private func run(_ commands: [MPDCommand], at index: Int) {
    isWaiting = true
    if MPDSession.steers(commands[0].name) { hasSteered = true }
    let finish: Command.Finish = { [self] result in
      switch result {
      case .success(let answer): reply = answer
      case .failure(let refusal): fail(commands[0], at: index, with: refusal)
      }
      resume()
    }
    do throws(Refusal) {
      if commands.count == 1 {
        try session.run(commands[0], then: finish)
        writer.tags = session.tags
      } else {
        let (count, answer) = try QueueEdits.add(together: commands, session.call(commands[0]))
        let rest = Array(commands.dropFirst(count))
        if !rest.isEmpty {
          steps.insert(.commands(rest, index: index + count), at: steps.startIndex)
        }
        finish(.success(answer))
      }
    } catch {
      finish(.failure(error))
    }
  }

  /// An error ends its request, and with it the rest of a list.
  private func fail(_ command: MPDCommand, at index: Int, with refusal: Refusal) {
    writer.error(refusal, of: MPDSession.exists(command.name) ? command.name : "", at: index)
    hasSteered = false
    while let step = steps.popFirst() {
      if case .end = step { break }
    }
  }

  private func advance(idle command: MPDCommand) -> Bool {
    do throws(Refusal) {
      let changes = try session.takeChanges(for: command)
      if changes.isEmpty {
        guard let next = steps.first else { return false }
        guard case .commands(let commands, _) = next, commands[0].name == "noidle" else {
          close(because: Refusal(.invalidField, "Only noidle may follow idle."))
          return false
        }
      }
      for name in changes { writer.field("changed", name) }
      writer.line("OK")
    } catch {
      writer.error(error, of: command.name, at: 0)
    }
    idle = nil
    return true
  }
}
