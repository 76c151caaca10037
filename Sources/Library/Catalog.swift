package import Core

/// Every track that has been found, in the order found.
package struct Catalog: Sendable {
  private var files: [LibraryFile] = []
  /// Each file's words, in lower case.
  private var searchTexts: [[UInt8]] = []
  private var places: [TrackID: Int] = [:]

  package init() {}

  package var count: Int { files.count }

  package subscript(id: TrackID) -> LibraryFile? { places[id].map { files[$0] } }

  package mutating func add(_ file: LibraryFile) {
    guard places[file.track.id] == nil else { return }
    let track = file.track
    places[track.id] = files.count
    files.append(file)
    let words = [track.title, track.album ?? "", track.path] + track.artists
    searchTexts.append(Array(words.joined(separator: " ").lowercased().utf8))
  }

  /// Replaces what a header claimed with what was measured.
  package mutating func correctDuration(of id: TrackID, to duration: MediaTime) {
    if let place = places[id] { files[place].track.duration = duration }
  }

  /// The tracks whose title, artists, album or path hold every word of `query`.
  package func search(_ query: String, offset: Int, limit: Int) -> (total: Int, page: [Track]) {
    let words = query.lowercased().split(whereSeparator: \.isWhitespace).map { Array($0.utf8) }
    let matches = files.indices.filter { place in
      words.allSatisfy { searchTexts[place].holds($0) }
    }
    return (matches.count, matches.dropFirst(offset).prefix(limit).map { files[$0].track })
  }
}

extension [UInt8] {
  fileprivate func holds(_ word: [UInt8]) -> Bool {
    indices.contains { self[$0] == word.first && self[$0...].starts(with: word) }
  }
}
