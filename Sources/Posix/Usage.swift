import Glibc

/// This process's use of processor time and memory.
package enum Usage {
  package static var processorSeconds: Double {
    var time = timespec()
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }

  package static var residentBytes: Int { bytes(inField: 1) }

  /// The memory that counts against `RLIMIT_DATA`, whether it has been touched or not.
  static var reservedBytes: Int { bytes(inField: 5) }

  /// glibc keeps freed memory for as long as anything above it on the heap is in use.
  package static func returnFreeMemory() {
    typealias Trim = @convention(c) (Int) -> Int32
    // Swift's Glibc module leaves out malloc.h.
    if let trim = dlsym(nil, "malloc_trim") { _ = unsafeBitCast(trim, to: Trim.self)(0) }
  }

  /// A field of `/proc/self/statm` in bytes, or 0 if it cannot be read.
  private static func bytes(inField index: Int) -> Int {
    let fields = (try? File(Path("/proc/self/statm")).read(256))?.split(separator: 32) ?? []
    let pages = fields.dropFirst(index).first.flatMap { Int(String(decoding: $0, as: UTF8.self)) }
    return (pages ?? 0) * sysconf(Int32(_SC_PAGESIZE))
  }
}
