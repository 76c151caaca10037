import Core
import Library
import Media
import Posix
import TestSupport

/// A suite that scans a folder of its own, as the server would.
protocol ScanningSuite {
  var scratch: Scratch { get }
  var catalog: Catalog { get set }
  var skips: [Path: Skip] { get set }
}

extension ScanningSuite {
  var index: LibraryIndex { LibraryIndex(catalog.files.values.map(\.value)) }

  /// As the library lists them.
  func tracks(_ names: [Facet: String] = [:]) -> [Track] {
    var filter = Filter()
    filter.names = names
    var index = index
    return index.tracks(filter, page: Page(offset: 0, limit: 1000)).page
  }

  func groups(_ facet: Facet) -> [Group] {
    var index = index
    return index.groups(facet, Filter(), page: Page(offset: 0, limit: 1000)).page
  }

  /// The titles on each album.
  var albums: [[String]] { groups(.album).map { tracks([.album: $0.id]).map(\.title) } }

  /// Writes a short MP3. `frames` are ID3's, and any longer name is that of a user's frame.
  func song(_ name: String, _ frames: [String: String] = [:]) throws {
    try scratch.write(name, ID3.tag(frames) + shortSong)
  }

  var listed: [Track] { catalog.files.values.filter(\.value.isListed).map(\.value.track) }
  var ids: [String: TrackID] { Dictionary(uniqueKeysWithValues: listed.map { ($0.path, $0.id) }) }
  var reasons: [String] {
    skips.values.compactMap { skip in skip.reason.map { "\(skip.name): \($0)" } }.sorted()
  }

  func tune(_ hertz: Double = 440) throws -> [UInt8] {
    try Signal.mp3(Signal.tone(frames: 0..<11_025, rate: 44_100, hertz: hertz))
  }

  /// Runs a scan. Returns the names of the files that were read, in order.
  @discardableResult mutating func scan(limit: Int = 100) -> [String] {
    nonisolated(unsafe) var read: [String] = []
    var scanner = Scanner(
      folders: [scratch.path], catalog: catalog, skips: skips, limit: limit, now: 1
    ) {
      path throws(Failure) in
      read.append(path.name.text)
      return try describe(path)
    }
    var walk = FolderWalk()
    walk.walk(scratch.path) { [root = scratch.path] in scanner.process($0, in: root) }
    scanner.finish()
    apply(scanner.scanChanges)
    apply(AlbumGrouping.changes(in: catalog))
    return read
  }

  private mutating func apply(_ changes: [ScanChange]) {
    for finding in changes {
      switch finding {
      case .file(let found):
        var file = catalog.withKnownAnalysis(found)
        // The server takes this with the analysis.
        file.digest = file.digest ?? LibraryFile.digest(of: file.location, stamp: file.stamp)
        catalog.put(SharedFile(file))
      case .skip(let path, let skip): skips[path] = skip
      case .album(let id, let album, let disc):
        var file = catalog[id]
        file?.track.albumID = album
        file?.track.disc = disc
        if let file { catalog.put(SharedFile(file)) }
      }
    }
  }

  func move(_ name: String, to other: String) throws {
    try Folder.create((scratch.path / other).parent ?? scratch.path)
    try File.rename(scratch.path / name, to: scratch.path / other)
  }
}

private let shortSong = (try? Signal.mp3(Signal.tone(frames: 0..<6000, rate: 44_100))) ?? []
