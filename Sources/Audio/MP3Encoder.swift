import CLame
package import Posix

/// Makes MP3 files with LAME.
package struct MP3Encoder {
  package var sampleRate = 44_100
  /// Nil for a variable bit rate.
  package var kilobitsPerSecond: Int32?
  /// The Xing and LAME header, which gives the length and what to trim for gapless playback.
  package var writesHeader = true
  /// ID3v2 text frames by id, such as "TIT2". ASCII only.
  package var tags: [String: String] = [:]

  package init() {}

  /// `samples` is interleaved stereo between -1 and 1.
  package func encode(_ samples: [Float]) throws(Failure) -> [UInt8] {
    guard let lame = lame_init() else { throw Failure("out of memory") }
    defer { lame_close(lame) }
    lame_set_in_samplerate(lame, Int32(sampleRate))
    lame_set_out_samplerate(lame, Int32(sampleRate))
    lame_set_VBR(lame, kilobitsPerSecond == nil ? vbr_default : vbr_off)
    lame_set_VBR_q(lame, 2)
    if let kilobitsPerSecond { lame_set_brate(lame, kilobitsPerSecond) }
    lame_set_bWriteVbrTag(lame, writesHeader ? 1 : 0)
    lame_set_write_id3tag_automatic(lame, 0)
    id3tag_init(lame)
    id3tag_add_v2(lame)
    for (id, text) in tags.sorted(by: <) { id3tag_set_fieldvalue(lame, "\(id)=\(text)") }
    guard lame_init_params(lame) == 0 else { throw Failure("LAME refused its settings") }

    // The worst case, as lame.h gives it.
    let frames = samples.count / 2
    var buffer = [UInt8](repeating: 0, count: frames * 5 / 4 + 7200)
    let capacity = buffer.count
    func output(_ call: (inout [UInt8]) -> Int) throws(Failure) -> [UInt8] {
      let count = call(&buffer)
      guard (0...capacity).contains(count) else { throw Failure("LAME failed with code \(count)") }
      return Array(buffer[..<count])
    }
    var audio = try output {
      Int(
        lame_encode_buffer_interleaved_ieee_float(
          lame, samples, Int32(frames), &$0, Int32(capacity)))
    }
    audio += try output { Int(lame_encode_flush(lame, &$0, Int32(capacity))) }
    // The header takes the place of the blank frame that the audio starts with.
    let header = try output { lame_get_lametag_frame(lame, &$0, capacity) }
    let tag = tags.isEmpty ? [] : try output { lame_get_id3v2_tag(lame, &$0, capacity) }
    return tag + header + audio.dropFirst(header.count)
  }
}
