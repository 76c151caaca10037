/// Where a room left each episode, and which it has heard to the end.
package struct EpisodeMarks: Sendable {
  /// A room's progress through one episode.
  package struct Mark: Equatable, Sendable {
    package var position = MediaTime.zero
    package var isPlayed = false
    /// The revision at which the mark last changed, so that the oldest marks can be found.
    package var serial = 0

    package init() {}
  }

  /// Beyond this many marks, the least recently changed tenth are forgotten.
  private static let maxKept = 20_000

  package private(set) var marks: [TrackID: Mark]
  package private(set) var revision: Int
  /// The episode whose end was last rendered, and the room's position then. Rendering runs seconds
  /// ahead of the sound, so `note` must not record those last seconds as a place to resume.
  private var finished: (episode: TrackID, from: MediaTime)?

  package init(marks: [TrackID: Mark] = [:]) {
    self.marks = marks
    revision = marks.values.map(\.serial).max() ?? 0
  }

  mutating func note(_ position: MediaTime, in episode: TrackID) {
    if let finished, finished.episode == episode, position >= finished.from { return }
    set(episode, position: position)
  }

  mutating func set(_ episode: TrackID, position: MediaTime) {
    finished = nil
    change(episode) { $0.position = position }
  }

  /// Marks an episode as played. `position` is where the room is now.
  mutating func finish(_ episode: TrackID, at position: MediaTime) {
    finished = (episode, position)
    set(episode, isPlayed: true)
  }

  mutating func set(_ episode: TrackID, isPlayed: Bool) {
    change(episode) {
      $0.position = .zero
      $0.isPlayed = isPlayed
    }
  }

  private mutating func change(_ episode: TrackID, _ edit: (inout Mark) -> Void) {
    var mark = marks[episode] ?? Mark()
    edit(&mark)
    guard mark != marks[episode] ?? Mark() else { return }
    revision += 1
    mark.serial = revision
    marks[episode] = mark
    guard marks.count > Self.maxKept else { return }
    let cut = marks.values.map(\.serial).sorted()[Self.maxKept / 10]
    marks = marks.filter { $0.value.serial > cut }
  }
}
