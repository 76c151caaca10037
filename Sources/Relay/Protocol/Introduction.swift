import Core
import Wire

/// What a relay and a server say of themselves before they link. It is JSON, and must stay as it is,
/// so that any two versions can tell that they differ.
package struct Introduction: Equatable {
  /// Raise this with any change to the other messages in this folder.
  package static let currentProtocol = 1

  package let name: String
  /// Random, and new at each start.
  let run: String
  /// Tutti's own, for messages.
  let version: String
  let protocolNumber: Int

  package init(name: String, run: String, version: String, protocolNumber: Int = currentProtocol) {
    self.name = name
    self.run = run
    self.version = version
    self.protocolNumber = protocolNumber
  }

  init?(_ bytes: [UInt8]) {
    guard let json = try? JSON(parsing: bytes, depthLimit: 4),
      case .string(let name)? = json["name"], Subjects.isName(name),
      case .string(let run)? = json["run"], Subjects.isName(run),
      case .string(let version)? = json["version"],
      case .number(let number)? = json["protocol"], let protocolNumber = Int(exactly: number)
    else { return nil }
    self.init(
      name: name, run: run, version: version.plainLine(limit: 40), protocolNumber: protocolNumber)
  }

  var bytes: [UInt8] {
    let json: JSON = [
      "name": JSON(name), "run": JSON(run), "version": JSON(version),
      "protocol": JSON(protocolNumber),
    ]
    return json.bytes
  }

  /// Why this relay cannot work with that server, if it cannot.
  func incompatibility(withServer server: Introduction) -> String? {
    guard protocolNumber != server.protocolNumber else { return nil }
    return "The relay \(name.quoted) is refused: it is \(release), and the server "
      + "\(server.name.quoted) is \(server.release). Install the same version on both."
  }

  private var release: String { "Tutti \(version) with relay protocol \(protocolNumber)" }
}
