import CFFmpeg
import CFLAC
package import Core

/// Encodes each packet as one FLAC frame. In a longer stream, libFLAC would hold each frame back until
/// the next one began.
package enum FLACFrame {
  /// The highest level that needs no linear prediction, which small speakers decode slowly.
  private static let compressionLevel: UInt32 = 2
  /// "fLaC" and the STREAMINFO block.
  private static let headerBytes = 42
  private static let numberOffset = 4

  /// What libFLAC has written.
  private struct Output {
    var metadata: [UInt8] = []
    var frame: [UInt8] = []
  }

  /// What a decoder needs before the first frame.
  package static func streamHeader(for format: SpeakerFormat) -> [UInt8] {
    var header = Array(stream(of: [], as: format).metadata.prefix(headerBytes))
    // This bit says that no other block follows.
    if header.count == headerBytes { header[4] |= 0x80 }
    return header
  }

  static func encode(_ samples: [Int32], as format: SpeakerFormat) -> [UInt8] {
    stream(of: samples, as: format).frame
  }

  /// Gives frame 0 another number. A decoder fills a gap in the numbers with silence.
  package static func numbered(_ frame: [UInt8], _ number: Int) -> [UInt8] {
    guard frame.count > numberOffset + 5 else { return frame }
    // RFC 9639, section 9.1: an unusual block size or rate follows the number.
    let sizeBytes = [6: 1, 7: 2][frame[2] >> 4] ?? 0
    let rateBytes = [12: 1, 13: 2, 14: 2][frame[2] & 15] ?? 0
    let checkOffset = numberOffset + 1 + sizeBytes + rateBytes
    var result = frame[..<numberOffset] + coded(number % (1 << 31))
    result += frame[numberOffset + 1..<checkOffset]
    result.append(UInt8(truncatingIfNeeded: check(AV_CRC_8_ATM, of: result)))
    result += frame.dropFirst(checkOffset + 1).dropLast(2)
    // FFmpeg gives this one with its bytes swapped.
    let swapped = check(AV_CRC_16_ANSI, of: result)
    result += [swapped, swapped >> 8].map(UInt8.init(truncatingIfNeeded:))
    return Array(result)
  }

  /// In the manner of UTF-8, but up to 31 bits.
  private static func coded(_ number: Int) -> [UInt8] {
    guard number >= 0x80 else { return [UInt8(number)] }
    let following = (1...5).first { number >> (5 * $0 + 6) == 0 } ?? 5
    let first = UInt8(0xFF) << (7 - following) | UInt8(number >> (6 * following))
    return [first] + (0..<following).reversed().map { 0x80 | UInt8(number >> (6 * $0) & 0x3F) }
  }

  private static func check(_ kind: AVCRCId, of bytes: ArraySlice<UInt8>) -> UInt32 {
    bytes.withUnsafeBufferPointer { av_crc(av_crc_get_table(kind), 0, $0.baseAddress, $0.count) }
  }

  private static func stream(of samples: [Int32], as format: SpeakerFormat) -> Output {
    var output = Output()
    guard let encoder = FLAC__stream_encoder_new() else { return output }
    defer { FLAC__stream_encoder_delete(encoder) }
    FLAC__stream_encoder_set_channels(encoder, UInt32(format.channels))
    FLAC__stream_encoder_set_bits_per_sample(encoder, UInt32(format.bits))
    FLAC__stream_encoder_set_sample_rate(encoder, UInt32(format.sampleRate))
    FLAC__stream_encoder_set_compression_level(encoder, compressionLevel)
    FLAC__stream_encoder_set_blocksize(encoder, UInt32(format.framesPerPacket))
    let write: FLAC__StreamEncoderWriteCallback = { _, bytes, count, frames, _, context in
      let output = context?.assumingMemoryBound(to: Output.self)
      let written = UnsafeBufferPointer(start: bytes, count: count)
      if frames == 0 {
        output?.pointee.metadata += written
      } else {
        output?.pointee.frame += written
      }
      return FLAC__STREAM_ENCODER_WRITE_STATUS_OK
    }
    withUnsafeMutablePointer(to: &output) { context in
      let status = FLAC__stream_encoder_init_stream(encoder, write, nil, nil, nil, context)
      guard status == FLAC__STREAM_ENCODER_INIT_STATUS_OK else { return }
      FLAC__stream_encoder_process_interleaved(
        encoder, samples, UInt32(samples.count / format.channels))
      FLAC__stream_encoder_finish(encoder)
    }
    return output
  }
}
