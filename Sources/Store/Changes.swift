package import Core
package import Crypto
package import Library
package import Posix

/// A room as the database holds it.
package struct SavedRoom: Sendable {
  package let id: RoomID
  package var keys: RoomKeys
  /// Whether this is the room whose links are printed at each start.
  package let isFirst: Bool
  /// When the room is deleted, in seconds since 1970. Only an open room expires: a room that anyone
  /// could create, and that plays only its own uploads.
  package var expires: Int?
  package var snapshot: RoomSnapshot
  /// When `snapshot` was taken.
  package var takenAt = ServerInstant.origin

  package init(id: RoomID, keys: RoomKeys, isFirst: Bool, expires: Int?, snapshot: RoomSnapshot) {
    self.id = id
    self.keys = keys
    self.isFirst = isFirst
    self.expires = expires
    self.snapshot = snapshot
  }

  package var isOpen: Bool { expires != nil }
}

/// A batch to write: the newest value of everything that has changed, with nil for what was
/// deleted. However long the disk stalls, a batch grows no larger than the state itself.
package struct Changes: Sendable {
  /// The date at which server time was zero, by the system's present date.
  package var origin = 0
  package var positions: [RoomPosition]?
  package var rooms: [RoomID: SavedRoom?] = [:]
  package var devices: [MemberID: Device<Digest>?] = [:]
  package var speakers: SpeakerAssignments<Digest>?
  package var tracks: [TrackID: SharedFile?] = [:]
  package var stats: [TrackID: TrackStats] = [:]
  package var waveforms: [TrackID: [UInt8]] = [:]
  package var skips: [Path: Skip?] = [:]
  package var mountPoints: Set<Path>?
  package var playlists: [String: Playlist?] = [:]
  package var podcasts: [String: Podcast?] = [:]
  package var episodeOrders: [String: [TrackID]] = [:]
  package var episodes: [TrackID: (episode: Episode, description: String)?] = [:]
  package var episodeFiles: [TrackID: CachedEpisode?] = [:]
  package var stations: [TrackID: Station?] = [:]
  package var householdLinks: [String: HouseholdLink?] = [:]
  package var alarms: [String: Alarm?] = [:]
  package var sendspin: SendspinRecords?

  package init() {}

  /// Merges back a batch that could not be written. Values that have changed since then win.
  package mutating func restore(_ older: Changes) {
    positions = positions ?? older.positions
    rooms.merge(older.rooms) { newer, _ in newer }
    devices.merge(older.devices) { newer, _ in newer }
    speakers = speakers ?? older.speakers
    sendspin = sendspin ?? older.sendspin
    tracks.merge(older.tracks) { newer, _ in newer }
    stats.merge(older.stats) { newer, _ in newer }
    waveforms.merge(older.waveforms) { newer, _ in newer }
    skips.merge(older.skips) { newer, _ in newer }
    mountPoints = mountPoints ?? older.mountPoints
    playlists.merge(older.playlists) { newer, _ in newer }
    podcasts.merge(older.podcasts) { newer, _ in newer }
    episodeOrders.merge(older.episodeOrders) { newer, _ in newer }
    episodes.merge(older.episodes) { newer, _ in newer }
    stations.merge(older.stations) { newer, _ in newer }
    householdLinks.merge(older.householdLinks) { newer, _ in newer }
    alarms.merge(older.alarms) { newer, _ in newer }
    episodeFiles.merge(older.episodeFiles) { newer, _ in newer }
  }
}

/// All that the database holds, except the waveforms and the episodes' descriptions.
package struct SavedState: Sendable {
  package var rooms: [SavedRoom] = []
  package var devices: [MemberID: Device<Digest>] = [:]
  package var speakers = SpeakerAssignments<Digest>()
  package var tracks: [SharedFile] = []
  package var stats = LibraryStats()
  package var skips: [Path: Skip] = [:]
  package var mountPoints: Set<Path> = []
  package var playlists: [Playlist] = []
  package var podcasts = PodcastCatalog()
  package var episodeFiles: [TrackID: CachedEpisode] = [:]
  package var stations: [Station] = []
  package var householdLinks: [HouseholdLink] = []
  package var alarms: [Alarm] = []
  package var sendspin = SendspinRecords()

  package init() {}
}
