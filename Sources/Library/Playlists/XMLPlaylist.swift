import Core
import Feeds

/// Reads the XML playlists that players save. Each format has its own names for an entry, so one table
/// serves them all.
struct XMLPlaylist {
  /// The elements whose attribute is a path.
  private static let pathAttributes = [
    "media": "src", "audio": "src", "video": "src",  // WPL, ZPL and SMIL
    "ref": "href",  // ASX
    "entry": "playstring",  // Winamp's B4S
    "song": "path",  // VirtualDJ
    "primarykey": "key",  // Traktor's NML
  ]
  /// The elements whose text is a path: in XSPF and Rhythmbox, and in Jellyfin and Emby.
  private static let pathElements: Set = ["location", "path"]
  /// In XSPF and ASX, these hold other addresses for one track after the first.
  private static let trackElements: Set = ["track", "entry"]

  private(set) var name: String?
  private(set) var entries: [PlaylistFile.Entry] = []
  private let entryLimit: Int
  private var root: String?
  /// Whether the current track has its address. Nil before the first track.
  private var hasAddress: Bool?
  /// Of those that have entries.
  private var playlistCount = 0
  private var isNewPlaylist = true
  /// iTunes and rekordbox list each file once under an id, and playlists name the ids.
  private var pathsByID: [String: String] = [:]
  private var listedIDs: [(id: String, line: Int)] = []
  /// What XSPF has said of the current track besides its address.
  private var track: (line: Int, title: String, number: Int?)?
  private var plist = (key: "", trackID: "", isInPlaylists: false)

  /// It keeps at most one entry more than `entryLimit`.
  init(_ bytes: [UInt8], entryLimit: Int) throws(Refusal) {
    self.entryLimit = entryLimit
    MarkupElement.each(in: bytes) { read($0) }
    endTrack()
    for (id, line) in listedIDs { add(pathsByID[id] ?? id, line: line) }
    guard root != "html" else {
      throw Refusal(.invalidPlaylist, "That is a web page, not a playlist.")
    }
    guard playlistCount <= 1 else {
      throw Refusal(
        .invalidPlaylist, "That file holds \(playlistCount) playlists. Export one by itself.")
    }
  }

  private mutating func read(_ element: MarkupElement) {
    root = root ?? element.name
    switch root {
    case "plist": readITunes(element)
    case "dj_playlists": readRekordbox(element)
    case "html": break
    default: readListed(element)
    }
  }

  private mutating func readListed(_ element: MarkupElement) {
    if Self.trackElements.contains(element.name) {
      endTrack()
      hasAddress = false
      if root == "playlist" { track = (element.line, "", nil) }
    }
    if element.name == "title" { track?.title = element.text }
    if element.name == "tracknum" { track?.number = Int(element.text) }
    if let path = path(in: element), !path.isEmpty {
      // XSPF gives the playlist's own address before its tracks.
      let isOwnAddress = root == "playlist" && hasAddress == nil
      if hasAddress != true, !isOwnAddress {
        countPlaylist()
        add(path, line: element.line)
      }
      if hasAddress == false { hasAddress = true }
    } else if element.name == "option", !entries.isEmpty {
      let start = PlaylistFile.start(inOption: Array(element.text.utf8))
      if start != nil { entries[entries.count - 1].start = start }
    } else if ["title", "localtitle"].contains(element.name), hasAddress == nil, name == nil {
      setName(element.text)
    } else if element.name == "playlist" || element["type"] == "PLAYLIST" {
      beginPlaylist(named: element["name"] ?? element["label"])
    }
  }

  /// A track without an address becomes an entry too, so that it is reported as not found.
  private mutating func endTrack() {
    guard let track = track.take() else { return }
    if hasAddress == false { add(track.title, line: track.line) }
    entries[entries.count - 1].number = track.number
  }

  private func path(in element: MarkupElement) -> String? {
    if Self.pathElements.contains(element.name) { return element.text }
    // JRiver's MPL.
    if element.name == "field", element["name"] == "Filename" { return element.text }
    let path = Self.pathAttributes[element.name].flatMap { element[$0] ?? element["src"] }
    // Traktor writes a colon after each slash.
    return root == "nml" ? path?.split(separator: "/:").joined(separator: "/") : path
  }

  /// A property list is keys, each followed by its value.
  private mutating func readITunes(_ element: MarkupElement) {
    guard element.name != "key" else {
      plist.key = element.text
      return
    }
    let key = exchange(&plist.key, with: "")
    switch (key, plist.isInPlaylists) {
    case ("Playlists", _), ("Tracks", _): plist.isInPlaylists = key == "Playlists"
    case (_, false) where element.name == "dict": plist.trackID = key
    case ("Location", false): pathsByID[plist.trackID] = element.text
    case ("Name", true): beginPlaylist(named: element.text)
    case ("Track ID", true): add(id: element.text, line: element.line)
    default: break
    }
  }

  private mutating func readRekordbox(_ element: MarkupElement) {
    if element.name == "node", element["type"] == "1" { beginPlaylist(named: element["name"]) }
    guard element.name == "track" else { return }
    if let id = element["trackid"] { pathsByID[id] = element["location"] }
    if let key = element["key"] { add(id: key, line: element.line) }
  }

  private mutating func beginPlaylist(named title: String?) {
    isNewPlaylist = true
    if let title, playlistCount == 0 { setName(title) }
  }

  private mutating func setName(_ text: String) {
    let line = text.plainLine(limit: String.maxNameLength)
    name = line.isEmpty ? nil : line
  }

  private mutating func countPlaylist() {
    if isNewPlaylist { playlistCount += 1 }
    isNewPlaylist = false
  }

  private mutating func add(id: String, line: Int) {
    countPlaylist()
    if listedIDs.count <= entryLimit { listedIDs.append((id, line)) }
  }

  private mutating func add(_ path: String, line: Int) {
    guard entries.count <= entryLimit else { return }
    // Any number of entries may name one path by its id, so each copy is cut short.
    let bytes = Array(path.utf8.prefix(PathMatcher.maxPathBytes + 1))
    entries.append(PlaylistFile.Entry(line: line, bytes: bytes))
  }
}
