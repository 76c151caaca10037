package import Core
import Glibc
import Media

/// Chooses the gain of each entry that a room plays, and keeps it steady while the entry is heard.
package struct Leveller: Sendable {
  private static let targetLoudness = -14.0
  /// A higher gain would bring up a quiet recording's hiss.
  private static let maxGain = 4.0
  /// 1 dB below full scale, as resampling and Opus overshoot between samples.
  private static let maxPeak = 0.891

  /// The gain chosen for each entry that is being heard.
  private var gains: [EntryID: Double] = [:]

  package init() {}

  /// The gain for the target of a seek or a skip. `heard` is the entries on the room's timeline.
  package mutating func gain(
    seeking entry: QueueEntry, heard: [EntryID], queue: Queue, catalog: Catalog
  ) -> Float {
    gains = gains.filter { heard.contains($0.key) }
    let gain = gains[entry.id] ?? Self.ownGain(of: entry, queue: queue, catalog: catalog)
    gains[entry.id] = gain
    return Float(gain)
  }

  /// The gain for an entry that follows another with no break. Within an album the gain carries
  /// over, even if more has been analysed since it was chosen.
  package mutating func gain(
    following entry: QueueEntry, heard: [EntryID], queue: Queue, catalog: Catalog
  ) -> Float {
    gains = gains.filter { heard.contains($0.key) }
    var gain = Self.ownGain(of: entry, queue: queue, catalog: catalog)
    if let before = queue.neighbour(of: entry.id, .backward), let carried = gains[before.id],
      catalog.areConsecutive(before, entry)
    {
      let peak = catalog[entry.track]?.analysis?.peak
      gain = min(carried, peak.map { max(Self.maxPeak / $0, 1) } ?? 1)
    }
    gains[entry.id] = gain
    return Float(gain)
  }

  /// The gain for a track that is heard alone, as in a preview.
  package static func gain(of track: TrackID, catalog: Catalog) -> Float {
    Float(
      ownGain(
        of: QueueEntry(id: EntryID(0), track: track), queue: Queue(limit: 0), catalog: catalog))
  }

  private static func ownGain(of entry: QueueEntry, queue: Queue, catalog: Catalog) -> Double {
    guard let file = catalog[entry.track], let own = file.analysis else { return 1 }
    let isInAlbum =
      catalog.areConsecutive(queue.neighbour(of: entry.id, .backward), entry)
      || catalog.areConsecutive(entry, queue.neighbour(of: entry.id, .forward))
    let album = isInAlbum ? file.track.albumID.map(catalog.tracks(ofAlbum:)) : nil
    let parts = album?.compactMap(\.analysis) ?? [own]

    // An album's loudness is the mean power of its tracks, weighted by length.
    var energy = 0.0
    var seconds = 0.0
    for part in parts {
      guard let loudness = part.loudness, let length = part.duration.seconds else { continue }
      energy += pow(10, loudness / 10) * length
      seconds += length
    }
    guard energy > 0 else { return 1 }
    let wanted = (pow(10, targetLoudness / 10) * seconds / energy).squareRoot()
    let peak = parts.map(\.peak).reduce(own.peak, max)
    return max(min(maxGain, wanted, maxPeak / peak), 0)
  }
}
