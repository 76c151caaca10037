import Core
import Posix

/// The tracks that were known before a scan, to be matched with the files that it meets.
struct KnownFiles {
  private let folders: [Path]
  private let all: [TrackID: SharedFile]
  /// By the location's hash, which takes far less memory.
  private var byLocation: [Int: SharedFile] = [:]
  /// Most scans find nothing changed, and never need it.
  private lazy var byFingerprint = Dictionary(
    grouping: all.values.filter { $0.value.owner == nil }, by: \.value.fingerprint)
  /// For each fingerprint looked up so far, the tracks that are no longer where they were.
  private var displaced: [String: [SharedFile]] = [:]
  private(set) var unclaimed: [TrackID: SharedFile]

  init(_ catalog: Catalog, folders: [Path]) {
    (self.folders, all) = (folders, catalog.files)
    unclaimed = all.filter { $0.value.value.owner == nil }
    for file in unclaimed.values {
      let location = file.value.location.hashValue
      // Of several tracks that have been at one place, the last to be seen there has it.
      let rival = byLocation[location].map { $0.value.missingSince ?? .max } ?? .min
      if file.value.missingSince ?? .max > rival { byLocation[location] = file }
    }
  }

  func unclaimed(at location: Path) -> LibraryFile? {
    let file = byLocation[location.hashValue].flatMap { unclaimed[$0.value.track.id]?.value }
    return file?.location == location ? file : nil
  }

  mutating func claim(_ id: TrackID) { unclaimed[id] = nil }

  /// The track that `file` is, if it was known under any name.
  mutating func original(of file: LibraryFile) -> LibraryFile? {
    if let here = unclaimed(at: file.location), here.fingerprint == file.fingerprint { return here }
    guard let twins = byFingerprint[file.fingerprint] else { return nil }
    let moved = (displaced[file.fingerprint] ?? twins.filter { hasLeft($0.value) }).filter {
      unclaimed[$0.value.track.id] != nil
    }
    displaced[file.fingerprint] = moved
    return (moved.first { $0.value.name.name == file.name.name } ?? moved.first)?.value
  }

  /// A file with the same contents that this scan has met, as when a move was a copy, then a delete.
  mutating func survivingTwin(of file: LibraryFile) -> LibraryFile? {
    let twins = byFingerprint[file.fingerprint]
    return twins?.first {
      unclaimed[$0.value.track.id] == nil && !hasLeft($0.value)
    }?.value
  }

  private func hasLeft(_ file: LibraryFile) -> Bool {
    guard folders.contains(file.folder), let there = try? File(file.location) else { return true }
    return (try? LibraryFile.fingerprint(of: there)) != file.fingerprint
  }
}
