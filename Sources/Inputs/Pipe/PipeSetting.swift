import Core
package import Posix

/// An input as `--input` gives it: `NAME=PATH`, and perhaps `:RATE:BITS:CHANNELS`.
package struct PipeSetting: Equatable, Sendable {
  /// How the samples are written, in little-endian order.
  enum Encoding: String, Sendable {
    case int16 = "16"
    case int24 = "24"
    case int32 = "32"
    case float = "f"

    var bytes: Int { self == .int16 ? 2 : self == .int24 ? 3 : 4 }
  }

  package let name: String
  package let path: Path
  private(set) var rate = 44_100
  private(set) var encoding = Encoding.int16
  private(set) var channels = 2

  /// Throws a phrase that follows the flag's name.
  package init(_ value: Path) throws(Failure) {
    let sign = value.bytes.firstIndex(of: UInt8(ascii: "=")) ?? 0
    name = Path(bytes: Array(value.bytes[..<sign])).text.plainLine(limit: String.maxNameLength)
    var parts = value.bytes.dropFirst(sign + 1).split(
      separator: UInt8(ascii: ":"), omittingEmptySubsequences: false)
    let format = parts.suffix(3).map { String(decoding: $0, as: UTF8.self) }
    if parts.count > 3, let rate = Int(format[0]) {
      guard (8000...384_000).contains(rate), let encoding = Encoding(rawValue: format[1]),
        let channels = Int(format[2]), (1...2).contains(channels)
      else {
        throw Failure(
          "takes a format such as 48000:16:2, with 16, 24, 32 or f bits and 1 or 2 channels")
      }
      self.rate = rate
      self.encoding = encoding
      self.channels = channels
      parts.removeLast(3)
    }
    path = Path(bytes: Array(parts.joined(separator: [UInt8(ascii: ":")])))
    guard !name.isEmpty, !path.bytes.isEmpty else {
      throw Failure(
        "takes a name and a pipe, such as Spotify=/run/tutti/spotify, not \(value.text.quoted)")
    }
  }

  var frameBytes: Int { channels * encoding.bytes }

  /// Interleaved stereo. `bytes` are whole frames.
  func samples(of bytes: ArraySlice<UInt8>) -> [Float] {
    let size = encoding.bytes
    let samples = bytes.withUnsafeBytes { raw in
      (0..<raw.count / size).map { index in
        var bits: UInt32 = 0
        for place in index * size..<(index + 1) * size {
          bits = bits >> 8 | UInt32(raw[place]) << 24
        }
        return encoding == .float
          ? Float(bitPattern: bits) : Float(Int32(bitPattern: bits)) / 2_147_483_648
      }
    }
    return channels == 2 ? samples : samples.flatMap { [$0, $0] }
  }
}
