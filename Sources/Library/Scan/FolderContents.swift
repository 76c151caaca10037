import Core
import Crypto
import Posix

/// What a folder tells about the audio files in it: their cover, their disc and their cue sheets.
package final class FolderContents {
  /// The names of cover pictures, the best first. Windows Media Player writes the last two.
  private static let coverNames = [
    "cover", "folder", "front", "album", "artwork", "albumart", "albumartsmall",
  ]
  private static let pictureExtensions = ["jpg", "jpeg", "png", "webp", "gif", "bmp"]
  static let maxCueSheets = 2000
  /// A larger folder is not read again whenever a file is added to it.
  private static let maxAlbumFiles = 100

  let root: Path
  /// Relative to `root`, as `children` are.
  let name: Path
  let children: [Path]
  let parent: FolderContents?

  init(root: Path, name: Path, children: [Path], parent: FolderContents?) {
    self.root = root
    self.name = name
    self.children = children
    self.parent = parent
  }

  /// Set if the folder holds one disc of an album.
  private(set) lazy var disc = parent?.disc(in: self)

  /// The folder's own, or else that of the album whose disc it holds.
  private lazy var cover: LibraryFile.Picture? = {
    guard ownCover == nil, let disc, let parent else { return ownCover }
    return (parent.isAlbumFolder(for: disc) ? parent.cover : nil)
      ?? parent.cover(ofDiscs: disc.stem)
  }()

  private(set) lazy var cueFiles = children.filter { $0.hasExtension("cue") }
    .prefix(Self.maxCueSheets).map { CueFile(name: $0, in: self) }

  /// The sheets that may describe this folder's files. One in the parent names them by a path.
  var nearbyCueFiles: [CueFile] { cueFiles + (parent?.cueFilesWithPaths ?? []) }

  /// Changes when the folder's files must be read again though they are the same. It is 0 for a folder
  /// with no disc number and no cue sheet.
  private(set) lazy var version: Int = {
    guard disc != nil || !nearbyCueFiles.isEmpty else { return 0 }
    if !cueFiles.isEmpty, children.count <= Self.maxAlbumFiles { return listingVersion }
    return Self.hash("\(disc?.number ?? 0) \(nearbyCueFiles.map(\.touched))".utf8)
  }()

  /// Changes with the names in the folder too, as they decide which file a sheet means.
  private(set) lazy var listingVersion = Self.hash(
    "\(disc?.number ?? 0) \(nearbyCueFiles.map(\.touched))".utf8 + children.flatMap(\.name.bytes))

  var hasUnreadCueFile: Bool {
    nearbyCueFiles.contains {
      if case .failure(let failure) = $0.sheet { failure.code != nil } else { false }
    }
  }

  func cover(for track: Track) -> LibraryFile.Picture? {
    guard cover == nil, let above = parent?.ownCover else { return cover }
    return (root / name).holdsPartOfAlbum(of: track) ? above : nil
  }

  private(set) lazy var foldedNames = Set(children.map(\.name.text.foldedName))
  private(set) lazy var audioFiles = children.filter(\.hasAudioExtension)
  private lazy var ownCover = Self.cover(among: children, in: root)
  private lazy var cueFilesWithPaths = cueFiles.filter(\.namesPaths)
  private var discCovers: [String: LibraryFile.Picture?] = [:]
  /// The children that have a disc's label, by the label's stem.
  private lazy var labelled = Dictionary(
    grouping: children.compactMap { child in DiscLabel(in: child.name.text).map { (child, $0) } }
  ) { $0.1.stem.foldedName }

  private static func hash(_ bytes: some Sequence<UInt8>) -> Int {
    Digest(of: Array(bytes)).bytes.prefix(7).reduce(1) { $0 << 8 | Int($1) }
  }

  private func isAlbumFolder(for disc: DiscLabel) -> Bool {
    disc.stem.isEmpty || (root / name).name.text.mentions(disc.stem)
  }

  private func disc(in child: FolderContents) -> DiscLabel? {
    let text = child.name.name.text
    guard let label = DiscLabel(in: text) else {
      guard text.lowercased().hasPrefix("bonus"),
        let last = labelled[""]?.map(\.1).filter(\.isCertain).map(\.number).max()
      else { return nil }
      return DiscLabel(stem: "", number: last + 1, isCertain: true, standsApart: true)
    }
    let numbers = Set(labelled[label.stem.foldedName]?.map(\.1.number) ?? [])
    if label.isCertain {
      return label.stem.isEmpty || label.number < 10 || numbers.count > 1 ? label : nil
    }
    // "Part 2" is a disc only beside "Part 1".
    let isSeries = numbers.count > 1 && numbers.max() == numbers.count
    return isSeries && isAlbumFolder(for: label) ? label : nil
  }

  /// The first cover in any of one album's disc folders.
  private func cover(ofDiscs stem: String) -> LibraryFile.Picture? {
    if let known = discCovers[stem] { return known }
    let found = labelled[stem.foldedName]?.lazy.compactMap { [root] folder, _ in
      let names = (try? Folder.visibleNames(in: root / folder)) ?? []
      return Self.cover(among: names.map { folder / $0 }, in: root)
    }.first
    discCovers[stem] = found
    return found
  }

  /// Only a picture that is named as a cover counts, as any other might be private.
  private static func cover(among names: [Path], in root: Path) -> LibraryFile.Picture? {
    let ranked = names.compactMap { name -> (rank: Int, name: Path)? in
      guard pictureExtensions.contains(where: name.hasExtension) else { return nil }
      let lower = name.stemAndExtension.stem.lowercased()
      let isLarge = lower.hasPrefix("albumart_") && lower.hasSuffix("large")
      return coverNames.firstIndex(of: isLarge ? "albumart" : lower).map { ($0, name) }
    }
    for (_, name) in ranked.sorted(by: { $0.rank < $1.rank }) {
      guard let status = try? FileStatus(of: root / name), status.isRegularFile, status.size > 0
      else { continue }
      return LibraryFile.Picture(name: name, modified: status.stamp.modified)
    }
    return nil
  }
}

extension Path {
  /// `suffix` is in lower case. This is quicker than `stemAndExtension`.
  fileprivate func hasExtension(_ suffix: String) -> Bool {
    let ending = bytes.suffix(suffix.utf8.count + 1)
    return ending.first == UInt8(ascii: ".")
      && ending.dropFirst().elementsEqual(suffix.utf8) { $0 | 0x20 == $1 }
  }
}
