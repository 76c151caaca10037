import Core
import Media
import Posix

/// The tracks that were known before a scan, to be matched with the files that it meets. A file that a
/// cue sheet splits is matched as a whole, and its sections follow.
struct KnownFiles {
  private static let maxLinks = 16

  private let folders: [Path]
  private let all: [TrackID: SharedFile]
  /// Tracks by the hash of their location, which takes far less memory than the path.
  private var byLocation: [Int: SharedFile] = [:]
  /// Built lazily, as most scans find nothing changed and never need it.
  private lazy var byFingerprint = Dictionary(
    grouping: all.values.filter(\.value.isMatched), by: \.value.fingerprint)
  private lazy var byAudioHash = Dictionary(
    grouping: all.values.filter(\.value.isMatched), by: \.value.analysis?.audioHash)
  /// For each fingerprint looked up so far, the tracks that are no longer where they were.
  private var displaced: [String: [SharedFile]] = [:]
  private var changed: [TrackID: SharedFile] = [:]
  /// The library's tracks that the scan has not yet matched with a file.
  private(set) var unclaimed: [TrackID: SharedFile]
  /// By the id of the whole file, in order. Some may be missing.
  var sections: [TrackID: [LibraryFile]] = [:]

  init(_ catalog: Catalog, folders: [Path]) {
    self.folders = folders
    all = catalog.files
    unclaimed = all.filter(\.value.value.isMatched)
    for file in all.values {
      if let whole = file.value.section?.whole { sections[whole, default: []].append(file.value) }
    }
    sections = sections.mapValues { $0.sorted { $0.range.start < $1.range.start } }
    for file in unclaimed.values {
      let location = file.value.location.hashValue
      // If several tracks have had one location, the track seen there last gets it.
      let rival = byLocation[location].map { $0.value.missingSince ?? .max } ?? .min
      if file.value.missingSince ?? .max > rival { byLocation[location] = file }
    }
  }

  func unclaimed(at location: Path) -> LibraryFile? {
    let file = byLocation[location.hashValue].flatMap { unclaimed[$0.value.track.id]?.value }
    return file?.location == location ? file : nil
  }

  /// Marks a track as found. `file` is the track as it is now, if that differs from what was known.
  mutating func claim(_ id: TrackID, changedTo file: LibraryFile?) {
    unclaimed[id] = nil
    changed[id] = file.map(SharedFile.init)
  }

  /// The known track that `file` corresponds to, under this name or any other. This takes the file's
  /// digest if only that can tell.
  mutating func original(of file: inout LibraryFile, identity: FileStatus.Identity) -> LibraryFile?
  {
    guard let lookalikes = byFingerprint[file.fingerprint] else { return nil }
    let isUnique = lookalikes.count == 1
    if let here = unclaimed(at: file.location), Self.isSame(&file, as: here, isUnique: isUnique) {
      return here
    }
    // The walk visits a file with two names only once, and this time may have found the other name.
    let linked = lookalikes.prefix(Self.maxLinks).map(\.value).first {
      unclaimed[$0.track.id] != nil && $0.missingSince == nil && $0.location != file.location
        && (try? FileStatus(of: $0.location).identity) == identity
    }
    if let linked { return linked }
    let moved = displaced[file.fingerprint] ?? lookalikes.filter { hasLeft($0.value) }
    displaced[file.fingerprint] = moved
    let candidates = moved.map(\.value).filter {
      unclaimed[$0.track.id] != nil && Self.isSame(&file, as: $0, isUnique: isUnique)
    }
    func likelihood(_ other: LibraryFile) -> Int {
      let sharedEnding = zip(other.location.bytes.reversed(), file.location.bytes.reversed())
        .prefix { $0 == $1 }
      return (other.missingSince == nil ? 1 << 20 : 0) + sharedEnding.count
    }
    return candidates.max { likelihood($0) < likelihood($1) }
  }

  /// A known track with the same audio as `file`, which this scan has found.
  mutating func survivingDuplicate(of file: LibraryFile) -> LibraryFile? {
    let retagged = file.analysis?.audioHash.flatMap { byAudioHash[$0] } ?? []
    for lookalike in byFingerprint[file.fingerprint, default: []] + retagged {
      let id = lookalike.value.track.id
      var other = (changed[id] ?? lookalike).value
      guard unclaimed[id] == nil, other.missingSince == nil else { continue }
      if file.digest != nil, other.digest == nil, other.fingerprint == file.fingerprint {
        other.digest = LibraryFile.digest(of: other.location, stamp: other.stamp)
      }
      if file.isCopy(of: other) { return other }
    }
    return nil
  }

  /// Whether `file` is `known`, perhaps moved. `isUnique` says that no other track has its
  /// fingerprint. The file's name and date then suffice, so that a library that moves is not read whole.
  private static func isSame(_ file: inout LibraryFile, as known: LibraryFile, isUnique: Bool)
    -> Bool
  {
    guard file.fingerprint == known.fingerprint else { return false }
    let hasSameName = file.name.name == known.name.name
    let hasSameDate = file.stamp == known.stamp
    if isUnique, hasSameName, hasSameDate { return true }
    guard let digest = known.digest else { return hasSameName || (isUnique && hasSameDate) }
    file.digest = file.digest ?? LibraryFile.digest(of: file.location, stamp: file.stamp)
    return file.digest == digest
  }

  private func hasLeft(_ file: LibraryFile) -> Bool {
    guard file.missingSince == nil, folders.contains(file.folder),
      let there = try? File(file.location),
      (try? LibraryFile.fingerprint(of: there)) == file.fingerprint
    else { return true }
    guard let digest = file.digest, there.status.touched != file.touched else { return false }
    return LibraryFile.digest(of: file.location, stamp: there.status.stamp) != digest
  }
}

extension LibraryFile {
  fileprivate var isMatched: Bool { owner == nil && section == nil }
}
