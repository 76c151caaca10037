import Core
import Posix

/// The tracks that were known before a scan, to be matched with the files that it meets.
struct KnownFiles {
  private static let maxLinks = 16

  private let folders: [Path]
  private let all: [TrackID: SharedFile]
  /// Tracks by the hash of their location, which takes far less memory than the path.
  private var byLocation: [Int: SharedFile] = [:]
  /// Built lazily, as most scans find nothing changed and never need it.
  private lazy var byFingerprint = Dictionary(
    grouping: all.values.filter { $0.value.owner == nil }, by: \.value.fingerprint)
  /// For each fingerprint looked up so far, the tracks that are no longer where they were.
  private var displaced: [String: [SharedFile]] = [:]
  private var changed: [TrackID: SharedFile] = [:]
  /// The library's tracks that the scan has not yet matched with a file.
  private(set) var unclaimed: [TrackID: SharedFile]

  init(_ catalog: Catalog, folders: [Path]) {
    self.folders = folders
    all = catalog.files
    unclaimed = all.filter { $0.value.value.owner == nil }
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

  /// The known track that `file` corresponds to, under this name or any other.
  mutating func original(of file: LibraryFile, identity: FileStatus.Identity) -> LibraryFile? {
    if let here = unclaimed(at: file.location), here.fingerprint == file.fingerprint { return here }
    guard let duplicates = byFingerprint[file.fingerprint] else { return nil }
    // The walk visits a file with two names only once, and this time may have found the other name.
    let linked = duplicates.prefix(Self.maxLinks).filter {
      (try? FileStatus(of: $0.value.location).identity) == identity
    }
    let moved = displaced[file.fingerprint] ?? duplicates.filter { hasLeft($0.value) }
    displaced[file.fingerprint] = moved
    func likelihood(_ other: SharedFile) -> Int {
      (other.value.missingSince == nil ? 2 : 0) + (other.value.name.name == file.name.name ? 1 : 0)
    }
    return (linked + moved).filter { unclaimed[$0.value.track.id] != nil }
      .max { likelihood($0) < likelihood($1) }?.value
  }

  /// A known track with the same contents as `file`, which this scan has found.
  mutating func survivingDuplicate(of file: LibraryFile) -> LibraryFile? {
    let duplicates = byFingerprint[file.fingerprint] ?? []
    return duplicates.lazy.filter { [unclaimed] in unclaimed[$0.value.track.id] == nil }
      .map { [changed] in (changed[$0.value.track.id] ?? $0).value }
      .first { $0.fingerprint == file.fingerprint && $0.missingSince == nil }
  }

  private func hasLeft(_ file: LibraryFile) -> Bool {
    guard folders.contains(file.folder), let there = try? File(file.location) else { return true }
    return (try? LibraryFile.fingerprint(of: there)) != file.fingerprint
  }
}
