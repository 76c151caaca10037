import CTagLib
import Core
import Posix

/// A file's raw tags, chapters and cover.
struct Tags {
  private static let maxValues = 16
  private static let maxChapters = 1000
  /// TagLib's name for each field that matters here, and libavformat's.
  private static let fields = [
    "TITLE": "title", "ARTIST": "artist", "ALBUM": "album", "ALBUMARTIST": "album_artist",
    "DISCNUMBER": "disc", "TRACKNUMBER": "track", "DATE": "date", "GENRE": "genre",
    "DESCRIPTION": "description", "COMMENT": "comment",
  ]
  /// Other spellings that taggers use.
  private static let synonyms = [
    "ALBUM ARTIST": "ALBUMARTIST", "ALBUM_ARTIST": "ALBUMARTIST", "YEAR": "DATE",
    "DISC": "DISCNUMBER", "TRACK": "TRACKNUMBER", "PODCASTDESC": "DESCRIPTION",
  ]

  private(set) var properties: [String: [String]] = [:]
  /// In order of their start.
  private(set) var chapters: [(title: String, start: MediaTime, picture: [UInt8])] = []
  private(set) var cover: [UInt8]?

  init(of path: Path) throws(Failure) {
    defer { chapters.sort { $0.start < $1.start } }
    let file = try File(path)
    var (format, start) = try Format.of(file)
    if format == .mp3, try file.read(4, at: start) == Array("RIFF".utf8) {
      try readWithTagLib(path, as: .mp3)
      format = .wav
    }
    try readWithTagLib(path, as: format)
    // TagLib has no chapters outside ID3, and cannot open some WAV and MP4 files.
    guard format != .mp3, format != .aac else { return }
    let stream = FileStream(file, from: start)
    let opened = try? Container(stream, format: format)
    try stream.checkReads()
    guard let container = opened else { return }
    // A music folder may hold home videos, which are not for guests.
    if format == .mp4, container.isVideo { throw Failure("it is a video") }
    cover = cover ?? container.cover
    if chapters.isEmpty {
      chapters = container.chapters.prefix(Self.maxChapters).map { ($0, $1, []) }
    }
    for (name, other) in Self.fields where properties[name] == nil {
      let value = container.tag(other) ?? (name == "ARTIST" ? container.tag("author") : nil)
      if let value { add(value, to: name) }
    }
  }

  private mutating func readWithTagLib(_ path: Path, as format: Format) throws(Failure) {
    let readError = withUnsafeMutablePointer(to: &self) { tags in
      var visitor = tutti_tag_visitor(
        context: tags,
        property: { Tags.at($0)?.pointee.add(Tags.text($2), to: Tags.text($1)) },
        chapter: { context, title, start, picture, count in
          guard let tags = Tags.at(context), tags.pointee.chapters.count < Tags.maxChapters
          else { return }
          tags.pointee.chapters.append(
            (
              Tags.text(title), MediaTime(value: Int64(start), timescale: 1000),
              Array(UnsafeRawBufferPointer(start: picture, count: count))
            ))
        },
        cover: { Tags.at($0)?.pointee.cover = Array(UnsafeRawBufferPointer(start: $1, count: $2)) })
      return tutti_read_tags(path.terminated, tutti_format(UInt32(format.rawValue)), &visitor)
    }
    guard readError == 0 else { throw Failure(code: readError) }
  }

  private mutating func add(_ value: String, to name: String) {
    let name = Self.synonyms[name] ?? name
    guard Self.fields[name] != nil, properties[name, default: []].count < Self.maxValues else {
      return
    }
    properties[name, default: []].append(
      String(value.unicodeScalars.prefix(Track.descriptionLimit)))
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> UnsafeMutablePointer<Tags>? {
    context?.assumingMemoryBound(to: Tags.self)
  }

  private static func text(_ utf8: UnsafePointer<CChar>?) -> String {
    utf8.map { String(cString: $0) } ?? ""
  }
}
