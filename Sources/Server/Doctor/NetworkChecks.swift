import Core
import Crypto
import Discovery
import Posix
import Store
import Transport

/// Ports, the certificate, the proxy, discovery, and room for connections.
@MainActor
struct NetworkChecks {
  private static let minDaysLeft = 14
  private static let renewalAdvice = "Renew it, and send the server SIGHUP."

  let configuration: Configuration
  let data: DataFolder

  var all: [() -> [Diagnosis]] { [ports, certificate, proxy, discovery, openFiles] }

  private func ports() -> [Diagnosis] {
    let ports = [
      configuration.webPorts.plain, configuration.webPorts.secure,
      configuration.snapcastListeningPort, configuration.sourceListeningPort,
      configuration.sendspinListeningPort, configuration.mpdListeningPort,
    ]
    return ports.compactMap(\.self).map { port in
      let isRepeated = ports.count { $0?.number == port.number } > 1
      do throws(Failure) {
        _ = try port.listen(on: configuration.host)
        return .ok("port \(port.number) is free")
      } catch  where error.isAddressInUse && data.isInUse && !isRepeated {
        return .ok("port \(port.number) is in use, as it should be while the server runs")
      } catch  where error.isAddressInUse {
        return .problem(
          error.reason,
          fix: "Change \(port.flag), or stop what this shows: ss -ltnp sport = \(port.number)")
      } catch  where error.isForbidden {
        return .problem(error.reason, fix: "Choose a port above 1023, or use a proxy.")
      } catch {
        return .problem(
          error.reason, fix: "Give --host an address of this machine, or leave it out.")
      }
    }
  }

  private func certificate() -> [Diagnosis] {
    guard let files = configuration.certificate else {
      return configuration.signsOwnCertificate ? [.ok("the server makes its own certificate")] : []
    }
    let name = "the certificate \(files.chain.text.quoted)"
    let credentials: Credentials
    do {
      credentials = try Credentials(files)
    } catch {
      return [
        .problem(
          error.reason,
          fix:
            "Give --tls-cert the PEM chain and --tls-key its key, both readable by the server's user."
        )
      ]
    }
    guard credentials.hasBegun else {
      return [.problem("\(name) is not valid yet", fix: "Check this machine's clock.")]
    }
    guard let days = credentials.daysLeft else {
      return [.problem("\(name) has expired", fix: Self.renewalAdvice)]
    }
    // Behind a proxy, guests see the proxy's certificate.
    if let host = configuration.publicURL?.host, configuration.proxies.ranges.isEmpty,
      !credentials.covers(host)
    {
      return [
        .problem("\(name) is not for \(host)", fix: "Get one that is, or correct --public-url.")
      ]
    }
    let finding = "\(name) has \(days.of("day")) left"
    return [days < Self.minDaysLeft ? .warning(finding, fix: Self.renewalAdvice) : .ok(finding)]
  }

  private func proxy() -> [Diagnosis] {
    guard let url = configuration.publicURL else { return [] }
    let isProxied = !url.path.isEmpty || (url.isSecure && configuration.webPorts.secure == nil)
    if isProxied, configuration.proxies.ranges.isEmpty {
      return [
        .warning(
          "\(url.url)/ needs a proxy, but none is trusted, so all guests share one address's limits",
          fix: "Give the proxy's address with --trusted-proxy.")
      ]
    }
    return [.ok("links start with \(url.url)/")]
  }

  private func discovery() -> [Diagnosis] {
    let host = configuration.host ?? ""
    guard !configuration.skipsDiscovery, host != "localhost", !ServerAddresses.isLoopback(host)
    else {
      return []
    }
    do {
      return [
        .ok("Avahi announces the server as \(try AvahiConnection().hostName ?? "this machine")")
      ]
    } catch {
      return [
        .warning(
          "Avahi does not answer (\(error.reason)), so there is no .local name and speakers need an address",
          fix: "Install and start avahi-daemon, or give --no-discovery.")
      ]
    }
  }

  private func openFiles() -> [Diagnosis] {
    let capacity = Descriptors.claim(for: configuration.limits)
    let wanted = configuration.limits.listenersPerRoom
    let finding =
      "the limit of \(Process.openFileLimit) open files allows \(capacity.of("connection"))"
    guard capacity < wanted else { return [.ok(finding)] }
    return [.warning(finding + ", and --max-listeners is \(wanted)", fix: Descriptors.advice)]
  }
}
