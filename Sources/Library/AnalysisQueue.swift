package import Core

/// The tracks that await analysis, in the order that they will be needed.
package struct AnalysisQueue: Sendable {
  private static let maxUrgent = 256

  /// Every track that awaits analysis. The track being analysed stays here until it is removed.
  private var pending: Set<TrackID> = []
  /// The three lists, from highest priority to lowest. They may also hold tracks that are no longer
  /// pending. The newest urgent track is last.
  private var urgent: [TrackID] = []
  private var queued: ArraySlice<TrackID> = []
  private var others: ArraySlice<TrackID> = []
  private var inQueued: Set<TrackID> = []

  package init() {}

  package var count: Int { pending.count }

  package mutating func add(_ id: TrackID) {
    let isNew = pending.insert(id).inserted
    if isNew { others.append(id) }
  }

  package mutating func remove(_ id: TrackID) { pending.remove(id) }

  /// Raises the priority of tracks that a room has queued.
  package mutating func prioritise(_ ids: some Sequence<TrackID>) {
    for id in ids where pending.contains(id) && !inQueued.contains(id) {
      inQueued.insert(id)
      queued.append(id)
    }
  }

  /// Gives top priority to tracks that are playing or about to. List the soonest first.
  package mutating func prioritiseUrgently(_ ids: [TrackID]) {
    let wanted = ids.filter(pending.contains)
    guard !wanted.isEmpty else { return }
    urgent = (urgent.filter { !wanted.contains($0) } + wanted.reversed()).suffix(Self.maxUrgent)
  }

  package mutating func next(onlyUrgent: Bool) -> TrackID? {
    while let id = urgent.popLast() { if pending.contains(id) { return id } }
    guard !onlyUrgent else { return nil }
    while let id = queued.popFirst() ?? others.popFirst() {
      inQueued.remove(id)
      if pending.contains(id) { return id }
    }
    queued = []
    others = []
    return nil
  }
}
