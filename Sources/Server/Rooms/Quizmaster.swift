import Core
import Library
import Media
import Posix
import Store
import Transport

/// Does for rooms' quizzes what takes the library: deals their questions and finds their clips.
@MainActor
final class Quizmaster {
  typealias Handler = @MainActor (Result<[Question], Refusal>) -> Void

  /// Of a larger category, this many are drawn to deal from.
  nonisolated private static let maxSongs = 3000
  /// A longer track that awaits analysis would keep the players waiting.
  private static let maxAnalysed = MediaTime(.seconds(15 * 60))

  private let library: MusicLibrary
  private let playlists: Playlists
  private let uploads: Uploads
  private let services: Services
  private let worker: Worker
  private let helper: Helper
  /// One track a room at most, so that starting and stopping games queues nothing.
  private var analysing: [RoomID: (() -> Void)?] = [:]

  init(library: MusicLibrary, playlists: Playlists, uploads: Uploads, services: Services)
    throws(Failure)
  {
    (self.library, self.playlists, self.uploads) = (library, playlists, uploads)
    (self.services, worker, helper) = (services, try Worker(), services.helper(.scanning))
  }

  func deal(_ settings: QuizSettings, in room: LiveRoom, then handler: @escaping Handler)
    throws(Refusal)
  {
    var filter = Filter()
    switch settings.category {
    case .library where room.saved.isOpen:
      return try deal(settings, from: uploads.tracks(in: room.id).map(\.id), then: handler)
    case _ where room.saved.isOpen:
      throw Refusal(.forbidden, "An open room has no library. Its quiz is of its uploads.")
    case .playlist(let id):
      return try playlists.open(id) { [self] opened in
        do throws(Refusal) {
          let listed = try opened.get().0.tracks.filter { library.catalog[$0]?.isListed == true }
          try deal(settings, from: listed, then: handler)
        } catch {
          handler(.failure(error))
        }
      }
    case .genre(let name): filter.names[.genre] = name
    case .folder(let path): filter.folder = path
    case .library: break
    }
    try library.query(
      { [filter] in Self.questions(settings, from: $0.files(filter)) }, then: handler)
  }

  /// A track that awaits analysis gets one in private: hurrying the library's would show which.
  func findClip(
    in id: TrackID, lasting span: TimeSpan, for room: RoomID,
    then found: @escaping @MainActor (MediaTime) -> Void
  ) {
    let mailbox = services.mailbox
    guard let file = library.catalog[id] else { return mailbox.post { found(.zero) } }
    // Past most introductions.
    let guess = MediaTime(seconds: (file.track.duration.seconds ?? 0) / 3) ?? .zero
    let choose: @Sendable ([UInt8]?) -> MediaTime = { waveform in
      var random = SeededRandom(seed: .random(in: 0 ... .max))
      return waveform.map { LivelyPart.start(in: $0, lasting: span, using: &random) } ?? guess
    }
    if file.analysis != nil {
      services.journal.readWaveform(of: id) { waveform in
        mailbox.post { [start = choose(waveform)] in found(start) }
      }
    } else if file.track.duration > Self.maxAnalysed {
      mailbox.post { found(guess) }
    } else if analysing[room] != nil {
      analysing[room] = { [self] in findClip(in: id, lasting: span, for: room, then: found) }
    } else {
      analysing[room] = .some(nil)
      worker.run { [self, helper] in
        let start = choose(try? helper.analyse(file.location).waveform)
        mailbox.post {
          let next = self.analysing.removeValue(forKey: room)
          found(start)
          next??()
        }
      }
    }
  }

  private func deal(
    _ settings: QuizSettings, from tracks: [TrackID], then handler: @escaping Handler
  )
    throws(Refusal)
  {
    let files = tracks.compactMap { library.catalog.files[$0] }
    try library.query({ _ in Self.questions(settings, from: files) }, then: handler)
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
