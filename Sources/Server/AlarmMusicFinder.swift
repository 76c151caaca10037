import Core
import Feeds
import Inputs
import Library
import Music
import Podcasts
import Rooms
import Runtime
import Store

/// Finds what an alarm plays, in the library, the playlists, the stations and the podcasts.
@MainActor
final class AlarmMusicFinder: AlarmLibrary {
  /// About two hours.
  private static let randomTrackCount = 30

  private let library: MusicLibrary
  private let files: FileProvider
  private let playlists: Playlists
  private let stations: Stations
  private let podcasts: PodcastSubscriptions
  private let requester = Requester(isGuest: false, name: "alarms")

  init(
    library: MusicLibrary, files: FileProvider, playlists: Playlists, stations: Stations,
    podcasts: PodcastSubscriptions
  ) {
    self.library = library
    self.files = files
    self.playlists = playlists
    self.stations = stations
    self.podcasts = podcasts
  }

  func find(
    _ music: AlarmMusic, for room: RoomController,
    then finish: @escaping @MainActor (Result<Found, Refusal>) -> Void
  ) {
    do throws(Refusal) {
      switch music.kind {
      case .library: finish(.success(("", randomTracks(for: room))))
      case .album: findAlbum(music.id, then: finish)
      case .station: finish(.success(try station(TrackID(music.id))))
      case .podcast: finish(.success(try nextEpisode(of: music.id, in: room)))
      case .playlist:
        try playlists.open(music.id, for: requester) { opened in
          finish(opened.map { playlist, _ in (playlist.name, playlist.tracks.filter(room.offers)) })
        }
      }
    } catch {
      finish(.failure(error))
    }
  }

  private func randomTracks(for room: RoomController) -> [TrackID] {
    let picks = (0..<Self.randomTrackCount).compactMap { _ in files.pickTrack(for: room.saved) }
    return Set(picks).shuffled()
  }

  private func findAlbum(
    _ id: String, then finish: @escaping @MainActor (Result<Found, Refusal>) -> Void
  ) {
    var filter = Filter()
    filter.names[.album] = id
    library.query(for: requester) { [filter] index -> Result<Found, Refusal> in
      let tracks = index.tracks(filter, page: Page(offset: 0, limit: .max)).page
      guard let name = tracks.first?.album else {
        return .failure(Refusal(.notFound, "The library has no album \(id.quoted)."))
      }
      return .success((name, tracks.map(\.id)))
    } then: {
      finish($0.flatMap(\.self))
    }
  }

  private func station(_ id: TrackID) throws(Refusal) -> Found {
    guard let station = stations.all.first(where: { $0.id == id }) else {
      throw Refusal(.unknownStation, "There is no station \(id.text.quoted).")
    }
    return (station.title, [id])
  }

  /// The newest episode that the room has not heard to its end, or of a serial the earliest.
  private func nextEpisode(of id: String, in room: RoomController) throws(Refusal) -> Found {
    let podcast = try podcasts.podcast(id)
    let newestFirst = podcasts.catalog.order(of: id)
    let marks = room.model.queueScheduler.episodes.marks
    let next = (podcast.isSerial ? newestFirst.reversed() : newestFirst).first {
      marks[$0]?.isPlayed != true && podcasts.catalog.episodes[$0]?.item.audio != nil
    }
    return (podcast.title, next.map { [$0] } ?? [])
  }
}
