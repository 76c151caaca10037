/// What a room keeps across a restart. Chat, reactions and votes to skip are not in it.
package struct RoomSnapshot: Sendable {
  package var name: String
  package var options = RoomOptions()
  package var bookmark: Bookmark
  package var leader: RoomID?
  package var sleep: SleepTimer?
  package var board = RequestBoard()
  package var line = DJLine()
  package var history = History()
  package var episodes = EpisodeMarks()

  package init(name: String, bookmark: Bookmark) {
    self.name = name
    self.bookmark = bookmark
  }

  /// Whether the room has only played on since `earlier`, perhaps into tracks that autoplay added.
  package func onlyPlaysOn(from earlier: RoomSnapshot) -> Bool {
    bookmark.isPlaying && earlier.bookmark.isPlaying && line.order == earlier.line.order
      && sleep == earlier.sleep
      && board.revision == earlier.board.revision && episodes.revision == earlier.episodes.revision
  }
}
