package import Core

/// A message from a Snapcast client.
package enum SnapcastRequest: Equatable, Sendable {
  /// `identity` is the same each time that one speaker connects. A small speaker is a
  /// microcontroller, which has memory for little audio.
  case hello(id: UInt16, identity: String, name: String, isSmall: Bool = false)
  /// `sent` is on the speaker's clock.
  case time(id: UInt16, sent: TimeSpan)
  /// The volume set on the speaker itself, from 0 to 1.
  case volume(Double)
}

/// The message types in a Snapcast header.
enum SnapcastKind: UInt16 {
  case codecHeader = 1
  case chunk = 2
  case settings = 3
  case time = 4
  case hello = 5
  case clientInfo = 7
}

/// Splits a Snapcast client's byte stream into requests. After a refusal the stream cannot be read
/// further.
package struct SnapcastReader {
  private static let headerBytes = 26

  private let limits: Limits
  private var unread: [UInt8] = []

  package init(limits: Limits) {
    self.limits = limits
  }

  package mutating func read(_ bytes: some Sequence<UInt8>) throws(Refusal) -> [SnapcastRequest] {
    unread += bytes
    var rest = unread[...]
    var requests: [SnapcastRequest] = []
    while true {
      var header = rest.prefix(Self.headerBytes)
      // The two skipped fields are the id referred to and the time received.
      guard let type = header.takeLittleEndian(UInt16.self),
        let id = header.takeLittleEndian(UInt16.self),
        header.takeLittleEndian(UInt16.self) != nil,
        let seconds = header.takeLittleEndian(Int32.self),
        let microseconds = header.takeLittleEndian(Int32.self),
        header.takeLittleEndian(UInt64.self) != nil,
        let size = header.takeLittleEndian(UInt32.self).map(Int.init)
      else { break }
      guard size <= limits.messageBytes else {
        throw Refusal(.tooLarge, "A message may hold up to \(limits.messageBytes) bytes.")
      }
      guard rest.count >= Self.headerBytes + size else { break }
      let body = rest.dropFirst(Self.headerBytes).prefix(size)
      rest.removeFirst(Self.headerBytes + size)
      switch SnapcastKind(rawValue: type) {
      case .hello: requests.append(try hello(id: id, fields(in: body)))
      case .time:
        requests.append(
          .time(id: id, sent: .seconds(Int(seconds)) + .microseconds(Int(microseconds))))
      case .clientInfo:
        let info = try fields(in: body)
        let percent = try info.bool("muted") == true ? 0 : info.required("volume", info.count)
        requests.append(.volume(Double(min(percent, 100)) / 100))
      default: throw Refusal(.unknownType, "A speaker sends no message of type \(type).")
      }
    }
    unread = Array(rest)
    return requests
  }

  private func hello(id: UInt16, _ fields: Fields) throws(Refusal) -> SnapcastRequest {
    let identity = try fields.required(fields.string("ID") == nil ? "MAC" : "ID", fields.string)
    let instance = try fields.count("Instance") ?? 1
    let host = try fields.string("HostName")?.plainLine(limit: String.maxNameLength) ?? ""
    let name = (host.isEmpty ? "Speaker" : host) + (instance > 1 ? " \(instance)" : "")
    let system = try ["OS", "ClientName"].map(fields.string)
    return .hello(
      id: id, identity: "\(identity)#\(instance)", name: name,
      isSmall: system[0] == "esp32" || system[1] == "libsnapcast")
  }

  private func fields(in body: ArraySlice<UInt8>) throws(Refusal) -> Fields {
    var body = body
    guard body.takeLittleEndian(UInt32.self).map(Int.init) == body.count else {
      throw Refusal(.invalidJSON, "The JSON's length does not match its message's.")
    }
    return try Fields(parsing: Array(body), limits: limits)
  }
}
