import CWebSockets
import Core
import Posix

/// A `WebSocketClient`'s messages, as libwebsockets' callbacks read and write them.
final class ClientTraffic {
  /// For other reasons, the callback's user pointer may be something else.
  fileprivate static let reasons = [
    LWS_CALLBACK_CLIENT_ESTABLISHED, LWS_CALLBACK_CLIENT_WRITEABLE, LWS_CALLBACK_CLIENT_RECEIVE,
    LWS_CALLBACK_CLIENT_CONNECTION_ERROR, LWS_CALLBACK_CLIENT_CLOSED, LWS_CALLBACK_WSI_DESTROY,
  ]

  var received: [[UInt8]] = []
  private(set) var ending: Failure?
  private let messageLimit: Int
  /// Nil unless the socket is open.
  private var connection: OpaquePointer?
  private var incoming: [UInt8] = []
  private var unsent: [[UInt8]] = []

  init(messageLimit: Int) {
    self.messageLimit = messageLimit
  }

  func send(_ text: [UInt8]) {
    unsent.append(text)
    askToWrite()
  }

  /// Returns whether the connection should stay open.
  fileprivate func handle(
    _ reason: lws_callback_reasons, on handle: OpaquePointer, input: UnsafeRawBufferPointer
  ) -> Bool {
    switch reason {
    case LWS_CALLBACK_CLIENT_ESTABLISHED:
      connection = handle
      askToWrite()
    case LWS_CALLBACK_CLIENT_WRITEABLE: writeNext(on: handle)
    case LWS_CALLBACK_CLIENT_RECEIVE: take(input, on: handle)
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
      end("the socket did not open (\(String(decoding: input, as: UTF8.self)))")
      return true
    default:
      end("the connection closed")
      return true
    }
    return ending == nil
  }

  private func askToWrite() {
    if let connection, !unsent.isEmpty { lws_callback_on_writable(connection) }
  }

  private func writeNext(on handle: OpaquePointer) {
    guard !unsent.isEmpty else { return }
    let text = unsent.removeFirst()
    // libwebsockets puts the frame's header in front of the payload.
    var frame = repeatElement(0, count: tutti_lws_pre) + text
    let written = frame.withUnsafeMutableBufferPointer {
      lws_write(handle, $0.baseAddress?.advanced(by: tutti_lws_pre), text.count, LWS_WRITE_TEXT)
    }
    if written < 0 { end("the connection broke") }
    askToWrite()
  }

  private func take(_ bytes: UnsafeRawBufferPointer, on handle: OpaquePointer) {
    guard lws_frame_is_binary(handle) == 0 else { return }
    guard incoming.count + bytes.count <= messageLimit else {
      return end("a message is over \(messageLimit) bytes")
    }
    incoming += bytes
    if lws_is_final_fragment(handle) != 0 { received.append(exchange(&incoming, with: [])) }
  }

  private func end(_ reason: String) {
    connection = nil
    ending = ending ?? Failure(reason.plainLine())
  }
}

/// Where libwebsockets reports what happens to an outgoing connection.
func dispatchClientCallback(
  _ handle: OpaquePointer?, _ reason: lws_callback_reasons, _ user: UnsafeMutableRawPointer?,
  _ input: UnsafeMutableRawPointer?, _ count: Int
) -> Int32 {
  guard let handle, let user, ClientTraffic.reasons.contains(reason) else { return 0 }
  let traffic = Unmanaged<ClientTraffic>.fromOpaque(user).takeUnretainedValue()
  let bytes = UnsafeRawBufferPointer(start: input, count: input == nil ? 0 : count)
  return traffic.handle(reason, on: handle, input: bytes) ? 0 : -1
}
