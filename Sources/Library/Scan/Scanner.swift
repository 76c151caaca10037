import Core
package import Media
package import Posix

/// One pass over the music folders, which reads only the files that have changed.
package struct Scanner {
  /// Reads a file's tags.
  package typealias Reader = (Path) throws(Failure) -> Description

  private static let playlistExtensions: Set = [
    "m3u", "m3u8", "pls", "xspf", "wpl", "zpl", "asx", "wax", "b4s",
  ]

  /// A copy and a later delete count as a move if they are at most this many seconds apart.
  private static let maxMove = 86_400

  /// What has been found since the caller last emptied it.
  package var scanChanges: [ScanChange] = []
  package private(set) var filesSeen = 0
  package private(set) var playlists: [Path] = []
  package private(set) var mountPoints: Set<Path> = []

  private let describe: Reader
  private let limit: Int
  /// In seconds since 1970.
  private let now: Int
  private var known: KnownFiles
  /// Earlier skips that this pass has not met yet.
  private var skips: [Path: Skip]
  private var trackCount = 0
  private var skipCount = 0
  /// New contents at the locations of known tracks. They wait until the end of the scan, as the
  /// known tracks may turn out to have moved.
  private var replacements: [(file: LibraryFile, parts: [CueTrack])] = []

  /// `limit` bounds the tracks, and the skips and playlists too.
  package init(
    folders: [Path], catalog: Catalog, skips: [Path: Skip], limit: Int, now: Int,
    describe: @escaping Reader
  ) {
    known = KnownFiles(catalog, folders: folders)
    self.skips = skips
    self.limit = limit
    self.now = now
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
    case .file(let name, let status, let contents):
      filesSeen += 1
      process(name, in: contents, status: status)
    }
  }

  package mutating func finish() {
    for (file, parts) in exchange(&replacements, with: []) {
      accept(file, parts: parts, as: known.unclaimed(at: file.location))
    }
    for file in known.unclaimed.values.map(\.value) { markMissing(file) }
    scanChanges += skips.keys.map { .skip($0, nil) }
  }

  private mutating func process(_ name: Path, in contents: FolderContents, status: FileStatus) {
    let location = contents.root / name
    if let earlier = skips[location], earlier.rejectedAt == status.touched {
      return skip(location, earlier)
    }
    if keepIfUnchanged(name, in: contents, status: status) { return }
    let suffix = name.stemAndExtension.extension
    if Self.playlistExtensions.contains(suffix) {
      if playlists.count < limit { playlists.append(location) }
    } else if let cue = contents.cueFiles.first(where: { $0.name == name }) {
      check(cue, at: location, folderVersion: contents.listingVersion)
    } else if suffix == "cue" {
      let reason = "its folder has more than \(FolderContents.maxCueSheets) cue sheets"
      skip(location, Skip(name: name.text, reason: reason, rejectedAt: nil))
    } else {
      read(name, in: contents, status: status)
    }
  }

  /// Claims a known track without reading its file, if nothing that it was made from has changed.
  private mutating func keepIfUnchanged(
    _ name: Path, in contents: FolderContents, status: FileStatus
  )
    -> Bool
  {
    let location = contents.root / name
    guard let old = known.unclaimed(at: location), old.stamp == status.stamp,
      old.touched == status.touched, old.folderVersion == contents.version, trackCount < limit
    else { return false }
    var file = old
    file.folder = contents.root
    file.name = name
    file.track.path = name.text
    file.missingSince = nil
    file.setPicture(contents.cover(for: file.track))
    // Reading a split file again brings its sections up to date.
    guard !file.isSplit || (file == old && !hasSectionPastEnd(file)) else { return false }
    if !skips.isEmpty, let misfit = skips[location.cueProblemKey] {
      guard misfit.rejectedAt != nil else { return false }
      skip(location.cueProblemKey, misfit)
    }
    trackCount += file.isSplit ? known.sections[file.track.id]?.count ?? 1 : 1
    known.claim(file.track.id, changedTo: file == old ? nil : file)
    if file != old { scanChanges.append(.file(file)) }
    return true
  }

  /// A download that was cut short claims its full length, until analysis finds the true one.
  private func hasSectionPastEnd(_ file: LibraryFile) -> Bool {
    known.sections[file.track.id, default: []].contains { section in
      section.range.start >= file.track.duration && section.stamp == file.stamp
        && section.folderVersion == file.folderVersion
    }
  }

  /// Whether a sheet is of use depends on its folder, so it is checked again when that changes.
  private mutating func check(_ cue: CueFile, at location: Path, folderVersion: Int) {
    if let earlier = skips[location], earlier.rejectedAt == folderVersion {
      return skip(location, earlier)
    }
    let problem = cue.problem
    let rejectedAt = problem?.code == nil ? folderVersion : nil
    skip(location, Skip(name: cue.name.text, reason: problem?.reason, rejectedAt: rejectedAt))
  }

  private mutating func read(_ name: Path, in contents: FolderContents, status: FileStatus) {
    let location = contents.root / name
    var looksLikeAudio = name.hasAudioExtension
    do throws(Failure) {
      let opened = try File(location)
      let format = try Format.of(opened).format
      // Anything unknown is taken for an MP3, and the names of photos and films are not for DJs.
      looksLikeAudio = looksLikeAudio || (format != .mp3 && !format.mayBeFilm)
      guard trackCount < limit else {
        let reason =
          looksLikeAudio ? "the library is full at \(limit) tracks (see --max-tracks)" : nil
        return skip(location, Skip(name: name.text, reason: reason, rejectedAt: nil))
      }
      var description = try describe(location)
      if let old = known.unclaimed(at: location), old.stamp == status.stamp,
        let analysis = old.analysis
      {
        description.track.duration = analysis.duration
      }
      let reading = FileReading(description, name: name, in: contents)
      var file = try LibraryFile(
        describedAs: reading.whole, file: opened, folder: contents.root, name: name, shownName: name
      )
      file.setPicture(contents.cover(for: file.track))
      // A sheet that the system could not read just now is tried again at the next scan.
      file.folderVersion = contents.hasUnreadCueFile ? -1 : contents.version
      if let (shown, reason) = reading.cueProblem {
        skip(
          location.cueProblemKey, Skip(name: shown.text, reason: reason, rejectedAt: status.touched)
        )
      }
      trackCount += max(reading.parts.count, 1)
      let original = known.original(of: &file, identity: status.identity)
      if original == nil, known.unclaimed(at: location) != nil {
        replacements.append((file, reading.parts))
      } else {
        accept(file, parts: reading.parts, as: original)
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
  private mutating func markMissing(_ file: LibraryFile) {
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
        let sections = known.sections[missing.track.id, default: []].filter { !$0.track.isMissing }
        accept(duplicate, parts: sections.map(CueTrack.init), as: file)
        markSectionsMissing(of: missing)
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
    markSectionsMissing(of: missing)
  }

  /// The sections go on pointing at the file of `whole`.
  private mutating func markSectionsMissing(
    of whole: LibraryFile, except kept: Set<TrackID> = []
  ) {
    for old in known.sections[whole.track.id, default: []] where !kept.contains(old.track.id) {
      var section = old
      section.folder = whole.folder
      section.name = whole.name
      section.missingSince = old.missingSince ?? now
      if section != old { scanChanges.append(.file(section)) }
    }
  }

  private mutating func accept(_ found: LibraryFile, parts: [CueTrack], as original: LibraryFile?) {
    var file = found
    file.isSplit = !parts.isEmpty
    if let original {
      file.track.id = original.track.id
      known.claim(original.track.id, changedTo: file)
    }
    let sections = file.sections(parts)
    scanChanges += ([file] + sections).map(ScanChange.file)
    markSectionsMissing(of: file, except: Set(sections.map(\.track.id)))
    known.sections[file.track.id] = sections.isEmpty ? nil : sections
  }

  private mutating func skip(_ location: Path, _ skip: Skip) {
    skipCount += 1
    guard skipCount <= max(limit, 1000) else { return }
    let earlier = skips.removeValue(forKey: location)
    if earlier != skip { scanChanges.append(.skip(location, skip)) }
  }
}

extension Path {
  /// A file with one of these extensions is reported if it cannot be played.
  private static let audioExtensions: Set = [
    "mp3", "mp2", "flac", "ogg", "oga", "opus", "spx", "m4a", "m4b", "m4p", "aac", "aax", "wav",
    "w64",
    "aif", "aiff", "aifc", "caf", "au", "wma", "ape", "wv", "tta", "tak", "shn", "mpc", "dsf",
    "dff",
    "mka", "weba", "ac3", "eac3", "dts", "amr",
  ]

  var hasAudioExtension: Bool { Self.audioExtensions.contains(stemAndExtension.extension) }
}

extension CueTrack {
  fileprivate init(_ section: LibraryFile) {
    var description = Description()
    description.track = section.track
    description.track.isAnalysed = false
    description.filing = section.filing
    self.init(range: section.range, description: description)
  }
}
