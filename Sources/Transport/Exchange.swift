/// The way back to whoever sent a request: their own connection, or a relay.
@MainActor
package protocol Responder: AnyObject {
  var hasPeerClosed: Bool { get }
  func respond(_ response: HTTPResponse, withBody: Bool)
  func respondEndlessly(_ head: HTTPResponse) -> any EndlessBody
  func setReading(_ isReading: Bool)
}

/// One request, which may be answered now or on a later turn of the loop.
@MainActor
package final class Exchange {
  package var request: HTTPRequest
  /// Nil once this has been answered, or the client has gone.
  package weak var connection: (any Responder)?

  package init(request: HTTPRequest, connection: any Responder) {
    self.request = request
    self.connection = connection
  }

  package var isOpen: Bool { connection != nil }

  /// Whether the client is still there for an answer. This costs a system call.
  package var isAwaited: Bool { connection?.hasPeerClosed == false }

  /// Only the first call counts. What is left of a body is read and thrown away.
  package func respond(_ response: HTTPResponse) {
    connection.take()?.respond(response, withBody: request.method != "HEAD")
  }

  /// Answers with the status and headers of `head`, and returns the endless body to write. Nil if
  /// the client has gone, or has asked only for the head.
  package func respondEndlessly(_ head: HTTPResponse) -> (any EndlessBody)? {
    var head = head
    head.isEndless = true
    guard request.method != "HEAD" else {
      respond(head)
      return nil
    }
    return connection.take()?.respondEndlessly(head)
  }

  /// Holds a streamed body back while its sink is behind.
  package func setReading(_ isReading: Bool) { connection?.setReading(isReading) }
}

/// Takes a body as it arrives, and answers its exchange.
@MainActor
package protocol BodySink: AnyObject {
  func bodyArrived(_ bytes: UnsafeRawBufferPointer)
  func bodyEnded()
  /// The client went away, or stalled, before the end.
  func bodyWasCut()
}

package enum BodyPlan {
  /// Into the request, which then comes to `answer`.
  case collect
  case stream(any BodySink)
  case refuse(HTTPResponse)
}
