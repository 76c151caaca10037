import CUV

/// The Swift closure behind a libuv handle.
@MainActor
final class LoopAction {
  private let action: @MainActor () -> Void

  init(_ action: @escaping @MainActor () -> Void) {
    self.action = action
  }

  nonisolated static func perform(_ handle: UnsafeRawPointer?) {
    guard let data = uv_handle_get_data(handle?.assumingMemoryBound(to: uv_handle_t.self)) else {
      return
    }
    let target = Unmanaged<LoopAction>.fromOpaque(data).takeUnretainedValue()
    MainActor.assumeIsolated { target.action() }
  }
}

/// Owns the memory of one libuv handle, which the caller initialises at once.
@MainActor
final class LoopHandle<Handle> {
  // Besides `uv_async_send`, which is made for it, nothing uses this off the main thread.
  nonisolated(unsafe) let pointer: UnsafeMutablePointer<Handle>
  private let action: LoopAction

  init(action: @escaping @MainActor () -> Void) {
    self.action = LoopAction(action)
    pointer = .allocate(capacity: 1)
    UnsafeMutableRawPointer(pointer).initializeMemory(
      as: UInt8.self, repeating: 0, count: MemoryLayout<Handle>.size)
    uv_handle_set_data(base, Unmanaged.passUnretained(self.action).toOpaque())
  }

  deinit {
    uv_close(base, releaseHandle)
  }

  nonisolated private var base: UnsafeMutablePointer<uv_handle_t> {
    UnsafeMutableRawPointer(pointer).assumingMemoryBound(to: uv_handle_t.self)
  }
}

private func releaseHandle(_ handle: UnsafeMutablePointer<uv_handle_t>?) {
  handle?.deallocate()
}
