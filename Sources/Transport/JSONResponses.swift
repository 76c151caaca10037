package import Core
package import Wire

extension HTTPResponse {
  package init(_ body: [UInt8], type: String, caching: String = "no-store", status: Int = 200) {
    let headers = [
      ("Content-Type", type), ("Cache-Control", caching), ("X-Content-Type-Options", "nosniff"),
    ]
    self.init(status: status, headers: headers, body: body)
  }

  package init(json: JSON, status: Int = 200) {
    self.init(
      json.bytes + [UInt8(ascii: "\n")], type: "application/json; charset=utf-8", status: status)
  }

  package init(_ refusal: Refusal) {
    self.init(json: refusal.json, status: refusal.code.status)
    if status == 401 { headers.append(("WWW-Authenticate", "Bearer")) }
    if let seconds = refusal.retryAfter { headers.append(("Retry-After", String(seconds))) }
  }
}

extension Refusal.Code {
  fileprivate var status: Int {
    switch self {
    case .invalidJSON, .invalidField, .unknownType, .unsupportedProtocol, .unsupportedCodec,
      .helloRequired, .invalidPlaylist, .emptyUpload, .invalidFeed:
      400
    case .unauthorized: 401
    case .forbidden, .forbiddenOrigin, .removed, .banned, .muted, .roomLocked, .forbiddenAddress:
      403
    case .notFound, .unknownRoom, .unknownTrack, .unknownEntry, .unknownMember, .unknownPlaylist,
      .noCover, .unknownCode, .unknownRequest, .unknownFeed, .unknownInput, .unknownStation,
      .unknownAlarm, .unknownLink:
      404
    case .methodNotAllowed: 405
    case .emptyQueue, .noNextTrack, .noPreviousTrack, .unplayableTrack, .queueFull, .tooManyRooms,
      .tooManyPlaylists, .notAnalysed, .tooManyRequests, .lineFull, .firstRoom, .tooManyFeeds,
      .noAudio, .noNewerEpisode, .noOlderEpisode, .notAnEpisode, .quizInProgress, .noQuiz,
      .tooFewTracks, .questionOpen, .questionClosed, .alreadyAnswered, .notPlaying, .liveInProgress,
      .tooManyStations, .alreadyPlaying, .nothingToUndo, .nameInUse, .playlistChanged, .grouped,
      .groupLoop, .tooManyAlarms, .tooManyLinks, .pairingFailed:
      409
    case .lengthRequired: 411
    case .tooLarge, .quotaExceeded: 413
    case .notAudio: 415
    case .upgradeRequired: 426
    case .rateLimited, .tooManyConnections: 429
    case .cannotConnect: 502
    case .roomFull, .tooManyDevices, .busy, .serverFull, .serverUnreachable: 503
    case .storageFailed: 507
    }
  }
}
