package import Audio
package import Core
package import Library
package import Posix
package import Store

/// Supplies one kind of item that rooms can queue, such as library files or podcast episodes.
@MainActor
package protocol ItemProvider: AnyObject {
  /// What people see of the item. Nil if there is no such item.
  func track(_ id: TrackID) -> Track?
  /// The same, with the title that a live item has at `position`.
  func track(_ id: TrackID, at position: MediaTime) -> Track?
  /// What can be played of the live items that are running, `delay` behind their sources.
  func liveWindows(delay: TimeSpan) -> [TrackID: LiveWindow]
  /// Nil if there is no such item.
  func owner(of id: TrackID) -> ItemOwner?
  func isGuestUpload(_ id: TrackID) -> Bool
  /// Throws if the item is known to have no sound, so that it is not even queued.
  func checkPlayable(_ id: TrackID) throws(Refusal)
  /// Gets the item ready for a seek that does not block. Calls `finish` on a later turn of the loop.
  func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void)
  /// The length that seeks are limited to. It is indefinite unless it can be trusted.
  func seekableDuration(of id: TrackID) -> MediaTime
  /// A room is about to play the item.
  func startLoading(_ id: TrackID)
  func opener(for id: TrackID) -> any SourceOpener
  /// Nil unless the item is being downloaded.
  func downloadProgress(of id: TrackID) -> (bytes: Int, total: Int?)?
  /// The next or the previous item of the series that this one is part of.
  func neighbour(of id: TrackID, _ direction: Queue.Direction) throws(Refusal) -> TrackID
}

extension ItemProvider {
  package func track(_ id: TrackID, at position: MediaTime) -> Track? { track(id) }
  package func liveWindows(delay: TimeSpan) -> [TrackID: LiveWindow] { [:] }
  package func isGuestUpload(_ id: TrackID) -> Bool { false }
  package func checkPlayable(_ id: TrackID) throws(Refusal) {}
  package func startLoading(_ id: TrackID) {}
  package func downloadProgress(of id: TrackID) -> (bytes: Int, total: Int?)? { nil }

  package func neighbour(of id: TrackID, _ direction: Queue.Direction) throws(Refusal) -> TrackID {
    throw Refusal(.notAnEpisode, "What is playing is not an episode of a podcast.")
  }
}

/// Finds the provider of any item.
@MainActor
package struct Items {
  private let provider: (ItemKind) -> any ItemProvider

  package init(provider: @escaping (ItemKind) -> any ItemProvider) {
    self.provider = provider
  }

  package func provider(of id: TrackID) -> any ItemProvider { provider(id.kind) }

  package func track(_ id: TrackID) -> Track? { provider(of: id).track(id) }

  func liveWindows(delay: TimeSpan) -> [TrackID: LiveWindow] {
    provider(.live).liveWindows(delay: delay)
  }

  package func mixerInput(for id: TrackID) -> MixerInput {
    MixerInput(item: id, opener: provider(of: id).opener(for: id))
  }
}

/// What rooms need of the music library as a whole.
@MainActor
package protocol RoomLibrary: AnyObject {
  /// Gains and crossfades are chosen from it.
  var catalog: Catalog { get }
  /// A track at random, for a room whose queue has run out.
  func pickTrack(for room: SavedRoom) -> TrackID?
  /// These are queued somewhere, and so should be analysed before the rest of the library.
  func prioritiseAnalysis(of tracks: [TrackID])
  /// These are about to be heard, and so should be analysed before all else.
  func prioritiseAnalysisUrgently(of tracks: [TrackID])
  func countPlay(of track: TrackID)
}

/// Supplies the songs of rooms' quizzes.
@MainActor
package protocol QuizLibrary: AnyObject {
  func dealQuestions(
    _ settings: QuizSettings, for room: SavedRoom,
    then finish: @escaping @MainActor (Result<[Question], Refusal>) -> Void) throws(Refusal)
  /// Finds where a clip should start. Calls `finish` on a later turn of the loop.
  func findClip(
    in track: TrackID, lasting span: TimeSpan, for room: RoomID,
    then finish: @escaping @MainActor (MediaTime) -> Void)
}
