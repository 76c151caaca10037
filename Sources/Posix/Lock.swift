import Glibc

/// A value that one thread at a time may use. The standard `Mutex` is handed over inside the kernel,
/// where the thread sanitizer cannot follow it.
package final class Lock<Value>: @unchecked Sendable {
  private let mutex = UnsafeMutablePointer<pthread_mutex_t>.allocate(capacity: 1)
  /// Touched only while `mutex` is held.
  private var value: Value

  package init(_ value: sending Value) {
    self.value = value
    pthread_mutex_init(mutex, nil)
  }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
  }

  package func withLock<Result, Thrown>(_ body: (inout Value) throws(Thrown) -> Result)
    throws(Thrown) -> Result
  {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&value)
  }

  /// Does nothing if another thread holds the lock.
  package func withLockIfAvailable(_ body: (inout Value) -> Void) {
    guard pthread_mutex_trylock(mutex) == 0 else { return }
    body(&value)
    pthread_mutex_unlock(mutex)
  }
}
