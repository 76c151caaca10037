package import Core
import Media

/// Decides where one track gives way to the next.
package struct Crossfade {
  package enum Step: Equatable {
    /// To a later checkpoint, or to the track's end.
    case playOn(until: MediaTime?)
    case fade(over: TimeSpan)
  }

  /// After a splice a track is heard alone for this long. That also outlasts what a speaker holds.
  private static let leadIn = MediaTime(.seconds(1))
  /// Less is not worth a fade, nor a second checkpoint.
  private static let shortest = TimeSpan.milliseconds(20)

  private let longest: TimeSpan
  private let catalog: Catalog

  package init(longest: TimeSpan, catalog: Catalog) {
    (self.longest, self.catalog) = (longest, catalog)
  }

  /// The earliest place at which a fade could begin, in a track that plays from `start`.
  package func checkpoint(in track: TrackID, from start: MediaTime) -> MediaTime? {
    guard let duration = catalog[track]?.track.duration, case let span = span(within: duration),
      span >= Self.shortest
    else { return nil }
    return max(duration - MediaTime(span), start + Self.leadIn)
  }

  /// A track that awaits analysis plays out, as its header may lie about where it ends.
  package func step(at position: MediaTime, of entry: QueueEntry, before next: QueueEntry?) -> Step
  {
    guard let duration = catalog[entry.track]?.analysis?.duration,
      let left = (duration - position).span,
      let following = next.flatMap({ catalog[$0.track] }), !catalog.runsOn(entry, next)
    else { return .playOn(until: nil) }
    let wanted = min(span(within: duration), span(within: following.track.duration))
    guard min(wanted, left) >= Self.shortest else { return .playOn(until: nil) }
    return left - wanted < Self.shortest
      ? .fade(over: left) : .playOn(until: duration - MediaTime(wanted))
  }

  /// A third of a track at most, so that some of it is always heard alone.
  private func span(within duration: MediaTime) -> TimeSpan {
    min(longest, TimeSpan(nanoseconds: (duration.span?.nanoseconds ?? 0) / 3))
  }
}
