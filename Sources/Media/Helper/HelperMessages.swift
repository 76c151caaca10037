import Core
import Posix

/// The first value in a request to a helper. The arguments follow it.
enum HelperRequest: Int {
  case describe, analyse, picture, open, seek, read, close, stream, lyrics
}

/// The first value in a helper's reply.
enum ReplyStatus: Int {
  case done, failed, stillWorking
}

extension MediaTime: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(
      value: Int64(try Int(from: &message)), timescale: Int32(clamping: try Int(from: &message)))
  }

  func pack(into message: inout IPCMessage) { message.add(Int(value), Int(timescale)) }
}

extension Failure: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(try message.take(), code: try Int?(from: &message).map(Int32.init(clamping:)))
  }

  func pack(into message: inout IPCMessage) { message.add(reason, code.map(Int.init)) }
}

extension Chapter: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(
      title: try message.take(), start: try message.take(), hasPicture: try Int(from: &message) != 0
    )
  }

  func pack(into message: inout IPCMessage) { message.add(title, start, hasPicture ? 1 : 0) }
}

extension Track: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(id: TrackID(""), path: "", title: try message.take())
    artists = try message.take()
    album = try message.take()
    albumArtist = try message.take()
    disc = try message.take()
    side = try message.take()
    number = try message.take()
    year = try message.take()
    genres = try message.take()
    duration = try message.take()
    chapters = try message.take()
    hasCover = try Int(from: &message) != 0
    // The description is sent as bytes, since unpacking a `String` cuts it to one short line.
    description = try Path?(from: &message)?.text.plainText(limit: Self.descriptionLimit)
  }

  func pack(into message: inout IPCMessage) {
    message.add(title, artists, album, albumArtist, disc, side, number, year)
    message.add(genres, duration, chapters, hasCover ? 1 : 0, description.map { Path($0) })
  }
}

extension Filing.Credit: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(name: try message.take(), sortName: try message.take(), id: try message.take())
  }

  func pack(into message: inout IPCMessage) { message.add(name, sortName, id) }
}

extension Description: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init()
    track = try message.take()
    filing.credits = try message.take()
    filing.albumSort = try message.take()
    filing.releaseID = try message.take()
    filing.isCompilation = try Int(from: &message) != 0
    cueText = try Path?(from: &message)?.text
    cuePoints = try message.take()
    isFilm = try Int(from: &message) != 0
  }

  func pack(into message: inout IPCMessage) {
    message.add(track, filing.credits, filing.albumSort, filing.releaseID)
    message.add(filing.isCompilation ? 1 : 0, cueText.map { Path($0) }, cuePoints, isFilm ? 1 : 0)
  }
}

extension PictureShape: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    let width = try Int(from: &message)
    guard let height = try Int?(from: &message) else {
      self = .within(width)
      return
    }
    self = .on(Canvas(width: width, height: height, isPNG: try Int(from: &message) != 0))
  }

  func pack(into message: inout IPCMessage) {
    switch self {
    case .within(let size): message.add(size, Int?.none)
    case .on(let canvas): message.add(canvas.width, Int?(canvas.height), canvas.isPNG ? 1 : 0)
    }
  }
}

extension TimeRange: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(start: try message.take(), end: try message.take())
  }

  func pack(into message: inout IPCMessage) { message.add(start, end) }
}

extension SeekIndex: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(step: try message.take(), offsets: try RawArray(from: &message).elements)
  }

  func pack(into message: inout IPCMessage) { message.add(step, RawArray(offsets)) }
}

extension Analysis: Packable {
  init(from message: inout IPCMessage) throws(Failure) {
    self.init(
      duration: try message.take(), loudness: try message.take(), peak: try message.take(),
      index: try message.take())
    audioHash = try message.take()
  }

  func pack(into message: inout IPCMessage) {
    message.add(duration, loudness, peak, index, audioHash)
  }
}
