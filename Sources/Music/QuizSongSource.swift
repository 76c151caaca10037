package import Core
import Library
import Media
import Posix
import Rooms
package import Runtime
package import Store

/// Deals rooms' quiz questions from the library, and finds where each clip should start.
@MainActor
package final class QuizSongSource: QuizLibrary {
  package typealias Handler = @MainActor (Result<[Question], Refusal>) -> Void

  /// From a larger category, this many songs are drawn to deal from.
  nonisolated private static let maxSongs = 3000
  /// Analysing a longer track would keep the players waiting.
  private static let maxAnalysedLength = MediaTime(.seconds(15 * 60))

  private let library: MusicLibrary
  private let playlists: Playlists
  private let uploads: Uploads
  private let store: WriteBehindStore
  private let scheduler: any Scheduler
  /// A room has one track analysed at a time, and only its newest request waits. So starting and
  /// stopping games queues nothing.
  private var analysingRooms: Set<RoomID> = []
  private var nextRequests: [RoomID: () -> Void] = [:]

  package init(
    library: MusicLibrary, playlists: Playlists, uploads: Uploads, store: WriteBehindStore,
    scheduler: any Scheduler
  ) {
    self.library = library
    self.playlists = playlists
    self.uploads = uploads
    self.store = store
    self.scheduler = scheduler
  }

  package func dealQuestions(
    _ settings: QuizSettings, for room: SavedRoom, then finish: @escaping Handler
  ) throws(Refusal) {
    let requester = Requester(isGuest: room.isOpen, name: room.id.text)
    var filter = Filter()
    switch settings.category {
    case .library where room.isOpen:
      return deal(settings, from: uploads.approvedTracks(in: room), for: requester, then: finish)
    case _ where room.isOpen:
      throw Refusal(.forbidden, "An open room has no library. Its quiz is of its uploads.")
    case .playlist(let id):
      return try playlists.open(id, for: requester) { [self] opened in
        do throws(Refusal) {
          let listed = try opened.get().0.tracks.filter { library.catalog[$0]?.isInLibrary == true }
          deal(settings, from: listed, for: requester, then: finish)
        } catch {
          finish(.failure(error))
        }
      }
    case .genre(let name): filter.names[.genre] = name
    case .folder(let path): filter.folder = path
    case .library: break
    }
    library.query(for: requester) { [filter] in
      Self.questions(settings, from: $0.files(filter))
    } then: {
      finish($0.flatMap(\.self))
    }
  }

  /// A track that awaits analysis is analysed in private, as players could see which track the
  /// library had hurried.
  package func findClip(
    in id: TrackID, lasting span: TimeSpan, for room: RoomID,
    then finish: @escaping @MainActor (MediaTime) -> Void
  ) {
    guard let file = library.catalog[id] else { return scheduler.post { finish(.zero) } }
    // A third of the way in is past most introductions.
    let guess = MediaTime(seconds: (file.track.duration.seconds ?? 0) / 3) ?? .zero
    let chooseStart: @Sendable ([UInt8]?) -> MediaTime = { waveform in
      var random = SeededRandom(seed: .random(in: 0 ... .max))
      return waveform.map { ClipStart.start(in: $0, lasting: span, using: &random) } ?? guess
    }
    if file.analysis != nil {
      let requester = Requester(isGuest: false, name: room.text)
      store.readWaveform(of: id, for: requester, convert: chooseStart) {
        finish((try? $0.get()) ?? guess)
      }
    } else if file.track.duration > Self.maxAnalysedLength {
      scheduler.post { finish(guess) }
    } else if analysingRooms.contains(room) {
      nextRequests[room] = { [self] in findClip(in: id, lasting: span, for: room, then: finish) }
    } else {
      analysingRooms.insert(room)
      scheduler.makePooledWorker().run {
        chooseStart(
          try? Helper(.scanning).analyse(file.location, range: file.range, index: SeekIndex())
            .waveform)
      } then: { [self] start in
        analysingRooms.remove(room)
        let next = nextRequests.removeValue(forKey: room)
        finish(start)
        next?()
      }
    }
  }

  private func deal(
    _ settings: QuizSettings, from tracks: [TrackID], for requester: Requester,
    then finish: @escaping Handler
  ) {
    let files = tracks.compactMap { library.catalog.files[$0] }
    library.query(for: requester) { _ in
      Self.questions(settings, from: files)
    } then: {
      finish($0.flatMap(\.self))
    }
  }

  nonisolated private static func questions(_ settings: QuizSettings, from files: [SharedFile])
    -> Result<[Question], Refusal>
  {
    var random = SeededRandom(seed: .random(in: 0 ... .max))
    var songs: [Song] = []
    for file in files.shuffled(using: &random) where songs.count < maxSongs {
      if let song = Song(file.value, guessing: settings.guess) { songs.append(song) }
    }
    var dealer = Dealer(songs: songs, seed: .random(in: 0 ... .max))
    return Result { () throws(Refusal) in try dealer.deal(settings) }
  }
}
