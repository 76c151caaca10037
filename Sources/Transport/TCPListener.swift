import CWebSockets
import Core
import Glibc
package import Posix
import Runtime

/// A listening socket. libwebsockets' own would not say why a bind failed, and spins when the
/// process runs out of descriptors.
@MainActor
package final class TCPListener {
  /// Accepts in one turn of the loop, so that a crowd arriving does not delay those present.
  private static let acceptsPerTurn = 32
  /// With more than this unsent in the kernel, stale audio would delay seeks and clock replies.
  private static let unsentBytes: Int32 = 16 * 1024

  package let port: Int
  /// The address bound, in numbers.
  package let address: String
  private let descriptor: Int32
  private var accept: (_ descriptor: Int32, _ peer: String) -> Void = { descriptor, _ in
    close(descriptor)
  }
  private lazy var watcher = DescriptorWatcher(descriptor) { [unowned self] in acceptWaiting() }
  private lazy var retry = LoopTimer { [unowned self] in watcher.start() }

  /// With no host, listens on every address. Port 0 takes a free one.
  package init(host: String?, port: Int) throws(Failure) {
    do {
      descriptor = try Self.bind(host: host ?? "::", port: port)
    } catch let failure where host == nil && [EAFNOSUPPORT, EADDRNOTAVAIL].contains(failure.code) {
      descriptor = try Self.bind(host: "0.0.0.0", port: port)
    }
    (self.port, address) = SocketAddress.withStorage { [descriptor] address, length in
      getsockname(descriptor, address, &length)
      // The port lies at the same place in both families.
      let port = address.withMemoryRebound(to: sockaddr_in.self, capacity: 1) {
        $0.pointee.sin_port
      }
      return (Int(UInt16(bigEndian: port)), SocketAddress.text(of: address) ?? "")
    }
  }

  /// `accept` takes over each new descriptor.
  func start(accept: @escaping (_ descriptor: Int32, _ peer: String) -> Void) {
    self.accept = accept
    watcher.start()
  }

  func stop() {
    watcher.stop()
    retry.cancel()
  }

  private func acceptWaiting() {
    for _ in 0..<Self.acceptsPerTurn {
      let (client, peer) = SocketAddress.withStorage { address, length in
        let client = Glibc.accept(descriptor, address, &length)
        return (client, client < 0 ? nil : SocketAddress.text(of: address))
      }
      guard client >= 0 else {
        if errno == EMFILE || errno == ENFILE {
          stop()
          retry.fire(after: .milliseconds(100))
        }
        return
      }
      _ = fcntl(client, F_SETFD, FD_CLOEXEC)
      Self.set(TCP_NODELAY, level: Int32(IPPROTO_TCP), to: 1, on: client)
      Self.set(TCP_NOTSENT_LOWAT, level: Int32(IPPROTO_TCP), to: Self.unsentBytes, on: client)
      Self.set(SO_TIMESTAMPNS, level: SOL_SOCKET, to: 1, on: client)
      accept(client, peer ?? "")
    }
  }

  private static func bind(host: String, port: Int) throws(Failure) -> Int32 {
    var hints = addrinfo()
    hints.ai_socktype = Int32(SOCK_STREAM.rawValue)
    var found: UnsafeMutablePointer<addrinfo>?
    guard getaddrinfo(host, String(port), &hints, &found) == 0, let found else {
      throw Failure("there is no such address")
    }
    defer { freeaddrinfo(found) }
    let candidates = sequence(first: found.pointee) { $0.ai_next?.pointee }
    let chosen = candidates.first { $0.ai_family == AF_INET } ?? found.pointee
    let flags = Int32(SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    let descriptor = socket(chosen.ai_family, chosen.ai_socktype | flags, 0)
    guard descriptor >= 0 else { throw .last }
    set(SO_REUSEADDR, level: SOL_SOCKET, to: 1, on: descriptor)
    if chosen.ai_family == AF_INET6 {
      set(IPV6_V6ONLY, level: Int32(IPPROTO_IPV6), to: 0, on: descriptor)
    }
    guard Glibc.bind(descriptor, chosen.ai_addr, chosen.ai_addrlen) == 0,
      listen(descriptor, SOMAXCONN) == 0
    else {
      let failure = Failure.last
      close(descriptor)
      throw failure
    }
    return descriptor
  }

  static func set(_ option: Int32, level: Int32, to value: Int32, on descriptor: Int32) {
    var value = value
    setsockopt(descriptor, level, option, &value, socklen_t(MemoryLayout<Int32>.size))
  }
}
