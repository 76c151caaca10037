import Core
import Transport
import Wire

/// What the terminal shows at start-up: the ways into the first room, and what to try if they fail.
struct Banner {
  let addresses: ServerAddresses
  /// Colours make the QR code the same on a light terminal as on a dark one.
  let hasColours: Bool

  func text(
    room: RoomID, listenKey: String, djKey: String, adminToken: String,
    code: (text: String, lasts: TimeSpan)
  )
    -> String
  {
    let base = addresses.base
    func link(_ key: String) -> String { ServerAddresses.link(under: base, room: room, key: key) }
    let picture = QRCode(link(listenKey))?.lines.map {
      hasColours ? "  \u{1B}[97;40m\($0)\u{1B}[0m" : "  \($0)"
    }
    let links = [
      "Tutti is playing. Open a link on every device:", "",
      "  Listener  \(link(listenKey))", "  DJ        \(link(djKey))",
      "  Admin     \(link(adminToken))", "",
    ]
    let others = [
      "",
      "Guests can also scan this, or for \(Int(code.lasts.seconds / 60)) minutes open \(base) and enter \(code.text).",
      "",
    ]
    return
      (links + hints + secureHint + others + (picture ?? []) + ["", "Press Ctrl-C to stop.", ""])
      .joined(
        separator: "\n")
  }

  /// For output that is kept in a log.
  var textWithoutKeys: String {
    let places = [addresses.origins[0], addresses.secondOrigin, addresses.publicURL?.url]
    let list = places.compactMap { $0.map { $0 + "/" } }.joined(separator: " and ")
    return "Tutti is serving at \(list). Run \"tutti rooms\" for the links."
  }

  private var secureHint: [String] {
    addresses.secondOrigin.map { ["To use a phone's microphone, swap a link's start for \($0)"] }
      ?? []
  }

  private var hints: [String] {
    guard addresses.publicURL == nil else { return ["Listening at \(addresses.origins[0])"] }
    let others = addresses.origins.dropFirst()
    let also = others.isEmpty ? [] : ["Also at: " + others.joined(separator: "  ")]
    if addresses.isLoopbackOnly {
      return also + ["Only this machine can open these links. Leave out --host to let others in."]
    }
    if addresses.isOffline {
      return also + [
        "This machine is not on a network, so no other device can open these links yet."
      ]
    }
    let alternative = others.isEmpty ? "" : ", or try another address above"
    return also + [
      "If a link does not open, check that the device is on the same network (not a guest",
      "Wi-Fi) and that no firewall blocks TCP port \(addresses.port)\(alternative).",
    ]
  }
}
