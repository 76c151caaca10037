import Foundation
package import Media
package import Posix

/// How people's files are made: by each format's own encoder where it has one.
package enum Encoding: String, CaseIterable, Sendable {
  case flac = "flac -s -o OUT IN"
  case oggFLAC = "flac -s --ogg -o OUT IN"
  case vorbis = "oggenc -Q -q 8 -o OUT IN"
  case opus = "opusenc --quiet --bitrate 256 IN OUT"
  case aac = "ffmpeg -v error -i IN -c:a aac -b:a 320k -aac_pns 0 -f ipod OUT"
  case adts = "ffmpeg -v error -i IN -c:a aac -b:a 320k -aac_pns 0 -f adts OUT"
  case alac = "ffmpeg -v error -i IN -c:a alac -f ipod OUT"
  case wav = "ffmpeg -v error -i IN -c:a pcm_s24le -f wav OUT"
  case floatWAV = "ffmpeg -v error -i IN -c:a pcm_f64le -rf64 always -f wav OUT"
  case aiff = "ffmpeg -v error -i IN -c:a pcm_s16be -f aiff OUT"
  case wavPack = "ffmpeg -v error -i IN -c:a wavpack -f wv OUT"
  case trueAudio = "ffmpeg -v error -i IN -c:a tta -f tta OUT"
  case caf = "ffmpeg -v error -i IN -f caf OUT"
  case wave64 = "ffmpeg -v error -i IN -f w64 OUT"

  package var isLossless: Bool { ![.vorbis, .opus, .aac, .adts].contains(self) }
}

extension Scratch {
  /// The file has no extension. `samples` is interleaved.
  package func encode(_ samples: [Float], rate: Int, channels: Int = 2, as encoding: Encoding)
    throws -> Path
  {
    try encode(samples, rate: rate, channels: channels, as: encoding.rawValue)
  }

  package func encode(_ samples: [Float], rate: Int, channels: Int = 2, as command: String) throws
    -> Path
  {
    let raw = try write("\(UUID())", samples.withUnsafeBytes { [UInt8]($0) }).text
    let encoder = command.split(separator: " ").map {
      $0 == "IN" ? raw + ".wav" : $0 == "OUT" ? raw + "-out" : String($0)
    }
    try run(
      "ffmpeg -v error -f f32le -ar \(rate) -ac \(channels) -i".split(separator: " ").map(
        String.init) + [raw, raw + ".wav"])
    try run(encoder)
    return Path(raw + "-out")
  }

  /// Puts `bytes` through FFmpeg, with options for its input and its output.
  package func convert(_ bytes: [UInt8], from input: String, to output: String) throws -> [UInt8] {
    let file = try write("\(UUID())", bytes).text
    try run(
      "ffmpeg -v error \(input) -i \(file) \(output) \(file)-out".split(separator: " ").map(
        String.init))
    return try File(Path(file + "-out")).contents(limit: .max)
  }

  private func run(_ command: [String]) throws {
    let process = Foundation.Process()
    (process.executableURL, process.arguments) = (URL(filePath: "/usr/bin/env"), command)
    process.standardInput = FileHandle.nullDevice
    try process.run()
    process.waitUntilExit()
    guard process.terminationStatus == 0 else { throw Failure("\(command) failed") }
  }
}

package func decode(_ path: Path) throws -> any Media.Decoder { try Decoders.open(File(path)) }

package func analyse(_ path: Path) throws -> Analysis { try Analysis.of(File(path)).analysis }

extension Media.Decoder {
  package func readAll(upTo frames: Int = 1 << 30) throws -> [Float] {
    var samples: [Float] = []
    while samples.count < 2 * frames,
      case let block = try read(frames: min(frames - samples.count / 2, 10_000)), !block.isEmpty
    {
      samples += block
    }
    return samples
  }
}
