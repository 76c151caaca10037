import Glibc

package enum Process {
  /// Without the program's name. As paths, because a folder's name need not be UTF-8.
  package static var arguments: [Path] {
    (1..<max(Int(CommandLine.argc), 1)).compactMap { CommandLine.unsafeArgv[$0] }.map {
      Path(cString: $0)
    }
  }

  package static var executable: Path? { try? Folder.resolve(Path("/proc/self/exe")) }

  package static var processorCount: Int { max(sysconf(Int32(_SC_NPROCESSORS_ONLN)), 1) }

  package static var monotonicNanoseconds: Int64 {
    var time = timespec()
    clock_gettime(CLOCK_MONOTONIC, &time)
    return Int64(time.tv_sec) * 1_000_000_000 + Int64(time.tv_nsec)
  }

  /// For records only: playback never reads the wall clock.
  package static var secondsSince1970: Int { time(nil) }

  /// The start of 2026. A machine with no clock battery has an earlier date until it has been set.
  package static let earliestCredibleDate = 1_767_225_600

  /// Makes a write past the file size limit fail like one to a full disk, not end the process.
  package static func surviveFileSizeLimit() { signal(SIGXFSZ, SIG_IGN) }

  /// Nil if unset or empty.
  package static func variable(_ name: String) -> Path? {
    getenv(name).map { Path(cString: $0) }.flatMap { $0.bytes.isEmpty ? nil : $0 }
  }

  package static var variableNames: [String] {
    sequence(first: environ) { $0 + 1 }.lazy.map(\.pointee).prefix { $0 != nil }.compactMap {
      entry in
      entry.map { String(String(cString: $0).prefix { $0 != "=" }) }
    }
  }

  /// Safe only before any thread has been started.
  package static func setVariable(_ name: String, to value: Path) {
    setenv(name, value.terminated, 1)
  }

  /// Makes C libraries take text as UTF-8, as libcurl must to look up a host name that is not ASCII.
  /// Call it before any thread starts.
  package static func useUTF8() { setlocale(LC_CTYPE, "C.UTF-8") }

  package static var hostName: String {
    var name = [CChar](repeating: 0, count: 257)
    gethostname(&name, 256)
    return Path(cString: name).text
  }

  package static var user: UInt32 { geteuid() }

  /// Sets the limit on open files to `wanted`, or to the most that the system allows.
  package static func setOpenFileLimit(to wanted: Int) {
    var limit = rlimit()
    guard getrlimit(openFiles, &limit) == 0 else { return }
    limit.rlim_cur = min(rlim_t(wanted), limit.rlim_max)
    setrlimit(openFiles, &limit)
  }

  package static var openFileLimit: Int {
    var limit = rlimit()
    getrlimit(openFiles, &limit)
    return Int(clamping: limit.rlim_cur)
  }

  private static let openFiles = __rlimit_resource_t(RLIMIT_NOFILE.rawValue)

  package static var printsToTerminal: Bool { isatty(STDOUT_FILENO) == 1 }

  /// The device and inode of standard output, as systemd writes them in `JOURNAL_STREAM`.
  package static var outputIdentity: String? {
    var status = stat()
    return fstat(STDOUT_FILENO, &status) == 0 ? "\(status.st_dev):\(status.st_ino)" : nil
  }

  /// Unbuffered, so that the line reaches a pipe or a log at once.
  package static func print(_ line: String, toStandardError: Bool = false) {
    var rest = Array((line + "\n").utf8)[...]
    while !rest.isEmpty {
      let written = rest.withUnsafeBytes {
        write(toStandardError ? STDERR_FILENO : STDOUT_FILENO, $0.baseAddress, $0.count)
      }
      guard written > 0 else { return }
      rest = rest.dropFirst(written)
    }
  }

  /// Skips the libraries' exit handlers, which would race the workers' threads.
  package static func exit(_ status: Int32) -> Never { _exit(status) }
}
