import Glibc

package final class Semaphore: Sendable {
  // POSIX semaphores may be used from any thread.
  nonisolated(unsafe) private let handle = UnsafeMutablePointer<sem_t>.allocate(capacity: 1)

  package init() { sem_init(handle, 0, 0) }

  deinit { handle.deallocate() }

  package func signal() { sem_post(handle) }

  package func wait() { while sem_wait(handle) != 0 {} }
}
