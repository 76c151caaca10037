package import Audio
package import Core
package import Library
import Media
package import Posix
import Rooms
package import Runtime
package import Store

/// Gives rooms the library's files and their own uploads.
@MainActor
package final class FileProvider: ItemProvider, RoomLibrary {
  private let library: MusicLibrary
  private let uploads: Uploads
  private let scheduler: any Scheduler
  /// The listed tracks that have not been picked yet, and how many there were to start with.
  private var unpicked = (tracks: [TrackID](), outOf: 0)

  package init(library: MusicLibrary, uploads: Uploads, scheduler: any Scheduler) {
    self.library = library
    self.uploads = uploads
    self.scheduler = scheduler
  }

  package var catalog: Catalog { library.catalog }

  package func track(_ id: TrackID) -> Track? { catalog[id]?.track }

  package func owner(of id: TrackID) -> ItemOwner? {
    catalog[id].map { $0.owner.map(ItemOwner.room) ?? .server }
  }

  package func isGuestUpload(_ id: TrackID) -> Bool { catalog[id]?.guestUploader != nil }

  /// Reads a little of the file, so that the old track plays on while a disk spins up. The seek that
  /// follows deals with any error.
  package func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void) {
    scheduler.makePooledWorker().run { [path = audioFile(id).path] in
      _ = try? File(path).read(4096)
    } then: {
      finish(nil)
    }
  }

  package func seekableDuration(of id: TrackID) -> MediaTime { track(id)?.duration ?? .indefinite }

  package func opener(for id: TrackID) -> any SourceOpener { audioFile(id) }

  package func pickTrack(for room: SavedRoom) -> TrackID? {
    room.isOpen ? uploads.approvedTracks(in: room).randomElement() : pickListedTrack()
  }

  package func prioritiseAnalysis(of tracks: [TrackID]) { library.analyser.prioritise(tracks) }

  package func prioritiseAnalysisUrgently(of tracks: [TrackID]) {
    library.analyser.prioritiseUrgently(tracks)
  }

  package func countPlay(of track: TrackID) { library.countPlay(of: track) }

  /// A track that this run does not serve fails like a file that has gone.
  private func audioFile(_ id: TrackID) -> AudioFile {
    guard let file = catalog[id], library.folders.serves(file) else { return AudioFile(Path("")) }
    var audio = AudioFile(file.location)
    audio.range = file.range
    audio.analysed = analysis(of: file).map { (file.stamp, $0) }
    if file.owner == nil {
      audio.isDriveAway = Drive(holding: file, mountPoints: library.mountPoints).isAway
    }
    return audio
  }

  /// A section counts as analysed only with its whole file, whose index a seek needs.
  private func analysis(of file: LibraryFile) -> Analysis? {
    guard file.section != nil else { return file.analysis }
    guard let index = catalog.seekIndex(for: file) else { return nil }
    var analysis = file.analysis
    analysis?.index = index
    return analysis
  }

  /// No track comes twice before all have, unless the library grows by a tenth meanwhile.
  private func pickListedTrack() -> TrackID? {
    guard catalog.listedCount > 0 else { return nil }
    if unpicked.tracks.isEmpty || catalog.listedCount * 10 > unpicked.outOf * 11 {
      unpicked.tracks = catalog.files.filter(\.value.value.isListed).keys.shuffled()
      unpicked.outOf = catalog.listedCount
    }
    while let id = unpicked.tracks.popLast() {
      if catalog[id]?.isListed == true { return id }
    }
    return pickListedTrack()
  }
}
