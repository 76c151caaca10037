/// A place near a track's end at which rendering has stopped, as a crossfade could begin there.
package struct Checkpoint: Equatable, Sendable {
  package let epoch: UInt32
  /// When that place will be heard.
  package let instant: ServerInstant
  package let position: MediaTime

  package init(epoch: UInt32, instant: ServerInstant, position: MediaTime) {
    self.epoch = epoch
    self.instant = instant
    self.position = position
  }
}

/// What happened outside the playback machine.
package enum PlaybackEvent: Equatable, Sendable {
  /// Also sent when a track's length turns out to differ.
  case trackBecameReady(TrackID, duration: MediaTime)
  case preparationFailed(TrackID, reason: String)
  case seekFinished
  case seekFailed(reason: String)
  /// That part of the track has not been downloaded yet.
  case seekPending
  /// The download has fallen behind, and the epoch's audio is about to run out.
  case underrun(epoch: UInt32, at: ServerInstant)
  /// Rendering ran out of the epoch's last track, whose end will be heard at `at`. In a
  /// crossfade that is where the next begins, and this one fades out over it for `overlap`.
  case trackEnded(epoch: UInt32, at: ServerInstant, failure: String?, overlap: TimeSpan = .zero)
  /// Rendering waits there until `planCrossfade` has been carried out.
  case reachedCheckpoint(Checkpoint)
  /// What has been rendered has the wrong level, crossfade or speed.
  case mixChanged
  case deadlinePassed
}

/// What the audio path must do.
package enum AudioCommand: Equatable, Sendable {
  /// Replaces any earlier request. Answered by `trackBecameReady` or `preparationFailed`.
  case prepare(TrackID)
  /// Positions a spare decoder. Answered by `seekFinished`, `seekFailed` or `seekPending`.
  case seek(QueueEntry, MediaTime)
  /// Renders a new epoch from where the last seek ended.
  case start(Splice)
  /// Renders nothing more, but keeps one track open for a resume.
  case stop(keeping: TrackID?)
  /// Answers `trackEnded` with the next track, or with none.
  case follow(with: QueueEntry?)
  /// Plays on from a checkpoint, or fades out there. A fade is answered by `trackEnded`.
  case planCrossfade(at: Checkpoint, from: QueueEntry, into: QueueEntry?)
}
