package import Posix

/// What a file's first bytes, after any ID3v2 tag, say it is.
package struct FileSignature {
  private static let foreignAudio: [(offset: Int, magic: String, name: String)] = [
    (0, "fLaC", "FLAC"), (0, "OggS", "Ogg"), (4, "ftyp", "MP4"), (8, "AIF", "AIFF"),
  ]

  private let hasTag: Bool
  private let head: [UInt8]

  package init(of file: File) throws(Failure) {
    let start = try file.read(24)
    hasTag = start.count >= 10 && start.starts(with: "ID3".utf8)
    let tagBytes = start.dropFirst(6).prefix(4).reduce(0) { $0 << 7 | Int($1 & 0x7F) }
    head = hasTag ? try file.read(24, at: 10 + tagBytes) : start
  }

  /// The name of a format that holds audio, but not as MP3.
  package var foreignFormat: String? {
    // A WAV file may wrap MP3 frames, which mpg123 reads. Its format tag is then 0x55.
    if has("WAVE", at: 8), !has("U\0", at: 20) { return "WAV" }
    if head.count >= 2, head[0] == 0xFF, head[1] & 0xF6 == 0xF0 { return "AAC" }
    return Self.foreignAudio.first { has($0.magic, at: $0.offset) }?.name
  }

  package var suggestsMP3: Bool {
    // UTF-16 text starts with FF FE, which is also a Layer I frame's sync. So only Layer III counts.
    hasTag || (head.count >= 2 && head[0] == 0xFF && head[1] & 0xE6 == 0xE2)
  }

  private func has(_ magic: String, at offset: Int) -> Bool {
    head.dropFirst(offset).starts(with: magic.utf8)
  }
}
