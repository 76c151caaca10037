import Core
import Posix

/// The tracks that were known before a scan, to be matched with the files that it meets.
struct KnownFiles {
  private let folders: [Path]
  private var byLocation: [Path: SharedFile] = [:]
  private var byFingerprint: [String: [SharedFile]] = [:]
  /// For each fingerprint looked up so far, the tracks that are no longer where they were.
  private var displaced: [String: [SharedFile]] = [:]
  private(set) var unclaimed: [TrackID: SharedFile]

  init(_ catalog: Catalog, folders: [Path]) {
    self.folders = folders
    unclaimed = catalog.files.filter { $0.value.value.owner == nil }
    for file in unclaimed.values {
      byFingerprint[file.value.fingerprint, default: []].append(file)
      let location = file.value.location
      // Of several tracks that have been at one place, the last to be seen there has it.
      let rival = byLocation[location].map { $0.value.missingSince ?? .max } ?? .min
      if file.value.missingSince ?? .max > rival { byLocation[location] = file }
    }
  }

  func unclaimed(at location: Path) -> LibraryFile? {
    byLocation[location].flatMap { unclaimed[$0.value.track.id]?.value }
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
  func survivingTwin(of file: LibraryFile) -> LibraryFile? {
    byFingerprint[file.fingerprint]?.first {
      unclaimed[$0.value.track.id] == nil && !hasLeft($0.value)
    }?.value
  }

  private func hasLeft(_ file: LibraryFile) -> Bool {
    guard folders.contains(file.folder), let there = try? File(file.location) else { return true }
    return (try? LibraryFile.fingerprint(of: there)) != file.fingerprint
  }
}
