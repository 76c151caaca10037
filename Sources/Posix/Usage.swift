import Glibc

/// What this process takes of the machine.
package enum Usage {
  package static var processorSeconds: Double {
    var time = timespec()
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time)
    return Double(time.tv_sec) + Double(time.tv_nsec) / 1e9
  }

  /// 0 if it cannot be read.
  package static var residentBytes: Int {
    let fields = (try? File(Path("/proc/self/statm")).read(256))?.split(separator: 32) ?? []
    let pages = fields.dropFirst().first.flatMap { Int(String(decoding: $0, as: UTF8.self)) }
    return (pages ?? 0) * sysconf(Int32(_SC_PAGESIZE))
  }

  /// glibc keeps freed memory for as long as anything above it on the heap is in use.
  package static func returnFreeMemory() {
    typealias Trim = @convention(c) (Int) -> Int32
    // Swift's Glibc module leaves out malloc.h.
    if let trim = dlsym(nil, "malloc_trim") { _ = unsafeBitCast(trim, to: Trim.self)(0) }
  }
}
