import Core
import Media
import Posix

/// What a scan makes of one audio file, by its tags, its folder and any cue sheet.
struct FileReading {
  private(set) var whole: Description
  /// Empty unless a cue sheet makes several tracks of the file.
  private(set) var parts: [CueTrack] = []
  /// Why a cue sheet was not used, and the name to show that under.
  private(set) var cueProblem: (name: Path, reason: String)?

  init(_ description: Description, name: Path, in folder: FolderContents) {
    whole = description
    readCues(for: name, in: folder)
    whole.track.adopt(disc: folder.disc)
    // A file that is named "2-07 Title" may have only the 7 in its tags.
    let named = TrackNumber(String(name.name.text.prefix { "0123456789-".contains($0) }.prefix(4)))
    if whole.track.disc == nil, named.number == whole.track.number { whole.track.disc = named.disc }
    guard !parts.isEmpty else { return }
    // The images of an album's discs often share one folder.
    let own = DiscLabel(in: name.stemAndExtension.stem)
    for index in parts.indices {
      parts[index].description.track.adopt(disc: own?.isCertain == true ? own : folder.disc ?? own)
    }
  }

  /// A sheet beside the file comes first, as people mend that one.
  private mutating func readCues(for name: Path, in folder: FolderContents) {
    let matches = folder.nearbyCueFiles.compactMap { cue in cue.match(for: name).map { (cue, $0) } }
    for (cue, found) in matches.sorted(by: { $0.1.match < $1.1.match }) {
      if use(cue.sheet, file: found.file, shownAs: cue.name, for: name) { return }
    }
    if let text = whole.cueText {
      let sheet = Result { () throws(Failure) in try CueSheet(text) }
      // Rippers copy the sheet of a whole album into each of its tracks.
      let isForOthers = (try? sheet.get().files.count) ?? 1 > 1
      if !isForOthers, use(sheet, file: 0, shownAs: name, for: name) { return }
    }
    // The block alone does not outweigh tags which say that the file is one song of an album.
    let track = whole.track
    let isOneSong = track.number != nil && !track.title.isEmpty && track.title != track.album
    if !whole.cuePoints.isEmpty, !isOneSong {
      _ = use(.success(CueSheet(starts: whole.cuePoints)), file: 0, shownAs: name, for: name)
    }
  }

  private mutating func use(
    _ sheet: Result<CueSheet, Failure>, file: Int, shownAs shown: Path, for name: Path
  ) -> Bool {
    var titled = whole
    if titled.track.title.isEmpty { titled.track.title = name.stemAndExtension.stem.plainLine() }
    do {
      let tracks = try sheet.get().tracks(in: file, describedAs: titled)
      cueProblem = nil
      if tracks.count > 1 { parts = tracks }
      if tracks.count == 1 {
        whole.track.fillGaps(from: tracks[0].description.track, stem: titled.track.title)
      }
      return true
    } catch {
      let reason = "\(error.reason), so \(name.name.text.quoted) is not split by its cue sheet"
      cueProblem = cueProblem ?? (shown, reason)
      return false
    }
  }
}

extension Track {
  /// A file that holds one track of a sheet keeps the tags that it has.
  fileprivate mutating func fillGaps(from listed: Track, stem: String) {
    if title.isEmpty, listed.title != "Track \(listed.number ?? 0)" { title = listed.title }
    if artists.isEmpty { artists = listed.artists }
    if genres.isEmpty { genres = listed.genres }
    if album == nil, listed.album != stem {
      album = listed.album
      albumArtist = albumArtist ?? listed.albumArtist
    }
    disc = disc ?? listed.disc
    number = number ?? listed.number
    year = year ?? listed.year
  }

  /// Takes the disc's number from the album's name or from the folder's.
  fileprivate mutating func adopt(disc folder: DiscLabel?) {
    var label = folder
    if let own = album.flatMap(DiscLabel.init(in:)) {
      if own.isCertain, own.standsApart, !own.stem.isEmpty {
        album = own.stem
        label = own
      } else if folder?.isCertain == false {
        // "Hits, Vol. 2" in the folder "Vol. 2" is an album of its own.
        return
      }
    }
    guard let label else { return }
    // Each disc of a set that was ripped one by one may be tagged as the first.
    if disc == nil || (disc == 1 && label.isCertain) { disc = label.number }
  }
}
