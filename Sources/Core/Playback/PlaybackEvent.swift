/// What happened outside the playback machine.
package enum PlaybackEvent: Equatable, Sendable {
  /// Also sent when a track's length turns out to differ.
  case trackBecameReady(TrackID, duration: MediaTime)
  case preparationFailed(TrackID, reason: String)
  case seekFinished
  case seekFailed(reason: String)
  /// Rendering ran out of the epoch's last track, whose end will be heard at `at`.
  case trackEnded(epoch: UInt32, at: ServerInstant, failure: String?)
  /// What has been rendered is at the wrong level.
  case mixChanged
  case deadlinePassed
}

/// What the audio path must do.
package enum AudioCommand: Equatable, Sendable {
  /// Replaces any earlier request. Answered by `trackBecameReady` or `preparationFailed`.
  case prepare(TrackID)
  /// Positions a spare decoder. Answered by `seekFinished` or `seekFailed`.
  case seek(TrackID, MediaTime)
  /// Renders a new epoch from where the last seek ended.
  case start(Splice)
  /// Renders nothing more, but keeps one track open for a resume.
  case stop(keeping: TrackID?)
  /// Answers `trackEnded` with the next track, or with none.
  case follow(with: TrackID?)
}

package enum PlaybackEffect: Equatable, Sendable {
  case audio(AudioCommand)
  case broadcastState
  case announceSkipped(TrackID, reason: String)
  case answer(Ticket, Outcome)
}
