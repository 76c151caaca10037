package import Posix

/// An audio file's format, judged by its first bytes and never by its name.
package enum Format: Int32, Sendable {
  // Up to `speex`, the numbers are shared with the tag reader's `tutti_format`.
  case mp3, flac, vorbis, opus, oggFLAC, mp4, wav, aiff, aac
  case asf, wavPack, monkeysAudio, musepack7, musepack8, trueAudio, speex
  case matroska, tak, shorten, dsf, dsdiff, caf, wave64, au, ac3, eac3, dts, amr

  private static let headBytes = 4096
  private static let magicNumbers: [(magic: [UInt8], format: Format)] = [
    (Array("fLaC".utf8), .flac), ([0x30, 0x26, 0xB2, 0x75], .asf), (Array("wvpk".utf8), .wavPack),
    (Array("MAC ".utf8), .monkeysAudio), (Array("MP+".utf8), .musepack7),
    (Array("MPCK".utf8), .musepack8), (Array("TTA1".utf8), .trueAudio),
    ([0x1A, 0x45, 0xDF, 0xA3], .matroska), (Array("tBaK".utf8), .tak),
    (Array("ajkg".utf8), .shorten), (Array("DSD ".utf8), .dsf), (Array("FRM8".utf8), .dsdiff),
    (Array("caff".utf8), .caf), (Array("riff.".utf8), .wave64), (Array(".snd".utf8), .au),
    ([0x7F, 0xFE, 0x80, 0x01], .dts), (Array("#!AMR".utf8), .amr),
  ]
  private static let unplayable: [(magic: [UInt8], name: String)] = [
    (Array("OggS".utf8), "an uncommon kind of Ogg"), (Array("RIFF".utf8), "AVI or other RIFF"),
    (Array("PK\u{3}\u{4}".utf8), "a ZIP archive"), (Array("Rar!".utf8), "a RAR archive"),
    ([0xFF, 0xD8, 0xFF], "a JPEG picture"), ([0x89, 0x50, 0x4E, 0x47], "a PNG picture"),
    (Array("%PDF".utf8), "a PDF document"), ([0, 0, 1, 0xBA], "MPEG video"),
  ]

  /// The whole length of the ID3v2 tag that `bytes` start with. Nil if they start with none.
  package static func id3Length(startingWith bytes: some Collection<UInt8>) -> Int? {
    let header = Array(bytes.prefix(10))
    guard header.count == 10, header.starts(with: "ID3".utf8) else { return nil }
    let hasFooter = header[5] & 0x10 != 0
    return header[6...].reduce(0) { $0 << 7 | Int($1 & 0x7F) } + (hasFooter ? 20 : 10)
  }

  /// The format, and where it starts after any ID3v2 tags. MP3 has no magic number, so anything
  /// that is not recognised is taken for MP3.
  package static func of(_ file: File) throws(Failure) -> (format: Format, start: Int) {
    guard file.status.size > 0 else { throw Failure("the file is empty") }
    var start = 0
    var head = try file.read(headBytes)
    for _ in 0..<64 {
      if let length = id3Length(startingWith: head) {
        start += length
      } else if start > 0, head.first == 0, matchMagic(in: head) == nil {
        // Padding that the tag's size leaves out.
        start += head.prefix { $0 == 0 }.count
      } else {
        break
      }
      head = try file.read(headBytes, at: start)
    }
    if let format = matchMagic(in: head) { return (format, start) }
    if let other = unplayable.first(where: { head.starts(with: $0.magic) }) {
      throw Failure("it is \(other.name), which Tutti does not play")
    }
    if head.dropFirst(257).starts(with: "ustar".utf8) { throw Failure("it is a tar archive") }
    return firstADTSFrame(in: head).map { (.aac, start + $0) } ?? (.mp3, start)
  }

  /// Whether films come in this container too.
  package var mayBeFilm: Bool { [.mp4, .matroska, .asf, .vorbis, .opus, .oggFLAC].contains(self) }

  /// A bare run of frames, with no header to give the length and no table to seek by.
  package var isRawStream: Bool { [.aac, .ac3, .eac3, .dts, .amr, .shorten].contains(self) }

  private static func matchMagic(in head: [UInt8]) -> Format? {
    func has(_ magics: String..., at offset: Int) -> Bool {
      magics.contains { head.dropFirst(offset).starts(with: $0.utf8) }
    }
    if let known = magicNumbers.first(where: { head.starts(with: $0.magic) }) {
      return known.format
    }
    // The sixth byte starts with the version of the bit stream.
    if head.starts(with: [0x0B, 0x77]), head.count > 5 { return head[5] >> 3 > 10 ? .eac3 : .ac3 }
    // Each of an Ogg file's streams opens with a page of its own, and a picture's may come first.
    var page = 0
    while has("OggS", at: page), head.count > page + 27 {
      let packet = page + 27 + Int(head[page + 26])
      if has("\u{1}vorbis", at: packet) { return .vorbis }
      if has("OpusHead", at: packet) { return .opus }
      if has("\u{7F}FLAC", at: packet) { return .oggFLAC }
      if has("Speex   ", at: packet) { return .speex }
      page = head.prefix(packet).dropFirst(page + 27).reduce(packet) { $0 + Int($1) }
    }
    if has("ftyp", "moov", "mdat", at: 4) { return .mp4 }
    // A WAV file may wrap MP3 frames. Its format tag is then 0x55.
    if has("WAVE", at: 8) { return has("fmt ", at: 12) && has("U\0", at: 20) ? .mp3 : .wav }
    if has("AIFF", "AIFC", at: 8) { return .aiff }
    return nil
  }

  /// The offset of the first raw AAC frame. It need not be zero, as a recording of a radio stream
  /// starts in mid-frame.
  private static func firstADTSFrame(in head: [UInt8]) -> Int? {
    func frameEnd(_ start: Int) -> Int? {
      guard start + 6 < head.count, head[start] == 0xFF, head[start + 1] & 0xF6 == 0xF0 else {
        return nil
      }
      let length =
        Int(head[start + 3] & 3) << 11 | Int(head[start + 4]) << 3 | Int(head[start + 5] >> 5)
      return length >= 7 ? start + length : nil
    }
    return frameEnd(0) != nil
      ? 0 : head.indices.first { frameEnd($0).flatMap(frameEnd).flatMap(frameEnd) != nil }
  }
}
