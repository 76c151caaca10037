import Glibc

/// Another run of this program, which ends when its channel closes.
package struct ChildProcess: Sendable {
  package let channel: Channel
  private let id: pid_t

  package init(arguments: [String]) throws(Failure) {
    // The kernel then reaps children, so nothing here ever waits for one.
    signal(SIGCHLD, SIG_IGN)
    var ends: [Int32] = [0, 0]
    guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0
    else { throw .last }
    defer { close(ends[1]) }
    channel = Channel(descriptor: ends[0])

    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO)
    // Libraries print their complaints, with bytes from the file.
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0)
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO)

    // Only what the loader needs is passed on: the environment may hold the admin token.
    let inherited = ["LD_LIBRARY_PATH", "LD_PRELOAD"].compactMap { name in
      Process.variable(name).map { "\(name)=\($0.text)" }
    }
    let environment = (inherited + ["SWIFT_BACKTRACE=enable=no"]).map { strdup($0) }
    let words = (["tutti"] + arguments).map { strdup($0) }
    defer { for text in environment + words { free(text) } }
    var id = pid_t()
    // This name still opens the running program after an upgrade has replaced its file.
    let code = posix_spawn(&id, "/proc/self/exe", &actions, nil, words + [nil], environment + [nil])
    guard code == 0 else { throw Failure(code: code) }
    self.id = id
  }

  /// Only for a child that is known to be running: the id of one that has ended may be reused.
  package func kill() { Glibc.kill(id, SIGKILL) }

  /// Called by a child on itself. It can then write no file, and allocate only `memoryBytes` more.
  package static func confineSelf(memoryBytes: Int, niceness: Int32) {
    // A sanitizer has reserved terabytes by now.
    let data = Usage.reservedBytes + memoryBytes
    for (resource, maximum) in [(RLIMIT_DATA, data), (RLIMIT_CORE, 0), (RLIMIT_FSIZE, 0)] {
      var limit = rlimit(rlim_cur: rlim_t(maximum), rlim_max: rlim_t(maximum))
      setrlimit(__rlimit_resource_t(resource.rawValue), &limit)
    }
    _ = nice(niceness)
    // The parent may have accepted a connection just as it started this process.
    closefrom(STDERR_FILENO + 1)
    // Dispatch's threads block signals, and a child of theirs would never get its alarm.
    var noSignals = sigset_t()
    sigemptyset(&noSignals)
    sigprocmask(SIG_SETMASK, &noSignals, nil)
    // Ctrl-C and service managers signal every process, and this one's end would count as a crash.
    for number in [SIGHUP, SIGINT, SIGTERM] { signal(number, SIG_IGN) }
  }

  /// Sets an alarm that ends this process, or with 0 cancels it. The alarm ends a child that hangs
  /// after its parent has gone.
  package static func endSelf(afterSeconds seconds: UInt32) { alarm(seconds) }
}
