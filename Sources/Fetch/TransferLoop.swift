import CCurl
import Core
import Posix

/// The one thread of all transfers, for the life of the process. It sleeps until a socket, a timer
/// or `post` wakes it.
///
/// Unchecked because only `post` may be called from elsewhere, and it touches just the mailbox and
/// libcurl's wake-up, which is safe on any thread.
final class TransferLoop: @unchecked Sendable {
  private let multi: UnsafeMutableRawPointer
  private let mailbox = Lock<[WorkerThread.Job]>([])
  private var running: [UnsafeMutableRawPointer: (CURLcode) -> Void] = [:]
  private var timers: [(due: TimeSpan, action: () -> Void)] = []

  /// On the monotonic clock.
  static var now: TimeSpan { TimeSpan(nanoseconds: Process.monotonicNanoseconds) }

  init() throws(Failure) {
    guard curl_global_init(Int(CURL_GLOBAL_SSL)) == CURLE_OK, let multi = curl_multi_init() else {
      throw Failure("libcurl cannot start")
    }
    self.multi = multi
    try WorkerThread().run { while true { self.turn() } }
  }

  /// Jobs run in order, and never inside one of libcurl's callbacks.
  func post(_ job: @escaping WorkerThread.Job) {
    mailbox.withLock { $0.append(job) }
    curl_multi_wakeup(multi)
  }

  func after(_ delay: TimeSpan, _ action: @escaping () -> Void) {
    timers.append((Self.now + delay, action))
  }

  /// `onEnd` is kept until it is called or the handle is removed, and must keep the handle alive.
  func add(_ handle: EasyHandle, onEnd: @escaping (CURLcode) -> Void) throws(Failure) {
    guard curl_multi_add_handle(multi, handle.raw) == CURLM_OK else {
      throw Failure("libcurl cannot start a transfer")
    }
    running[handle.raw] = onEnd
  }

  /// Never call it from inside one of libcurl's callbacks.
  func remove(_ handle: EasyHandle) {
    curl_multi_remove_handle(multi, handle.raw)
    running[handle.raw] = nil
  }

  private func turn() {
    let jobs = mailbox.withLock { exchange(&$0, with: []) }
    for job in jobs { job() }
    var count: Int32 = 0
    curl_multi_perform(multi, &count)
    while let message = curl_multi_info_read(multi, &count)?.pointee {
      guard message.msg == CURLMSG_DONE, let raw = message.easy_handle else { continue }
      curl_multi_remove_handle(multi, raw)
      running.removeValue(forKey: raw)?(message.data.result)
    }
    fireTimers()
    // libcurl shortens the wait when it has something to do sooner.
    curl_multi_poll(multi, nil, 0, millisecondsToNextTimer, nil)
  }

  private func fireTimers() {
    let now = Self.now
    let due = timers.filter { $0.due <= now }
    timers.removeAll { $0.due <= now }
    for timer in due { timer.action() }
  }

  private var millisecondsToNextTimer: Int32 {
    guard let next = timers.lazy.map(\.due).min() else { return .max }
    return Int32(clamping: max((next - Self.now).nanoseconds / 1_000_000 + 1, 0))
  }
}
