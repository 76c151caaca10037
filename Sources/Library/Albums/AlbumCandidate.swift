import Core
import Media
import Posix

/// Tracks of one album name that are taken to be one album, and may yet be joined with others.
struct AlbumCandidate {
  /// A track's place on an album.
  private struct Slot: Hashable {
    let disc: Int
    let side: String?
    let number: Int
  }

  private static let variousNames: Set = [
    "various artists", "various", "va", "v.a.", "v/a", "verschiedene interpreten",
    "varios artistas",
    "artistes divers", "artisti vari", "diverse", "разные исполнители",
  ]

  private(set) var files: [SharedFile]
  let folder: Path
  private(set) var releaseID: String?
  /// The album artist, or else the one artist of all the tracks. It is nil for a compilation.
  let maker: String?
  let hasAlbumArtist: Bool
  private(set) var years: Set<Int>
  private var slots: Set<Slot>

  /// `files` are in one folder, and have one album artist or none. `disc` overrides their own.
  init(_ files: [SharedFile], in folder: Path, disc: Int? = nil) {
    self.files = files
    self.folder = folder
    releaseID = files.lazy.compactMap(\.value.filing.releaseID).first
    years = Set(files.compactMap(\.value.track.year))
    slots = Set(
      files.map(\.value.track).compactMap { track in
        track.number.map { Slot(disc: disc ?? track.disc ?? 1, side: track.side, number: $0) }
      })
    let albumArtist = files.first?.value.track.albumArtist?.foldedName
    let artists = Set(files.map { $0.value.track.artists.first ?? "" }.map(\.foldedName))
    let isCompilation =
      files.contains(where: \.value.filing.isCompilation)
      || albumArtist.map(Self.variousNames.contains) ?? (artists.count > 1)
    hasAlbumArtist = albumArtist != nil
    maker = isCompilation ? nil : albumArtist ?? artists.first
  }

  /// Two of its tracks have one number.
  var hasClash: Bool { slots.count < files.count { $0.value.track.number != nil } }

  /// Whether `other`, which has the same maker or release, is more of this album.
  func accepts(_ other: AlbumCandidate) -> Bool {
    guard slots.isDisjoint(with: other.slots) else { return false }
    if let releaseID, let otherID = other.releaseID { return releaseID == otherID }
    if maker == nil { return true }
    // With neither an album artist nor numbers, only the folder tells two albums apart.
    let isNumbered = !slots.isEmpty && !other.slots.isEmpty
    guard (hasAlbumArtist && other.hasAlbumArtist) || isNumbered || folder == other.folder else {
      return false
    }
    let isOtherDisc = isNumbered && Set(slots.map(\.disc)).isDisjoint(with: other.slots.map(\.disc))
    return isOtherDisc || years.isEmpty || other.years.isEmpty
      || !years.isDisjoint(with: other.years)
  }

  mutating func add(_ other: AlbumCandidate) {
    files += other.files
    releaseID = releaseID ?? other.releaseID
    years.formUnion(other.years)
    slots.formUnion(other.slots)
  }

  /// The numbers run from 1 without a gap.
  var isComplete: Bool { slots.count == files.count && slots.map(\.number).max() == slots.count }
}
