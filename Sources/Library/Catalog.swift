package import Core
package import Media

/// Every track that is known, by id: the library's, the rooms' uploads, and those that are missing.
package struct Catalog: Sendable {
  package private(set) var files: [TrackID: SharedFile] = [:]
  package private(set) var listedCount = 0
  private var albums: [String: Set<TrackID>] = [:]

  package init() {}

  package subscript(id: TrackID) -> LibraryFile? { files[id]?.value }

  package func tracks(ofAlbum id: String) -> [LibraryFile] {
    albums[id]?.compactMap { self[$0] } ?? []
  }

  package mutating func put(_ file: SharedFile) {
    let track = file.value.track
    remove(track.id)
    files[track.id] = file
    if file.value.isListed { listedCount += 1 }
    if let album = track.albumID, !track.isMissing, !file.value.isSplit {
      albums[album, default: []].insert(track.id)
    }
  }

  package mutating func remove(_ id: TrackID) {
    guard let old = files.removeValue(forKey: id)?.value else { return }
    if old.isListed { listedCount -= 1 }
    guard let album = old.track.albumID else { return }
    albums[album]?.remove(id)
    if albums[album]?.isEmpty == true { albums[album] = nil }
  }

  /// A scanned file with its known analysis added, if the contents have not changed.
  package func withKnownAnalysis(_ found: LibraryFile) -> LibraryFile {
    guard let old = self[found.track.id], let analysis = old.analysis, old.stamp == found.stamp,
      old.fingerprint == found.fingerprint, old.range == found.range,
      found.digest == nil || found.digest == old.digest
    else { return found }
    var file = found
    file.adopt(analysis)
    file.digest = old.digest
    return file
  }

  /// The index of the whole file that `section` is a part of, once that is analysed.
  package func seekIndex(for section: LibraryFile) -> SeekIndex? {
    guard let whole = section.section.flatMap({ self[$0.whole] }), whole.stamp == section.stamp
    else { return nil }
    return whole.analysis?.index
  }

  /// Whether `second` is the track after `first` on one album.
  func areConsecutive(_ first: QueueEntry?, _ second: QueueEntry?)
    -> Bool
  {
    guard let first = first.flatMap({ self[$0.track]?.track }),
      let second = second.flatMap({ self[$0.track]?.track }),
      first.albumID != nil, first.albumID == second.albumID
    else { return false }
    guard let before = first.number, let after = second.number else {
      return NaturalOrder(first.path) < NaturalOrder(second.path)
    }
    let discStep = (second.disc ?? 1) &- (first.disc ?? 1)
    let isNextSide = (first.side ?? "") < (second.side ?? "")
    let isNextPart = discStep == 1 || (discStep == 0 && isNextSide)
    let isSameRun = first.side == second.side || isNextPart
    return (after &- before == 1 && (0...1).contains(discStep) && isSameRun)
      || (after == 1 && isNextPart)
  }
}
