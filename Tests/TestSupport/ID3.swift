package enum ID3 {
  /// A version 2.4 tag of text frames. A name of more than four letters makes a user's frame.
  package static func tag(_ frames: [String: String]) -> [UInt8] {
    let body = frames.sorted(by: <).flatMap { name, value in
      let isOwn = name.count > 4
      let text = Array(((isOwn ? name + "\0" : "") + value).utf8)
      let header = Array((isOwn ? "TXXX" : name).utf8) + size(text.count + 1)
      return header + [0, 0, 3] + text
    }
    return Array("ID3".utf8) + [4, 0, 0] + size(body.count) + body
  }

  private static func size(_ count: Int) -> [UInt8] {
    [21, 14, 7, 0].map { UInt8(count >> $0 & 127) }
  }
}
