import Core
import Posix

/// The last instant at which a run of the server was playing. A room's row says since when it has
/// been playing, so the two give its position, and the database need not be written every second.
struct Heartbeat {
  static let size = 16

  /// A random number for the run, as each run's server time starts again at zero.
  let run: Int
  let instant: ServerInstant

  var bytes: [UInt8] {
    [Int64(run), instant.sinceOrigin.nanoseconds].map(\.littleEndian).withUnsafeBytes {
      [UInt8]($0)
    }
  }

  /// Nil if there is no such file.
  static func read(from path: Path) -> Heartbeat? {
    guard let bytes = try? File(path).read(size), bytes.count == size else { return nil }
    let numbers = bytes.withUnsafeBytes { raw in
      [0, 8].map { Int64(littleEndian: raw.loadUnaligned(fromByteOffset: $0, as: Int64.self)) }
    }
    return Heartbeat(run: Int(numbers[0]), instant: .origin + TimeSpan(nanoseconds: numbers[1]))
  }
}
