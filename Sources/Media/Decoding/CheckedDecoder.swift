import Posix

/// Wraps a decoder so that a read error is reported as one, and never as damage or the file's end.
final class CheckedDecoder: Decoder {
  private let decoder: any Decoder
  private let stream: FileStream

  init(reading stream: FileStream, open: () throws(Failure) -> any Decoder) throws(Failure) {
    self.stream = stream
    decoder = try stream.checkingReads(open)
  }

  var sampleRate: Int { decoder.sampleRate }
  var index: SeekIndex { decoder.index }

  func claimedFrames() -> Int? { decoder.claimedFrames() }

  func seek(toFrame frame: Int) throws(Failure) {
    try stream.checkingReads { () throws(Failure) in try decoder.seek(toFrame: frame) }
  }

  func read(frames: Int) throws(Failure) -> [Float] {
    try stream.checkingReads { () throws(Failure) in try decoder.read(frames: frames) }
  }
}
