import CWebSockets
import Posix

/// The one way from other threads back to the loop. It lasts as long as the process.
package final class Mailbox: Sendable {
  package typealias Letter = @MainActor @Sendable () -> Void

  private let letters = Lock<[Letter]>([])
  private let bell: LoopHandle<uv_async_t>

  @MainActor package init() {
    bell = LoopHandle { [letters] in
      for letter in letters.withLock({ exchange(&$0, with: []) }) { letter() }
    }
    uv_async_init(EventLoop.handle, bell.pointer) { LoopAction.perform($0) }
    _ = Unmanaged.passRetained(bell)
  }

  package func post(_ letter: @escaping Letter) {
    letters.withLock { $0.append(letter) }
    uv_async_send(bell.pointer)
  }
}
