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

/// Something that happened outside the playback state machine, and that it must react to.
package enum PlaybackEvent: Equatable, Sendable {
  /// Also sent when a track's length turns out to differ.
  case trackBecameReady(TrackID, duration: MediaTime)
  /// Also sent when a read that the room has been waiting for fails in the end.
  case preparationFailed(TrackID, reason: String)
  case seekFinished
  case seekFailed(reason: String)
  /// The source has nothing at the seek's target yet.
  case seekPending
  /// The source has fallen behind, and the epoch's audio is about to run out.
  case underrun(epoch: UInt32, at: ServerInstant)
  /// Rendering reached the end of the epoch's last track, which will be heard at `at`. In a
  /// crossfade, `at` is where the next track begins, and the old one fades out for `overlap`.
  case trackEnded(epoch: UInt32, at: ServerInstant, failure: String?, overlap: TimeSpan = .zero)
  /// Rendering waits at the checkpoint until `planCrossfade` has been carried out.
  case reachedCheckpoint(Checkpoint)
  /// The audio already rendered has the wrong level, crossfade or speed.
  case mixChanged
  case deadlinePassed
}

/// What the audio path must do.
package enum AudioCommand: Equatable, Sendable {
  /// Opens a track, replacing any earlier request. Answered by `trackBecameReady` or
  /// `preparationFailed`.
  case prepare(TrackID)
  /// Positions a spare decoder. Answered by `seekFinished`, `seekFailed` or `seekPending`.
  case seek(QueueEntry, MediaTime)
  /// Renders a new epoch from where the last seek ended.
  case start(Splice)
  /// Renders nothing more, but keeps one track open for a resume.
  case stop(keeping: TrackID?)
  /// Answers `trackEnded` with the next track, from where the timeline has it, or with none.
  case follow(with: QueueEntry?)
  /// Plays on from a checkpoint, or fades out there. A fade is answered by `trackEnded`.
  case planCrossfade(at: Checkpoint, from: QueueEntry, into: QueueEntry?)
}
