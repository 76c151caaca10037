import Core
import Posix

/// The first value in a request to a helper. The arguments follow it.
enum HelperRequest: Int {
  case describe, analyse, picture, open, seek, read, close
}

/// The first value in a helper's reply.
enum Answer: Int {
  case done, failed, stillWorking
}

extension MediaTime: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(
      value: Int64(try Int(from: &parcel)), timescale: Int32(clamping: try Int(from: &parcel)))
  }

  func pack(into parcel: inout IPCMessage) { parcel.add(Int(value), Int(timescale)) }
}

extension Failure: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(try parcel.take(), code: try Int?(from: &parcel).map(Int32.init(clamping:)))
  }

  func pack(into parcel: inout IPCMessage) { parcel.add(reason, code.map(Int.init)) }
}

extension Chapter: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(
      title: try parcel.take(), start: try parcel.take(), hasPicture: try Int(from: &parcel) != 0)
  }

  func pack(into parcel: inout IPCMessage) { parcel.add(title, start, hasPicture ? 1 : 0) }
}

extension Track: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(id: TrackID(""), path: "", title: try parcel.take())
    artists = try parcel.take()
    album = try parcel.take()
    albumArtist = try parcel.take()
    disc = try parcel.take()
    number = try parcel.take()
    year = try parcel.take()
    genres = try parcel.take()
    duration = try parcel.take()
    chapters = try parcel.take()
    hasCover = try Int(from: &parcel) != 0
    // The description is sent as bytes, since unpacking a `String` cuts it to one short line.
    description = try Path?(from: &parcel)?.text.plainText(limit: Self.descriptionLimit)
  }

  func pack(into parcel: inout IPCMessage) {
    parcel.add(title, artists, album, albumArtist, disc, number, year)
    parcel.add(genres, duration, chapters, hasCover ? 1 : 0, description.map { Path($0) })
  }
}

extension Analysis: Packable {
  init(from parcel: inout IPCMessage) throws(Failure) {
    self.init(
      duration: try parcel.take(), loudness: try parcel.take(), peak: try parcel.take(),
      index: SeekIndex(step: try parcel.take(), offsets: try parcel.take()))
  }

  func pack(into parcel: inout IPCMessage) {
    parcel.add(duration, loudness, peak, index.step, index.offsets)
  }
}
