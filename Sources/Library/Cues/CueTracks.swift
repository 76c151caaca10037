import Core
package import Media
package import Posix

/// One of the tracks that a cue sheet makes of a file.
package struct CueTrack: Sendable {
  package let range: TimeRange
  package var description: Description
}

extension CueSheet {
  private static let minLength = MediaTime(.milliseconds(100))
  /// A pause this long before the first track holds a hidden one.
  private static let minHiddenLength = MediaTime(.seconds(5))

  /// The tracks in the sheet's file with index `file`, which `whole` describes. The pause before a
  /// track ends the one before it, as on a CD, so the tracks join without a gap.
  package func tracks(in file: Int, describedAs whole: Description) throws(Failure) -> [CueTrack] {
    var listed = entries.filter { $0.file == file }
    guard let first = listed.first else { return [] }
    var starts = listed.map(\.start)
    if file != entries[0].file || listed.count == 1 {
      starts[0] = .zero
    } else if first.start >= Self.minHiddenLength {
      listed.insert(Entry(number: 0, file: file, fields: [.title: ["Hidden track"]]), at: 0)
      starts.insert(.zero, at: 0)
    }
    let ends = starts.dropFirst() + [.indefinite]
    return try listed.indices.map { index throws(Failure) in
      let entry = listed[index]
      let end = ends[ends.startIndex + index]
      guard starts[index] + Self.minLength <= whole.track.duration || index == 0 else {
        throw Failure("track \(entry.number) starts after the audio has ended")
      }
      guard starts[index] + Self.minLength <= end else {
        throw Failure("track \(entry.number) does not start before the next one")
      }
      var description = describe(entry, in: whole)
      description.track.duration = min(end, whole.track.duration) - starts[index]
      return CueTrack(range: TimeRange(start: starts[index], end: end), description: description)
    }
  }

  /// What the sheet leaves out comes from the file's tags.
  private func describe(_ entry: Entry, in whole: Description) -> Description {
    let file = whole.track
    let fileFields: [Field: [String]] = [
      .title: ["Track \(entry.number)"],
      .album: [file.album ?? file.title], .genre: file.genres,
      .artist: fields[.albumArtist] ?? file.artists,
      .albumArtist: file.albumArtist.map { [$0] } ?? [],
    ]
    var part = Description(fields: fileFields.merging(fields) { $1 }.merging(entry.fields) { $1 })
    part.track.number = entry.number
    part.track.disc = part.track.disc ?? file.disc
    part.track.year = part.track.year ?? file.year
    part.track.hasCover = file.hasCover
    part.filing.albumSort = whole.filing.albumSort
    part.filing.releaseID = whole.filing.releaseID
    part.filing.isCompilation = whole.filing.isCompilation
    let credits = part.filing.credits.isEmpty ? part.track.plainCredits : part.filing.credits
    let known = credits.map { credit in
      whole.filing.credits.first { $0.name == credit.name } ?? credit
    }
    if known != credits { part.filing.credits = known }
    return part
  }
}
