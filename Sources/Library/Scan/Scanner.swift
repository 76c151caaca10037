package import Core
import Media
package import Posix

/// One pass over the music folders, which reads only the files that have changed.
package struct Scanner {
  /// Reads a file's tags.
  package typealias Reader = (Path) throws(Failure) -> Track

  /// A file with one of these extensions is reported if it cannot be played.
  private static let audioExtensions: Set = [
    "mp3", "mp2", "flac", "ogg", "oga", "opus", "m4a", "m4b", "m4p", "aac", "wav", "aif", "aiff",
    "aifc", "wma", "ape", "wv", "mpc", "dsf", "dff", "caf", "mka", "weba", "aax",
  ]
  private static let playlistExtensions: Set = ["m3u", "m3u8", "pls"]

  /// A copy and a later delete count as a move if they are at most this many seconds apart.
  private static let maxMove = 86_400

  /// What has been found since the caller last emptied it.
  package var scanChanges: [ScanChange] = []
  package private(set) var filesSeen = 0
  package private(set) var playlists: [Path] = []
  package private(set) var mountPoints: Set<Path> = []

  private let describe: Reader
  private let limit: Int
  private var known: KnownFiles
  /// Earlier skips that this pass has not met yet.
  private var skips: [Path: Skip]
  private var trackCount = 0
  private var skipCount = 0
  /// New contents at the locations of known tracks. They wait until the end of the scan, as the
  /// known tracks may turn out to have moved.
  private var replacements: [LibraryFile] = []

  /// `limit` bounds the tracks, and the skips and playlists too.
  package init(
    folders: [Path], catalog: Catalog, skips: [Path: Skip], limit: Int, describe: @escaping Reader
  ) {
    known = KnownFiles(catalog, folders: folders)
    self.skips = skips
    self.limit = limit
    self.describe = describe
  }

  package mutating func process(_ stop: FolderWalk.WalkEntry, in folder: Path) {
    switch stop {
    case .folder(let path):
      // The music folder itself comes with a slash at its end.
      let location = path == folder / "" ? folder : path
      if mountPoints.count < limit, FileStatus.isMountPoint(location) {
        mountPoints.insert(location)
      }
    case .unreadable(let name, let failure):
      let shown = name.bytes.isEmpty ? folder.name : name
      skip(folder / name, Skip(name: shown.text, reason: failure.reason, rejectedAt: nil))
    case .file(let name, let status, let picture):
      filesSeen += 1
      process(name, in: folder, status: status, picture: picture)
    }
  }

  package mutating func finish(now secondsSince1970: Int) {
    for file in exchange(&replacements, with: []) {
      accept(file, as: known.unclaimed(at: file.location))
    }
    for file in known.unclaimed.values.map(\.value) { markMissing(file, now: secondsSince1970) }
    scanChanges += skips.keys.map { .skip($0, nil) }
  }

  private mutating func process(
    _ name: Path, in folder: Path, status: FileStatus, picture: LibraryFile.Picture?
  ) {
    let location = folder / name
    if let earlier = skips[location], earlier.rejectedAt == status.touched {
      return skip(location, earlier)
    }
    if let old = known.unclaimed(at: location), old.stamp == status.stamp,
      old.touched == status.touched, trackCount < limit
    {
      var file = old
      file.folder = folder
      file.name = name
      file.track.path = name.text
      file.missingSince = nil
      file.setPicture(picture)
      trackCount += 1
      known.claim(file.track.id, changedTo: file == old ? nil : file)
      if file != old { scanChanges.append(.file(file)) }
      return
    }
    let suffix = name.stemAndExtension.extension
    if Self.playlistExtensions.contains(suffix) {
      if playlists.count < limit { playlists.append(location) }
      return
    }
    var looksLikeAudio = Self.audioExtensions.contains(suffix)
    do throws(Failure) {
      let opened = try File(location)
      let format = try Format.of(opened).format
      // Photos and videos use the MP4 container too.
      looksLikeAudio = looksLikeAudio || (format != .mp3 && format != .mp4)
      guard trackCount < limit else {
        let reason =
          looksLikeAudio ? "the library is full at \(limit) tracks (see --max-tracks)" : nil
        return skip(location, Skip(name: name.text, reason: reason, rejectedAt: nil))
      }
      var file = try LibraryFile(
        describedAs: describe(location), file: opened, folder: folder, name: name, shownName: name)
      file.setPicture(picture)
      trackCount += 1
      let original = known.original(of: &file, identity: status.identity)
      if original == nil, known.unclaimed(at: location) != nil {
        replacements.append(file)
      } else {
        accept(file, as: original)
      }
    } catch {
      let isFileAtFault = error.code == nil
      skip(
        location,
        Skip(
          name: name.text, reason: looksLikeAudio || !isFileAtFault ? error.reason : nil,
          rejectedAt: isFileAtFault ? status.touched : nil))
    }
  }

  /// Handles a known track whose file the scan did not find.
  private mutating func markMissing(_ file: LibraryFile, now: Int) {
    var missing = file
    if var duplicate = known.survivingDuplicate(of: file) {
      let isFreshCopy =
        duplicate.touched > file.touched && duplicate.touched / 1_000_000_000 > now - Self.maxMove
      if file.missingSince == nil, isFreshCopy {
        // A move between drives is a copy, then a delete. The copy takes the original's id, and the
        // copy's own short-lived id goes missing instead.
        missing = duplicate
        duplicate.track.id = file.track.id
        duplicate.analysis = nil
        missing.missingSince = now
        known.claim(missing.track.id, changedTo: missing)
        accept(duplicate, as: file)
        return scanChanges.append(.file(missing))
      }
      // Queues that name the missing track then play its duplicate.
      missing.folder = duplicate.folder
      missing.name = duplicate.name
    } else if file.name.text != file.track.path {
      // It was played from another file, which has since changed or gone.
      missing.name = Path(file.track.path)
    }
    missing.missingSince = file.missingSince ?? now
    if missing != file { scanChanges.append(.file(missing)) }
  }

  private mutating func accept(_ found: LibraryFile, as original: LibraryFile?) {
    var file = found
    if let original {
      file.track.id = original.track.id
      known.claim(original.track.id, changedTo: file)
    }
    scanChanges.append(.file(file))
  }

  private mutating func skip(_ location: Path, _ skip: Skip) {
    skipCount += 1
    guard skipCount <= max(limit, 1000) else { return }
    let earlier = skips.removeValue(forKey: location)
    if earlier != skip { scanChanges.append(.skip(location, skip)) }
  }
}
