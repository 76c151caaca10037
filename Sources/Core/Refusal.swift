/// Why a request was turned down: a name for programs and a sentence for people.
package struct Refusal: Error, Equatable, Sendable {
  /// The error's name on the wire.
  package enum Code: String, CaseIterable, Sendable {
    case invalidJSON = "invalid_json"
    case invalidField = "invalid_field"
    case unknownType = "unknown_type"
    case unsupportedProtocol = "unsupported_protocol"
    case unsupportedCodec = "unsupported_codec"
    case helloRequired = "hello_required"
    case unauthorized
    case forbidden
    case forbiddenOrigin = "forbidden_origin"
    case notFound = "not_found"
    case unknownRoom = "unknown_room"
    case unknownTrack = "unknown_track"
    case unknownEntry = "unknown_entry"
    case unknownMember = "unknown_member"
    case methodNotAllowed = "method_not_allowed"
    case lengthRequired = "length_required"
    case upgradeRequired = "upgrade_required"
    case tooLarge = "too_large"
    case emptyQueue = "empty_queue"
    case nothingToUndo = "nothing_to_undo"
    case noNextTrack = "no_next_track"
    case noPreviousTrack = "no_previous_track"
    case unplayableTrack = "unplayable_track"
    case queueFull = "queue_full"
    case roomFull = "room_full"
    case tooManyRooms = "too_many_rooms"
    case tooManyDevices = "too_many_devices"
    case tooManyConnections = "too_many_connections"
    case rateLimited = "rate_limited"
    case unknownPlaylist = "unknown_playlist"
    case invalidPlaylist = "invalid_playlist"
    case tooManyPlaylists = "too_many_playlists"
    case nameInUse = "name_in_use"
    case playlistChanged = "playlist_changed"
    case noCover = "no_cover"
    case notAnalysed = "not_analysed"
    case emptyUpload = "empty_upload"
    case notAudio = "not_audio"
    case quotaExceeded = "quota_exceeded"
    case storageFailed = "storage_failed"
    case busy
    case serverFull = "server_full"
    case removed
    case banned
    case muted
    case roomLocked = "room_locked"
    case unknownCode = "unknown_code"
    case unknownRequest = "unknown_request"
    case tooManyRequests = "too_many_requests"
    case alreadyPlaying = "already_playing"
    case lineFull = "line_full"
    case firstRoom = "first_room"
    case cannotConnect = "cannot_connect"
    case forbiddenAddress = "forbidden_address"
    case invalidFeed = "invalid_feed"
    case unknownFeed = "unknown_feed"
    case tooManyFeeds = "too_many_feeds"
    case noAudio = "no_audio"
    case noNewerEpisode = "no_newer_episode"
    case noOlderEpisode = "no_older_episode"
    case notAnEpisode = "not_an_episode"
    case quizInProgress = "quiz_in_progress"
    case noQuiz = "no_quiz"
    case tooFewTracks = "too_few_tracks"
    case questionOpen = "question_open"
    case questionClosed = "question_closed"
    case alreadyAnswered = "already_answered"
    case notPlaying = "not_playing"
    case liveInProgress = "live_in_progress"
    case unknownInput = "unknown_input"
    case unknownStation = "unknown_station"
    case tooManyStations = "too_many_stations"
    case grouped
    case groupLoop = "group_loop"
    case unknownAlarm = "unknown_alarm"
    case tooManyAlarms = "too_many_alarms"
    case unknownLink = "unknown_link"
    case tooManyLinks = "too_many_links"
    case pairingFailed = "pairing_failed"
    case serverUnreachable = "server_unreachable"
  }

  package let code: Code
  package let message: String
  /// Seconds until the request may be tried again.
  package private(set) var retryAfter: Int?

  package init(_ code: Code, _ message: String) {
    self.code = code
    self.message = message
  }

  package init(unknown track: TrackID) {
    self.init(.unknownTrack, "The library has no track \(track.text.quoted).")
  }

  init(unknown member: MemberID) {
    self.init(.unknownMember, "The room has no member \(member.number).")
  }

  /// A refusal of something that will be allowed again after `wait`.
  package init(_ code: Code, _ problem: String, wait: TimeSpan) {
    let seconds = max(Int(wait.seconds.rounded(.up)), 1)
    let time = seconds < 120 ? "\(seconds) s" : "\((seconds + 59) / 60) minutes"
    self.init(code, "\(problem) Try again in \(time).")
    retryAfter = seconds
  }
}
