import Core
import Crypto
import Posix
import Store
import Transport

/// The ports that the server listens on, and the certificate that it shows there.
@MainActor
struct Entrances {
  let plain: TCPListener?
  let secure: (listener: TCPListener, identity: TLSIdentity)?
  let speakers: TCPListener?
  let addresses: ServerAddresses
  private let readCredentials: @Sendable () throws(Failure) -> Credentials

  init(_ configuration: Configuration, data: DataFolder) throws(Failure) {
    func listen(on port: Port?) throws(Failure) -> TCPListener? {
      try port?.listen(on: configuration.host)
    }
    plain = try listen(on: configuration.webPorts.plain)
    let secureListener = try listen(on: configuration.webPorts.secure)
    speakers = try listen(on: configuration.speakerPort)
    addresses = ServerAddresses(
      plainPort: plain?.port, securePort: secureListener?.port, hostName: configuration.host,
      boundAddress: (plain ?? secureListener)?.address ?? "", interfaces: InterfaceAddress.all(),
      publicURL: configuration.publicURL)
    readCredentials = { [addresses] () throws(Failure) in
      if let given = configuration.certificate { return try Credentials(given) }
      var present = addresses
      present.interfaces = InterfaceAddress.all()
      let (hosts, name) = (present.hosts, Process.hostName)
      let own = [name, name + ".local", "localhost", "127.0.0.1", "::1"]
      // A machine's IPv6 addresses change from day to day.
      return try SelfSigning.credentials(
        keptIn: data.selfSigned, for: hosts + own.filter { !hosts.contains($0) },
        needed: hosts.filter { $0 == hosts.first || !$0.contains(":") })
    }
    secure = try secureListener.map { [readCredentials] listener throws(Failure) in
      (listener, TLSIdentity(try readCredentials()))
    }
  }

  /// What to call when the certificate may have been renewed. A bad one leaves the old in use.
  func certificateReloader(log: Log) throws(Failure) -> () -> Void {
    guard let identity = secure?.identity else { return {} }
    let worker = try Worker()
    return { [readCredentials] in
      worker.run {
        do throws(Failure) {
          let credentials = try readCredentials()
          identity.replace(with: credentials)
          let life = credentials.daysLeft.map { "has \($0) days left" } ?? "has expired"
          log.write(.info, "certificate_loaded", "Loaded the certificate, which \(life).")
        } catch {
          log.write(.error, "certificate_failed", "Kept the old certificate: \(error.reason).")
        }
      }
    }
  }
}
