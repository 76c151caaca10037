/// Keeps a room's epochs in order when it joins or leaves a group. Its listeners then see an ordinary
/// splice, though the audio after it comes from another room's timeline.
package struct EpochNumbering: Sendable {
  private var offset: UInt32 = 0
  /// The source's epoch at the switch, and the instant of the switch.
  private var entrance: (epoch: UInt32, start: ServerInstant)?

  /// Changes nothing.
  package init() {}

  /// `source` is the new source's present splice. It becomes the epoch after `last`, from `start` on.
  package init(after last: UInt32, entering source: Splice, at start: ServerInstant) {
    offset = last &+ 1 &- source.epoch
    entrance = (source.epoch, start)
  }

  package func apply(to splice: Splice) -> Splice {
    let epoch = splice.epoch &+ offset
    guard let entrance, entrance.epoch == splice.epoch else {
      return Splice(epoch: epoch, start: splice.start, isSeamless: splice.isSeamless)
    }
    return Splice(epoch: epoch, start: max(splice.start, entrance.start), isSeamless: false)
  }

  package func apply(to timeline: Timeline) -> Timeline {
    guard let entrance else { return timeline }
    var shown = timeline
    shown.rename(splice: apply(to: timeline.splice))
    if entrance.epoch == timeline.splice.epoch { shown.cutOffPast() }
    return shown
  }
}
