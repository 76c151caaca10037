import Core
import Crypto
import Discovery
import Outputs
import Posix
import Runtime
import Store
import Transport

/// The ports that the server listens on, and the certificate that it shows there.
@MainActor
struct OpenPorts {
  let plain: TCPListener?
  let secure: (listener: TCPListener, identity: TLSIdentity)?
  let snapcast: TCPListener?
  let sendspin: TCPListener?
  let mpd: TCPListener?
  let source: TCPListener?
  let addresses: ServerAddresses
  private let readCredentials: @Sendable () throws(Failure) -> Credentials

  /// `selfSigned` is where a certificate of its own is kept. A relay has no such place.
  init(_ configuration: Configuration, selfSigned: Certificate?) throws(Failure) {
    func listen(on port: Port?) throws(Failure) -> TCPListener? {
      try port?.listen(on: configuration.host)
    }
    plain = try listen(on: configuration.webPorts.plain)
    let secureListener = try listen(on: configuration.webPorts.secure)
    snapcast = try listen(on: configuration.snapcastListeningPort)
    sendspin = try listen(on: configuration.sendspinListeningPort)
    mpd = try listen(on: configuration.mpdListeningPort)
    source = try listen(on: configuration.sourceListeningPort)
    addresses = ServerAddresses(
      plainPort: plain?.port, securePort: secureListener?.port, hostName: configuration.host,
      boundAddress: (plain ?? secureListener)?.address ?? "", interfaces: InterfaceAddress.all(),
      publicURL: configuration.publicURL, isSelfSigned: configuration.signsOwnCertificate)
    readCredentials = { [addresses] () throws(Failure) in
      if let given = configuration.certificate { return try Credentials(given) }
      guard let selfSigned else { throw Failure("https needs --tls-cert and --tls-key") }
      var present = addresses
      present.interfaces = InterfaceAddress.all()
      let own = [Process.hostName, Process.hostName + ".local", "localhost", "127.0.0.1", "::1"]
      return try SelfSigning.credentials(
        keptIn: selfSigned, for: Set(present.lastingHosts + present.hosts + own).sorted(),
        needed: present.lastingHosts)
    }
    secure = try secureListener.map { [readCredentials] listener throws(Failure) in
      (listener, TLSIdentity(try readCredentials()))
    }
  }

  /// `capacity` is how many connections are served at once.
  func serve(
    _ configuration: Configuration, capacity: Int, router: any WebServerDelegate,
    raw: any RawProtocol
  ) throws(Failure) -> WebServer {
    let limits = configuration.limits
    let admission = Admission(
      capacity: capacity, perAddress: limits.connectionsPerAddress, proxies: configuration.proxies)
    return try WebServer(
      plain: plain, secure: secure, limits: limits, admission: admission, delegate: router,
      raw: (raw, source))
  }

  /// SIGHUP reloads the certificate. A terminal that closes sends the same signal, which then means `stop`.
  func handleHangUps(scheduler: any Scheduler, log: any Log, stop: @escaping @MainActor () -> Void)
    throws(Failure)
  {
    let reloadCertificate = try certificateReloader(scheduler: scheduler, log: log)
    let hadTerminal = Process.printsToTerminal
    EventLoop.onHangUp {
      if hadTerminal, !Process.printsToTerminal { stop() } else { reloadCertificate() }
    }
  }

  /// Tells the local network of the page and of the speakers' ports, unless only this machine can
  /// reach them.
  func announce(log: any Log) {
    guard !addresses.isLoopbackOnly else { return }
    let page = plain.map { ("_http._tcp", $0) } ?? ("_https._tcp", secure?.listener)
    let ports = [page, ("_snapcast._tcp", snapcast), ("_mpd._tcp", mpd)]
    var services = ports.compactMap { type, listener in
      listener.map { Announcement.Service(type, port: $0.port) }
    }
    if let port = sendspin?.port {
      services.append(
        .init("_sendspin-server._tcp", port: port, text: "path=\(SendspinRouter.path)"))
    }
    let bound = addresses.boundAddress
    do {
      try Announcement(services, boundTo: bound, interface: interface).start(log: log) {
        [addresses] in addresses.origin($0) + "/"
      }
    } catch {
      log.write(.warning, "not_announced", "The server cannot be announced: \(error.reason).")
    }
  }

  /// Tells `dialler` of the Sendspin devices that announce themselves on the server's networks.
  func findSpeakers(for dialler: SendspinDialler, scheduler: any Scheduler, log: any Log) {
    guard !addresses.isLoopbackOnly else { return }
    let failure = Failure.catching { () throws(Failure) in
      try ServiceBrowser.start(type: "_sendspin._tcp", interface: interface) { services in
        let devices = services.compactMap { service in
          let path = service.text["path"] ?? SendspinRouter.path
          return DialTarget(address: service.address, port: service.port, path: path).map {
            SendspinDialler.Device(name: service.name, label: service.text["name"], target: $0)
          }
        }
        scheduler.post { dialler.found = devices }
      }
    }
    guard let failure else { return }
    log.write(.warning, "not_announced", "Speakers cannot be looked for: \(failure.reason).")
  }

  /// The one interface that the ports are bound to, if they are.
  private var interface: String? {
    addresses.interfaces.first { $0.address == addresses.boundAddress }?.interface
  }

  /// What to call when the certificate may have been renewed. A bad renewal leaves the old in use.
  private func certificateReloader(scheduler: any Scheduler, log: any Log) throws(Failure) -> () ->
    Void
  {
    guard let identity = secure?.identity else { return {} }
    if identity.credentials.daysLeft == nil {
      log.write(
        .error, "certificate_failed", "The certificate has expired. Renew it, and send SIGHUP.")
    }
    let worker = try scheduler.makeWorker()
    return { [readCredentials] in
      worker.run {
        do throws(Failure) {
          let credentials = try readCredentials()
          guard credentials.hasBegun, let days = credentials.daysLeft else {
            throw Failure("the one in \(credentials.files.chain.text.quoted) is not valid now")
          }
          identity.replace(with: credentials)
          log.write(
            .info, "certificate_loaded", "Loaded the certificate, which has \(days.of("day")) left."
          )
        } catch {
          log.write(.error, "certificate_failed", "Kept the old certificate: \(error.reason).")
        }
      }
    }
  }
}
