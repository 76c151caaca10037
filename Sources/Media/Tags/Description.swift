package import Core
package import Posix

/// What a file says about itself.
package struct Description: Equatable, Sendable {
  package static let maxCueBytes = 256 * 1024

  /// The title is empty if the file has none. The caller fills in the id and the path.
  package var track = Track(id: TrackID(""), path: "", title: "")
  package var filing = Filing()
  /// A cue sheet from among the tags.
  package var cueText: String?
  /// Where tracks start, by a FLAC's cue sheet block.
  package var cuePoints: [MediaTime] = []
  package var isFilm = false

  /// Each of the values is one clean line.
  package init(fields: [Field: [String]] = [:]) {
    func values(_ field: Field) -> [String] { Names.distinct(fields[field] ?? []) }
    func credits(_ printed: Field, _ single: Field, _ sort: Field, _ id: Field) -> [Filing.Credit] {
      let ids = Names.ids(in: values(id))
      let fromCredit = Names.artists(in: values(printed), count: ids.count)
      // ID3v2.3 joins the single names with slashes.
      let isOneName = values(single) == values(printed)
      let count = isOneName ? ids.count : max(ids.count, fromCredit.count, 2)
      let singles = Names.artists(in: values(single), count: count, onlyAtSlashes: true)
      let names = singles.isEmpty ? fromCredit : Names.ordering(singles, asIn: values(printed))
      let sortNames = Names.sortNames(in: values(sort), count: names.count)
      return names.indices.map { index in
        Filing.Credit(
          name: names[index],
          sortName: sortNames.count == names.count && sortNames[index] != names[index]
            ? sortNames[index] : nil, id: ids.count == names.count ? ids[index] : nil)
      }
    }

    let artists = credits(.artist, .artists, .artistSort, .artistID)
    let albumArtists = credits(.albumArtist, .albumArtists, .albumArtistSort, .albumArtistID)
    let albumCredit = values(.albumArtist).joined(separator: "; ").plainLine()
    let number = TrackNumber(values(.number).first ?? "")
    let disc = TrackNumber(values(.disc).first ?? "")
    let years = values(.date).flatMap { $0.split { !("0"..."9").contains($0) } }
    track.title = values(.title).first ?? ""
    track.artists = artists.map(\.name)
    track.album = values(.album).first
    track.albumArtist = albumCredit.isEmpty ? nil : albumCredit
    track.disc = disc.number ?? number.disc
    track.side = number.side ?? disc.side
    track.number = number.number
    track.year = years.compactMap { Int($0.prefix(4)) }.first { $0 >= 1000 }
    track.genres = Names.genres(in: values(.genre))

    let guests = Names.guests(inTitle: track.title).map { Filing.Credit(name: $0) }
    let all = artists + albumArtists + guests
    if all != track.plainCredits { filing.credits = all }
    filing.albumSort = values(.albumSort).first.flatMap { $0 == track.album ? nil : $0 }
    filing.releaseID = Names.ids(in: values(.releaseID)).first
    filing.isCompilation = ["1", "true", "yes"].contains(values(.compilation).first?.lowercased())
  }
}

extension Track {
  /// The credits of a track whose `Filing` lists none.
  package var plainCredits: [Filing.Credit] {
    (artists + (albumArtist.map { [$0] } ?? [])).map { Filing.Credit(name: $0) }
  }
}

/// The lyrics in a file's tags. ID3's synchronised ones come as LRC.
package func taggedLyrics(in path: Path) throws(Failure) -> [String] {
  (try Tags(of: path).properties[.lyrics] ?? []).map { TextRepair(texts: [$0]).repaired($0) }
}

/// Reads a file's tags, cleaned and limited in length, and the duration that its header claims.
package func describe(_ path: Path) throws(Failure) -> Description {
  let file = try File(path)
  let decoder = try Decoders.open(file)
  let duration = decoder.claimedFrames().map {
    MediaTime(value: Int64($0), timescale: Int32(decoder.sampleRate))
  }
  try decoder.seek(toFrame: 0)
  if let duration { try Analysis.checkLength(duration) }

  let tags = try Tags(of: path)
  // Comments are often a tool's own, so they say little of the other fields' encoding.
  let commentFields = [Field.description, .comment]
  let names = Field.allCases.filter {
    !commentFields.contains($0) && $0 != .cueSheet && $0 != .lyrics
  }
  let nameRepair = TextRepair(
    texts: names.flatMap { tags.properties[$0] ?? [] } + tags.chapters.map(\.title))
  func repaired(_ text: String, by repair: TextRepair) -> String {
    // A byte order mark in front of each value is a common fault of ID3 writers.
    String(repair.repaired(text).unicodeScalars.filter { $0 != "\u{FEFF}" })
  }
  func tidy(_ text: String) -> String { repaired(text, by: nameRepair).plainLine() }

  var found = Description(
    fields: tags.properties.filter { names.contains($0.key) }.mapValues { $0.map(tidy) })
  found.track.duration = duration ?? .indefinite
  found.track.hasCover = tags.cover != nil
  found.track.description = commentFields.flatMap { tags.properties[$0] ?? [] }.map {
    repaired($0, by: TextRepair(texts: [$0])).plainText(limit: Track.descriptionLimit)
  }.first { !$0.isEmpty }
  found.track.chapters = tags.chapters.map {
    Chapter(title: tidy($0.title), start: max($0.start, .zero), hasPicture: !$0.picture.isEmpty)
  }
  found.cueText = tags.properties[.cueSheet]?.first.map {
    repaired($0, by: TextRepair(texts: [$0]))
  }
  // FFmpeg makes chapters of the block, so a file without any has none.
  if !tags.chapters.isEmpty, try Format.of(file).format == .flac {
    found.cuePoints = flacCuePoints(in: path, sampleRate: decoder.sampleRate)
  }
  found.isFilm = tags.isFilm
  return found
}
