package import Core
import Rooms
import Runtime
import Store
import Stream
package import Transport
import Wire

/// Connects to the Sendspin devices that announce themselves and wait, once the admin has chosen them.
@MainActor
package final class SendspinDialler {
  /// A device as it announces itself. Anyone on the network can announce anything.
  package struct Device: Equatable, Sendable {
    /// The service's name, which the device keeps.
    let name: String
    /// The name for people.
    let label: String
    let target: DialTarget

    package init(name: String, label: String?, target: DialTarget) {
      self.name = name
      self.label = (label ?? name).plainLine(limit: String.maxNameLength)
      self.target = target
    }
  }

  /// The attempts to reach one device.
  private struct Line {
    var isDialling = false
    var connection: SendspinConnection?
    var due = ServerInstant.origin
    var wait = TimeSpan.seconds(1)
    /// Set when the device has left on purpose. It is not dialled until its room starts to play.
    var departure: (speaker: MemberID?, wasRoomPlaying: Bool)?
  }

  private static let maxWait = TimeSpan.seconds(60)
  private static let passingGoodbyes: [String?] = [
    nil, "restart", "shutdown", "concurrent_attempt",
  ]

  /// The devices that are announced now.
  package var found: [Device] = [] {
    didSet {
      for device in found where !oldValue.contains(device) { lines[device.name]?.due = .origin }
      publish()
    }
  }
  private let output: SendspinOutput
  private var dialler: (any SocketDialler)?
  private var lines: [String: Line] = [:]
  private lazy var timer = output.scheduler.makeTimer { [unowned self] in tick() }

  package init(for output: SendspinOutput) {
    self.output = output
    for name in output.records.dialled { lines[name] = Line() }
    publish()
  }

  package func start(with dialler: any SocketDialler) {
    self.dialler = dialler
    timer.fire(after: .milliseconds(500), repeating: true)
  }

  /// Choosing a device again dials it at once.
  package func choose(_ name: String, connects: Bool) throws(Refusal) {
    guard lines[name] != nil || found.contains(where: { $0.name == name }) else {
      throw Refusal(.notFound, "No speaker on the network is called \(name.quoted).")
    }
    if connects {
      guard lines[name] != nil || lines.count < output.limits.speakers else {
        throw Refusal(.tooManyDevices, "The server takes \(output.limits.speakers) speakers.")
      }
      lines[name] = Line(
        isDialling: lines[name]?.isDialling == true, connection: lines[name]?.connection)
    } else {
      lines.removeValue(forKey: name)?.connection?.close()
    }
    output.records.dialled = Set(lines.keys)
    publish()
  }

  private func tick() {
    for name in lines.keys { noteDeparture(of: name) }
    for device in found {
      guard let line = lines[device.name], !line.isDialling, line.connection == nil,
        line.departure == nil, line.due <= output.scheduler.now
      else { continue }
      dial(device)
    }
    publish()
  }

  private func noteDeparture(of name: String) {
    guard var line = lines[name] else { return }
    if let connection = line.connection, connection.isClosed {
      line.connection = nil
      if connection.session != nil, connection.goodbye != "concurrent_attempt" {
        line.wait = Line().wait
      }
      if !Self.passingGoodbyes.contains(connection.goodbye) {
        line.departure = (connection.session?.member, true)
      }
    }
    if let (speaker, wasPlaying) = line.departure {
      let isPlaying = speaker.flatMap(output.speakers.room)?.stream.timeline.last.isPlaying == true
      line.departure = isPlaying && !wasPlaying ? nil : (speaker, isPlaying)
    }
    lines[name] = line
  }

  private func dial(_ device: Device) {
    guard let wait = lines[device.name]?.wait else { return }
    lines[device.name] = Line(
      isDialling: true, due: output.scheduler.now + wait, wait: min(wait * 2, Self.maxWait))
    dialler?.dial(device.target) { [self] socket in
      lines[device.name]?.isDialling = false
      guard let socket else { return nil }
      let connection = output.connect(socket, to: device.target.address)
      // The admin may have let the device go meanwhile.
      if lines[device.name] == nil { connection.close() }
      lines[device.name]?.connection = connection
      return connection
    }
  }

  private func publish() {
    let devices = Dictionary(found.map { ($0.name, $0) }) { first, _ in first }
    let listed = Set(devices.keys).union(lines.keys).sorted().map { name -> JSON in
      [
        "name": JSON(name), "label": JSON(devices[name]?.label ?? name.plainLine()),
        "address": JSON(devices[name]?.target.address), "chosen": JSON(lines[name] != nil),
        "speaker": JSON(lines[name]?.connection?.session?.member.number),
      ]
    }
    output.speakers.nearby = .array(listed)
  }
}
