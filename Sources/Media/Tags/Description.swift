package import Core
package import Posix

/// Reads a file's tags, cleaned and limited in length, and the duration that its header claims. The
/// title is empty if the file has none. The caller fills in the id and the path.
package func describe(_ path: Path) throws(Failure) -> Track {
  var track = Track(id: TrackID(""), path: "", title: "")
  let decoder = try Decoders.open(File(path))
  let frames = decoder.claimedFrames()
  try decoder.seek(toFrame: 0)
  if let frames {
    track.duration = MediaTime(value: Int64(frames), timescale: Int32(decoder.sampleRate))
    try Analysis.checkLength(track.duration)
  }

  let tags = try Tags(of: path)
  // Comments are often a tool's own, so they say little of the other fields' encoding.
  let commentFields = ["DESCRIPTION", "COMMENT"]
  let names = tags.properties.filter { !commentFields.contains($0.key) }.sorted { $0.key < $1.key }
  let nameRepair = TextRepair(texts: names.flatMap(\.value) + tags.chapters.map(\.title))
  func repaired(_ text: String, by repair: TextRepair) -> String {
    // A byte order mark in front of each value is a common fault of ID3 writers.
    String(repair.repaired(text).unicodeScalars.filter { $0 != "\u{FEFF}" })
  }
  func tidy(_ text: String) -> String { repaired(text, by: nameRepair).plainLine() }
  func values(_ name: String) -> [String] {
    tags.properties[name, default: []].map(tidy).reduce([]) {
      $1.isEmpty || $0.contains($1) ? $0 : $0 + [$1]
    }
  }
  func numbers(_ name: String) -> [Substring] {
    values(name).flatMap { $0.split { !("0"..."9").contains($0) } }
  }
  func ordinal(_ name: String) -> Int? {
    // "3/12", and "A3" on a record, are both 3. "/12" is only the total.
    guard values(name).first?.first != "/" else { return nil }
    return numbers(name).first.flatMap { UInt16($0) }.flatMap { $0 > 0 ? Int($0) : nil }
  }

  track.title = values("TITLE").first ?? ""
  track.artists = values("ARTIST")
  track.album = values("ALBUM").first
  track.albumArtist = values("ALBUMARTIST").first
  track.disc = ordinal("DISCNUMBER")
  track.number = ordinal("TRACKNUMBER")
  track.year = numbers("DATE").compactMap { Int($0.prefix(4)) }.first { $0 >= 1000 }
  track.genres = values("GENRE")
  track.hasCover = tags.cover != nil
  track.description = commentFields.flatMap { tags.properties[$0] ?? [] }.map {
    repaired($0, by: TextRepair(texts: [$0])).plainText(limit: Track.descriptionLimit)
  }.first { !$0.isEmpty }
  track.chapters = tags.chapters.map {
    Chapter(title: tidy($0.title), start: max($0.start, .zero), hasPicture: !$0.picture.isEmpty)
  }
  return track
}
