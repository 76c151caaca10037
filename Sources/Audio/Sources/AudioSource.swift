package import Core
package import Media
package import Posix

/// What a source has to give.
package enum SourceRead: Equatable {
  /// Interleaved stereo, and never empty.
  case samples([Float])
  /// Nothing yet, as when a download is behind or a drive is away. Ask again later.
  case pending
  case ended
}

/// One item's sound, read on a playback thread.
package protocol AudioSource: AnyObject {
  var sampleRate: Int { get }
  /// The next frame to be read.
  var position: Int { get }
  /// Up to `frames` frames.
  func read(frames: Int) throws(Failure) -> SourceRead
}

package enum SeekProgress: Sendable {
  case reached
  /// The seek is a long one. Call again, after the playing track has been topped up.
  case underWay
  /// The source does not have that part yet.
  case pending
}

/// A source that can start anywhere. Any other plays on from where it is.
package protocol SeekableSource: AudioSource {
  /// The length in frames, if it is known and a seek anywhere is quick. A room that nobody hears
  /// then decodes only the source's end.
  var indexedLength: Int? { get }
  func seek(toFrame frame: Int) throws(Failure) -> SeekProgress
}

extension SeekableSource {
  package var indexedLength: Int? { nil }
}

/// Says where an item's sound is. It is made on the main loop and opened on a playback thread.
package protocol SourceOpener: Sendable {
  /// The largest sample, if that is known.
  var peak: Double? { get }
  /// Nil while too little of the item has arrived, or its drive is away. Bytes that nobody has
  /// checked must be decoded in `helper`.
  func open(helper: Helper) throws(Failure) -> (any AudioSource)?
  /// Whether a source that was opened earlier for the same item will still do.
  func canReuse(_ source: any AudioSource) -> Bool
}

/// Stands for an item whose sound cannot be had.
package struct MissingAudio: SourceOpener {
  private let reason: String

  package init(reason: String) {
    self.reason = reason
  }

  package var peak: Double? { nil }
  package func open(helper: Helper) throws(Failure) -> (any AudioSource)? { throw Failure(reason) }
  package func canReuse(_ source: any AudioSource) -> Bool { false }
}

/// An item to render, and how to mix it.
package struct MixerInput: Sendable {
  package let item: TrackID
  package let opener: any SourceOpener
  /// Where the item starts if it follows another.
  package var start = MediaTime.zero
  package var gain: Float = 1
  package var speed = Rate.normal
  /// Where rendering stops to ask whether the next track is to fade in.
  package var checkpoint: MediaTime?

  package init(item: TrackID, opener: any SourceOpener) {
    self.item = item
    self.opener = opener
  }
}
