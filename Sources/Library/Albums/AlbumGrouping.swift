import Core
import Crypto
import Media
import Posix

/// Decides which tracks are one album. No file can tell that by itself: two albums may have one name
/// and artist, and one album may be spread over many folders.
package struct AlbumGrouping {
  /// Bounds the work for a name such as "Unknown Album".
  private static let maxCandidatesTried = 32
  /// So many artists, whose tracks together are numbered from 1 on, make a compilation without a tag.
  private static let minCompilationArtists = 3

  private var changes: [ScanChange] = []
  /// The discs of tracks whose folders have no disc's label.
  private var discs: [TrackID: Int] = [:]

  /// The tracks whose album or disc is not what `catalog` says.
  package static func changes(in catalog: Catalog) -> [ScanChange] {
    var grouping = AlbumGrouping()
    for files in filesByName(in: catalog) { grouping.group(files) }
    return grouping.changes
  }

  /// Names that differ only in case, or that one release has had, count as one.
  private static func filesByName(in catalog: Catalog) -> some Sequence<[SharedFile]> {
    var bySpelling: [String: [SharedFile]] = [:]
    for file in catalog.files.values where file.value.isListed {
      if let album = file.value.track.album { bySpelling[album, default: []].append(file) }
    }
    var byName: [String: [SharedFile]] = [:]
    var nameOfRelease: [String: String] = [:]
    for (spelling, files) in bySpelling.sorted(by: { $0.key < $1.key }) {
      let folded = spelling.foldedName
      for file in files {
        let release = file.value.filing.releaseID
        let name = release.flatMap { nameOfRelease[$0] } ?? folded
        if let release { nameOfRelease[release] = name }
        byName[name, default: []].append(file)
      }
    }
    return byName.values
  }

  private mutating func group(_ files: [SharedFile]) {
    var taken: Set<String> = []
    for album in Self.joining(candidates(among: files)) {
      guard let first = album.files.first?.value, var id = first.plainAlbumID else { continue }
      if taken.contains(id) { id = Digest(of: id + first.track.id.text).text(length: 14) }
      taken.insert(id)
      for track in album.files.map(\.value.track) {
        let disc = discs[track.id] ?? track.disc
        if track.albumID != id || track.disc != disc {
          changes.append(.album(track.id, album: id, disc: disc))
        }
      }
    }
  }

  /// The files by folder, and within a folder by whatever shows several albums. In order of path.
  private mutating func candidates(among files: [SharedFile]) -> [AlbumCandidate] {
    let sorted = files.sorted {
      let (left, right) = ($0.value, $1.value)
      return left.name == right.name
        ? left.track.id.text < right.track.id.text
        : left.name.bytes.lexicographicallyPrecedes(right.name.bytes)
    }
    let folders = sorted.grouped { $0.value.location.parent }
      .map { (folder: $0[0].value.albumFolder, files: $0) }
      .grouped(by: \.folder).map { (folder: $0[0].folder, files: $0.flatMap(\.files)) }
    if folders.count > 1 { numberDiscs(in: folders) }
    return folders.flatMap { folder, files in
      files.grouped { [$0.value.filing.releaseID, $0.value.track.albumArtist?.foldedName] }
        .flatMap { Self.parting(AlbumCandidate($0, in: folder, disc: discs[$0[0].value.track.id])) }
    }
  }

  /// Numbers subfolders such as "Live" and "Studio" in order, unless they hold the same songs.
  private mutating func numberDiscs(in folders: [(folder: Path, files: [SharedFile])]) {
    let parts = folders.filter { $0.folder.holdsPartOfAlbum(of: $0.files[0].value.track) }
    for siblings in parts.grouped(by: \.folder.parent) where siblings.count > 1 {
      let tracks = siblings.flatMap(\.files).map(\.value.track)
      let together = AlbumCandidate(siblings.flatMap(\.files), in: siblings[0].folder)
      guard tracks.contains(where: { $0.disc == nil }), together.hasClash,
        together.years.count <= 1,
        2 * Set(tracks.map(\.title)).count > tracks.count
      else { continue }
      let ordered = siblings.sorted { NaturalOrder($0.folder.text) < NaturalOrder($1.folder.text) }
      for (index, part) in ordered.enumerated() {
        for file in part.files { discs[file.value.track.id] = index + 1 }
      }
    }
  }

  /// Clashing numbers in one folder mean several albums if their years, artists or formats sort them out.
  private static func parting(_ candidate: AlbumCandidate) -> [AlbumCandidate] {
    guard candidate.hasClash else { return [candidate] }
    let splits = [
      candidate.files.grouped(by: \.value.track.year),
      candidate.files.grouped(by: \.value.track.artists.first),
      candidate.files.grouped(by: \.value.name.stemAndExtension.extension),
    ]
    return splits.map { $0.map { AlbumCandidate($0, in: candidate.folder) } }
      .first { $0.allSatisfy { $0.files.count > 1 && !$0.hasClash } } ?? [candidate]
  }

  private static func joining(_ candidates: [AlbumCandidate]) -> [AlbumCandidate] {
    guard candidates.count > 1 else { return candidates }
    var albums: [AlbumCandidate] = []
    var byMaker: [String?: [Int]] = [:]
    var byRelease: [String: [Int]] = [:]
    for candidate in candidates {
      let ofRelease = candidate.releaseID.flatMap { byRelease[$0] } ?? []
      let tried =
        ofRelease.suffix(maxCandidatesTried)
        + byMaker[candidate.maker, default: []].suffix(maxCandidatesTried)
      if let index = tried.first(where: { albums[$0].accepts(candidate) }) {
        albums[index].add(candidate)
        continue
      }
      byMaker[candidate.maker, default: []].append(albums.count)
      if let release = candidate.releaseID { byRelease[release, default: []].append(albums.count) }
      albums.append(candidate)
    }
    var all = albums[0]
    for other in albums.dropFirst() { all.add(other) }
    let isUntaggedCompilation =
      byMaker.count >= minCompilationArtists && byRelease.count <= 1 && all.years.count <= 1
      && all.isComplete
    return isUntaggedCompilation ? [all] : albums
  }
}

extension Array {
  /// The groups keep the order in which their first elements come.
  func grouped<Key: Hashable>(by key: (Element) -> Key) -> [[Element]] {
    var places: [Key: Int] = [:]
    var groups: [[Element]] = []
    for element in self {
      let own = key(element)
      let place = places[own] ?? groups.count
      if place == groups.count {
        places[own] = place
        groups.append([])
      }
      groups[place].append(element)
    }
    return groups
  }
}
