import Core
import Rooms
import Transport
import Wire

// How the other targets' values are packed.

extension Channel: PackableCase {}
extension Codec: PackableCase {}
extension BroadcastCache.Topic: PackableCase {}

extension TimeSpan: Packable {
  func pack(into packer: inout Packer) { packer.put(nanoseconds) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self.init(nanoseconds: try unpacker.take())
  }
}

extension ServerInstant: Packable {
  func pack(into packer: inout Packer) { packer.put(sinceOrigin) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self.init(sinceOrigin: try unpacker.take())
  }
}

extension RoomID: Packable {
  func pack(into packer: inout Packer) { packer.put(text) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take { (text: String) in Subjects.isName(text) ? RoomID(text) : nil }
  }
}

extension QueueEntry: Packable {
  func pack(into packer: inout Packer) { packer.put(id.number, track.text) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(id: EntryID(unpacker.take()), track: TrackID(unpacker.take()))
  }
}

extension Segment: Packable {
  func pack(into packer: inout Packer) {
    packer.put(entry, position.value, position.timescale, start, Int(rate.thousandths))
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(
      unpacker.take(), at: MediaTime(value: unpacker.take(), timescale: unpacker.take()),
      from: unpacker.take(), rate: Rate.speed(Double(Int(from: &unpacker)) / 1000) ?? .paused)
  }
}

extension Splice: Packable {
  func pack(into packer: inout Packer) { packer.put(epoch, start, isSeamless) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(epoch: unpacker.take(), start: unpacker.take(), isSeamless: unpacker.take())
  }
}

extension Timeline: Packable {
  func pack(into packer: inout Packer) { packer.put(segments, splice, settlesAt) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    let timeline = try Timeline(
      segments: unpacker.take(), splice: unpacker.take(), settlesAt: unpacker.take())
    guard let timeline else { throw Malformed() }
    self = timeline
  }
}

extension ResumePoint: Packable {
  func pack(into packer: inout Packer) { packer.put(clock, epoch, from) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(clock: unpacker.take(), epoch: unpacker.take(), from: unpacker.take())
  }
}

extension BroadcastCache.ChatRevision: Packable {
  func pack(into packer: inout Packer) { packer.put(lastID, erasures) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(lastID: unpacker.take(), erasures: unpacker.take())
  }
}

/// A header, or a parameter of a query.
private struct NamedText: Packable {
  let name: String
  let value: String

  init(name: String, value: String) {
    self.name = name
    self.value = value
  }

  func pack(into packer: inout Packer) { packer.put(name, value) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(name: unpacker.take(), value: unpacker.take())
  }
}

/// The body follows by itself.
extension HTTPRequest: Packable {
  func pack(into packer: inout Packer) {
    packer.put(method, path, peer, isSecure, prefix)
    packer.put(query.map { NamedText(name: $0, value: $1) })
    packer.put(headers.map { NamedText(name: $0.rawValue, value: $1) })
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self.init()
    isRelayed = true
    method = try unpacker.take()
    path = try unpacker.take()
    peer = try unpacker.take()
    isSecure = try unpacker.take()
    prefix = try unpacker.take()
    for parameter in try [NamedText](from: &unpacker) { query[parameter.name] = parameter.value }
    for header in try [NamedText](from: &unpacker) {
      if let name = Header(rawValue: header.name) { headers[name] = header.value }
    }
  }
}

extension HTTPResponse: Packable {
  func pack(into packer: inout Packer) {
    packer.put(status, headers.map { NamedText(name: $0, value: $1) }, body[...], isEndless)
  }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    try self.init(
      status: unpacker.take(), headers: [NamedText](from: &unpacker).map { ($0.name, $0.value) },
      body: Array(Blob(from: &unpacker)))
    isEndless = try unpacker.take()
  }
}

extension WebSocket.CloseCode: Packable {
  func pack(into packer: inout Packer) { packer.put(rawValue) }

  init(from unpacker: inout Unpacker) throws(Malformed) {
    self = try unpacker.take(as: Self.init(rawValue:))
  }
}
