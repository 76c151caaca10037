import CLame
import Core

/// Turns a room's PCM packets into an endless MP3 stream. Every frame has the same size and needs
/// no earlier one's bytes, so a listener can start at any of them.
package final class MP3StreamEncoder {
  package static let kilobitsPerSecond = 192
  package static let bytesPerSecond = kilobitsPerSecond * 1000 / 8
  /// A frame holds 1,152 samples.
  package static let frameBytes = 1152 * bytesPerSecond / StreamGrid.sampleRate

  private let lame: lame_t

  /// Nil if LAME cannot start.
  package init?() {
    guard let lame = lame_init() else { return nil }
    self.lame = lame
    lame_set_in_samplerate(lame, Int32(StreamGrid.sampleRate))
    lame_set_out_samplerate(lame, Int32(StreamGrid.sampleRate))
    lame_set_brate(lame, Int32(Self.kilobitsPerSecond))
    // lame.h describes 5 as "good quality, fast".
    lame_set_quality(lame, 5)
    lame_set_disable_reservoir(lame, 1)
    lame_set_bWriteVbrTag(lame, 0)
    guard lame_init_params(lame) == 0 else { return nil }
  }

  deinit { lame_close(lame) }

  /// `samples` is interleaved stereo. LAME holds the last few back until more come.
  package func encode(_ samples: consuming [Int16]) -> [UInt8] {
    let frames = samples.count / StreamGrid.channels
    // The worst case, as lame.h gives it.
    let capacity = frames * 5 / 4 + 7200
    var output = [UInt8](repeating: 0, count: capacity)
    let count = lame_encode_buffer_interleaved(
      lame, &samples, Int32(frames), &output, Int32(capacity))
    return Array(output.prefix(max(Int(count), 0)))
  }
}
