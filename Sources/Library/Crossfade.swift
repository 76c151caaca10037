package import Core
import Media

/// Decides where one track gives way to the next.
package struct Crossfade {
  /// What rendering should do at a checkpoint.
  package enum Step: Equatable {
    /// Plays on to a later checkpoint, or with nil to the track's end.
    case playOn(until: MediaTime?)
    case fade(over: TimeSpan)
  }

  /// After a splice a track is heard alone for this long. That also outlasts the audio that a
  /// speaker has buffered.
  private static let leadIn = MediaTime(.seconds(1))
  /// Anything shorter is not worth a fade or a second checkpoint.
  private static let minFade = TimeSpan.milliseconds(20)

  private let maxSpan: TimeSpan
  private let catalog: Catalog

  package init(maxSpan: TimeSpan, catalog: Catalog) {
    self.maxSpan = maxSpan
    self.catalog = catalog
  }

  /// The earliest place at which a fade could begin, in a track that plays from `start`.
  package func checkpoint(in track: TrackID, from start: MediaTime) -> MediaTime? {
    guard let duration = catalog[track]?.track.duration else { return nil }
    let span = span(within: duration)
    guard span >= Self.minFade else { return nil }
    return max(duration - MediaTime(span), start + Self.leadIn)
  }

  /// Decides what to do at a checkpoint. A track that awaits analysis plays to its end without a
  /// fade, as its header may be wrong about its length.
  package func step(at position: MediaTime, of entry: QueueEntry, before next: QueueEntry?) -> Step
  {
    guard let duration = catalog[entry.track]?.analysis?.duration,
      let left = (duration - position).span,
      let following = next.flatMap({ catalog[$0.track] }), !catalog.areConsecutive(entry, next)
    else { return .playOn(until: nil) }
    let wanted = min(span(within: duration), span(within: following.track.duration))
    guard min(wanted, left) >= Self.minFade else { return .playOn(until: nil) }
    return left - wanted < Self.minFade
      ? .fade(over: left) : .playOn(until: duration - MediaTime(wanted))
  }

  /// The fade's length: at most a third of the track, so that some of it is always heard alone.
  private func span(within duration: MediaTime) -> TimeSpan {
    min(maxSpan, TimeSpan(nanoseconds: (duration.span?.nanoseconds ?? 0) / 3))
  }
}
