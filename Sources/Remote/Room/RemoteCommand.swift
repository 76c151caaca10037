/// An action that ends with one report.
enum RemoteCommand: Equatable {
  case status, play, pause, toggle, next, previous, queue, clear, shuffle, undo
  case seek(SeekTarget)
  case add(Wanted, playsNext: Bool)
  case playNow(Wanted)
  case search(String)
  /// An empty query lists them all.
  case list(Wanted.Kind, query: String)
  /// With nil, the volume is shown and not changed.
  case volume(VolumeChange?)
  case say(String)
}

/// The music that a command names.
struct Wanted: Equatable {
  /// The raw value is the name of the kind's list in the server's routes and answers.
  enum Kind: String, CaseIterable {
    case artist = "artists"
    case album = "albums"
    case playlist = "playlists"
    case track = "tracks"
    case station = "stations"

    var noun: String { String(rawValue.dropLast()) }
    var isCollection: Bool { self != .track && self != .station }
    var flag: String { "--" + noun }
  }

  let query: String
  /// Nil for whichever kind fits best.
  var kind: Kind?
  var isShuffled = false
}

/// In percent.
enum VolumeChange: Equatable {
  case to(Int)
  case by(Int)

  /// Volumes are from 0 to 1.
  func applied(to volume: Double) -> Double {
    switch self {
    case .to(let percent): Double(percent) / 100
    case .by(let step): Double(min(max(DisplayText.percent(volume) + step, 0), 100)) / 100
    }
  }
}
