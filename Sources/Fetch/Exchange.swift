import Addresses
import CCurl
import Core
import Posix

/// One GET and its response, as libcurl's callbacks deliver it.
final class Exchange {
  /// In bytes, for all headers, interim responses and trailers together.
  private static let maxHeaderBytes = 256 * 1024

  let handle: EasyHandle
  /// Returning false from `onHead` or `onBody` ends the exchange, with no error.
  private let onHead: (ResponseHead) -> Bool
  private let onBody: (UnsafeRawBufferPointer) -> Bool
  private let host: String
  private var filter: SocketFilter
  private var head = ResponseHead()
  private var headerBytes = 0
  private var hasHead = false
  private var wasDeclined = false

  init(
    with address: HTTPURL, headers: [String], filter: SocketFilter,
    onHead: @escaping (ResponseHead) -> Bool, onBody: @escaping (UnsafeRawBufferPointer) -> Bool
  ) throws(Failure) {
    handle = try EasyHandle()
    host = address.host
    self.filter = filter
    self.onHead = onHead
    self.onBody = onBody
    try handle.prepare(url: address.text, headers: headers)
    try handle.set(CURLOPT_USERAGENT, text: "Tutti/0.1")
    // Without this option, ending a transfer waits for its name lookup and blocks all the others.
    try handle.set(CURLOPT_QUICK_EXIT, to: 1)
    try installCallbacks()
  }

  func error(endingWith code: CURLcode) -> FetchError? {
    if wasDeclined { return nil }
    if code == CURLE_OK { return hasHead ? nil : .cutShort(host: host) }
    if filter.refusedEveryAddress { return .forbidden(host: host) }
    if headerBytes > Self.maxHeaderBytes {
      return FetchError(kind: .tooLarge, reason: "\(host) sends too many headers")
    }
    let errno = Int32(clamping: tutti_curl_errno(handle.raw))
    return FetchError(code, host: host, explanation: handle.explanation, errno: errno)
  }

  private func installCallbacks() throws(Failure) {
    for option in [CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_OPENSOCKETDATA] {
      try handle.set(option, pointer: Unmanaged.passUnretained(self).toOpaque())
    }
    try handle.check(
      tutti_curl_set_header_reader(handle.raw) { start, _, count, reference in
        let line = UnsafeRawBufferPointer(start: start, count: count)
        return Exchange.at(reference)?.receive(header: line) == true ? count : -1
      })
    try handle.check(
      tutti_curl_set_writer(handle.raw) { start, _, count, reference in
        let piece = UnsafeRawBufferPointer(start: start, count: count)
        return Exchange.at(reference)?.receive(body: piece) == true ? count : -1
      })
    try handle.check(
      tutti_curl_set_socket_opener(handle.raw) { reference, _, peer in
        peer.flatMap { Exchange.at(reference)?.filter.open(to: $0) } ?? -1
      })
  }

  private static func at(_ reference: UnsafeMutableRawPointer?) -> Exchange? {
    reference.map { Unmanaged<Exchange>.fromOpaque($0).takeUnretainedValue() }
  }

  private func receive(header line: UnsafeRawBufferPointer) -> Bool {
    headerBytes += line.count
    guard headerBytes <= Self.maxHeaderBytes else { return false }
    guard !hasHead else { return true }
    guard line.first == UInt8(ascii: "\r") || line.first == UInt8(ascii: "\n") else {
      head.add(line: line)
      return true
    }
    head.status = tutti_curl_status(handle.raw)
    guard head.status >= 200 else {
      head = ResponseHead()
      return true
    }
    hasHead = true
    wasDeclined = !onHead(head)
    return !wasDeclined
  }

  private func receive(body piece: UnsafeRawBufferPointer) -> Bool {
    guard hasHead, !wasDeclined else { return false }
    wasDeclined = !piece.isEmpty && !onBody(piece)
    return !wasDeclined
  }
}
