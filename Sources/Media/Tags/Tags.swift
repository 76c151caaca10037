import CTagLib
import Core
import Posix

/// A file's raw tags, chapters and cover.
struct Tags {
  private static let maxValues = 16
  private static let maxLyricsLength = 100_000
  private static let maxChapters = 1000

  private(set) var properties: [Field: [String]] = [:]
  /// In order of their start.
  private(set) var chapters: [(title: String, start: MediaTime, picture: [UInt8])] = []
  private(set) var cover: [UInt8]?
  private(set) var isFilm = false

  init(of path: Path) throws(Failure) {
    defer { chapters.sort { $0.start < $1.start } }
    let file = try File(path)
    var (format, start) = try Format.of(file)
    if format == .mp3, try file.read(4, at: start) == Array("RIFF".utf8) {
      try readWithTagLib(path, as: .mp3)
      format = .wav
    }
    if format.rawValue <= TUTTI_SPEEX.rawValue { try readWithTagLib(path, as: format) }
    // TagLib has no chapters outside ID3, lacks some formats, and cannot open some WAV and MP4 files.
    guard format != .mp3, format != .aac else { return }
    let stream = FileStream(file, from: start)
    let opened = try? Container(stream, format: format)
    try stream.checkReads()
    guard let container = opened else { return }
    cover = cover ?? container.cover
    if chapters.isEmpty {
      chapters = container.chapters.prefix(Self.maxChapters).map { ($0, $1, []) }
    }
    for (name, value) in container.tags {
      if let field = Field(named: name), properties[field] == nil { add(value, to: field) }
    }
    isFilm = format.mayBeFilm && container.isFilm()
    try stream.checkReads()
  }

  private mutating func readWithTagLib(_ path: Path, as format: Format) throws(Failure) {
    let readError = withUnsafeMutablePointer(to: &self) { tags in
      var visitor = tutti_tag_visitor(
        context: tags,
        property: { context, name, value in
          guard let field = Field(named: Tags.text(name)) else { return }
          Tags.at(context)?.pointee.add(Tags.text(value), to: field)
        },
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

  private mutating func add(_ value: String, to field: Field) {
    guard properties[field, default: []].count < Self.maxValues else { return }
    // A sheet that is one over the limit is then refused as too large.
    let limit =
      switch field {
      case .cueSheet: Description.maxCueBytes + 1
      case .lyrics: Self.maxLyricsLength
      default: Track.descriptionLimit
      }
    properties[field, default: []].append(String(value.unicodeScalars.prefix(limit)))
  }

  private static func at(_ context: UnsafeMutableRawPointer?) -> UnsafeMutablePointer<Tags>? {
    context?.assumingMemoryBound(to: Tags.self)
  }

  private static func text(_ utf8: UnsafePointer<CChar>?) -> String {
    utf8.map { String(cString: $0) } ?? ""
  }
}
