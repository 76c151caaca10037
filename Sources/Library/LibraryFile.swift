package import Core
import Crypto
package import Media
package import Posix

/// A track, and all that is kept about its file.
package struct LibraryFile: Equatable, Sendable {
  /// A cover that is a file of its own.
  package struct Picture: Equatable, Sendable {
    /// Relative to the music folder.
    package let name: Path
    package let modified: Int

    package init(name: Path, modified: Int) {
      self.name = name
      self.modified = modified
    }
  }

  /// Says that the track is one of several in a file.
  package struct Section: Equatable, Sendable {
    /// The record of the whole file.
    package let whole: TrackID
    package let range: TimeRange

    package init(whole: TrackID, range: TimeRange) {
      self.whole = whole
      self.range = range
    }
  }

  /// A file that is named so is meant as audio, even if its cover was encoded as a film.
  private static let audioOnlyExtensions = [
    "m4a", "m4b", "ogg", "oga", "opus", "mka", "weba", "wma",
  ]
  private static let fingerprintBytes = 8192
  private static let digestBlockBytes = 1 << 20

  package var track: Track
  package var folder: Path
  /// Relative to `folder`.
  package var name: Path
  package var stamp: FileStamp
  /// The file's status change time (`st_ctim`), in nanoseconds.
  package var touched: Int
  /// A hash of parts of the contents. Files that differ in it differ, but not the other way round.
  package var fingerprint: String
  /// A hash of all the contents. It is taken with the analysis, so it may not be known.
  package var digest: String?
  /// The `FolderContents.version` of the file's folder when the file was read.
  package var folderVersion = 0
  package var filing = Filing()
  package var section: Section?
  /// A cue sheet makes several tracks of the file. Those are listed in its place, but queues and
  /// playlists that name the whole file still play it.
  package var isSplit = false
  package var hasEmbeddedCover: Bool
  package var picture: Picture?
  package var analysis: Analysis? {
    didSet { track.isAnalysed = analysis != nil }
  }
  /// When the file went missing, in seconds since 1970. A missing track is not listed, but keeps
  /// its place in queues and playlists.
  package var missingSince: Int? {
    didSet { track.isMissing = missingSince != nil }
  }
  /// The room that the file was uploaded to. Nil for a track of the library.
  package var owner: RoomID? {
    didSet { track.isUpload = owner != nil }
  }
  /// The listener who uploaded the file. Nil if a DJ did.
  package var guestUploader: Sender?

  package init(
    track: Track, folder: Path, name: Path, stamp: FileStamp, touched: Int, fingerprint: String
  ) {
    self.track = track
    self.folder = folder
    self.name = name
    self.stamp = stamp
    self.touched = touched
    self.fingerprint = fingerprint
    hasEmbeddedCover = track.hasCover
  }

  /// Makes a new track with a random id. `shownName` is the file name that people see.
  package init(
    describedAs description: Description, file: File, folder: Path, name: Path, shownName: Path
  )
    throws(Failure)
  {
    // A music folder may hold home videos, which are not for guests.
    let isNamedAsAudio = Self.audioOnlyExtensions.contains(shownName.stemAndExtension.extension)
    guard !description.isFilm || isNamedAsAudio else { throw Failure("it is a video") }
    self.init(
      track: description.track, folder: folder, name: name, stamp: file.status.stamp,
      touched: file.status.touched, fingerprint: try Self.fingerprint(of: file))
    // The id and the key are short enough for a string to hold without an allocation.
    track.id = TrackID(Secret.text(length: 14))
    track.pictureKey = Secret.text(length: 15)
    if track.title.isEmpty { track.title = shownName.stemAndExtension.stem.plainLine() }
    if track.title.isEmpty { track.title = "Untitled" }
    track.path = shownName.text
    filing = description.filing
    track.albumID = plainAlbumID
  }

  /// The records of the tracks in this file. Each id follows from the file's and from the track's
  /// number, so it stays when the cue sheet is mended or the file moves.
  func sections(_ parts: [CueTrack]) -> [LibraryFile] {
    var uses: [Int: Int] = [:]
    return parts.map { part in
      let number = part.description.track.number ?? 0
      uses[number, default: 0] += 1
      return section(part, key: "\(number) \(uses[number] ?? 0)")
    }
  }

  private func section(_ part: CueTrack, key: String) -> LibraryFile {
    var file = self
    file.isSplit = false
    file.digest = nil
    file.analysis = nil
    file.section = Section(whole: track.id, range: part.range)
    file.filing = part.description.filing
    file.track = part.description.track
    file.track.id = TrackID(Digest(of: "\(track.id.text) \(key)").text(length: 14))
    file.track.path = track.path
    file.track.hasCover = track.hasCover
    file.track.pictureKey = Secret.text(length: 15)
    file.track.albumID = file.plainAlbumID
    return file
  }

  package var location: Path { folder / name }
  package var range: TimeRange { section?.range ?? .whole }
  /// It is neither an upload nor missing.
  package var isInLibrary: Bool { owner == nil && missingSince == nil }
  package var isListed: Bool { isInLibrary && !isSplit }

  /// The album's id by this file alone. `AlbumGrouping` mends it by looking at the others.
  var plainAlbumID: String? {
    track.album.map { album in
      // With no album artist, only the folder tells one "Greatest Hits" from another.
      let maker = track.albumArtist?.lowercased() ?? albumFolder.text
      return Digest(of: album.lowercased() + "\n" + maker).text(length: 14)
    }
  }

  /// The file's folder, without the label of a disc.
  var albumFolder: Path {
    let own = location.parent ?? folder
    guard track.disc != nil, let label = DiscLabel(in: own.name.text), let parent = own.parent
    else {
      return own
    }
    return label.stem.isEmpty ? parent : parent / label.stem
  }

  /// The size of the waveform, going by the track's present duration.
  package var waveformBytes: Int {
    let points = track.duration.ticks(perSecond: Int64(Analysis.waveformPointsPerSecond)) ?? 0
    return Int(min(max(points, 0), Int64(Int32.max)))
  }

  /// What the file takes on disk, with what the database holds of it.
  package var storedBytes: Int {
    let texts = [track.description ?? ""] + track.chapters.map(\.title)
    let indexBytes = MemoryLayout<Int64>.size * (analysis?.index.offsets.count ?? 0)
    return stamp.size + waveformBytes + indexBytes + texts.reduce(0) { $0 + $1.utf8.count }
  }

  /// The files that may hold a cover, the best first.
  package var coverSources: [Path] {
    (hasEmbeddedCover ? [location] : []) + (picture.map { [folder / $0.name] } ?? [])
  }

  package mutating func adopt(_ analysis: Analysis) {
    self.analysis = analysis
    track.duration = analysis.duration
  }

  mutating func setPicture(_ picture: Picture?) {
    if picture != self.picture { track.pictureKey = Secret.text(length: 15) }
    self.picture = picture
    track.hasCover = hasEmbeddedCover || picture != nil
  }

  /// Whether two files that were in the library together hold the same audio. Without their hashes,
  /// all else that is known of them must agree.
  func isCopy(of other: LibraryFile) -> Bool {
    if let hash = analysis?.audioHash, hash == other.analysis?.audioHash { return true }
    guard fingerprint == other.fingerprint else { return false }
    if let digest, let otherDigest = other.digest { return digest == otherDigest }
    guard name.name == other.name.name, let analysis, let found = other.analysis else {
      return false
    }
    return analysis.peak == found.peak && analysis.loudness == found.loudness
  }

  /// Reads the whole file. Nil if that fails, or if the file is no longer the version with `stamp`.
  package static func digest(of location: Path, stamp: FileStamp) -> String? {
    guard let file = try? File(location) else { return nil }
    var hashes: [UInt8] = []
    for offset in stride(from: 0, to: file.status.size, by: digestBlockBytes) {
      guard let block = try? file.read(digestBlockBytes, at: offset) else { return nil }
      hashes += Digest(of: block).bytes
    }
    return file.currentStamp == stamp ? Digest(of: hashes).text(length: 15) : nil
  }

  /// A hash of the size, and of samples from the start, the middle and the end.
  static func fingerprint(of file: File) throws(Failure) -> String {
    let size = file.status.size
    var sample = Array("\(size) ".utf8)
    for offset in [0, size / 2, max(size - fingerprintBytes, 0)] {
      sample += try file.read(fingerprintBytes, at: offset)
    }
    return Digest(of: sample).text(length: 15)
  }
}
