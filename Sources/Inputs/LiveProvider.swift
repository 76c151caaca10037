package import Audio
package import Core
package import Posix
import Rooms
package import Runtime

/// Gives rooms live items: those that are running, and the stations that can be started.
@MainActor
package final class LiveProvider: ItemProvider {
  private let items: LiveItems
  private let stations: Stations
  private let scheduler: any Scheduler

  package init(items: LiveItems, stations: Stations, scheduler: any Scheduler) {
    self.items = items
    self.stations = stations
    self.scheduler = scheduler
  }

  package func track(_ id: TrackID) -> Track? { stations.track(id) ?? track(id, at: .indefinite) }

  package func track(_ id: TrackID, at position: MediaTime) -> Track? {
    items.running[id]?.track(at: position) ?? stations.track(id)
  }

  package func liveWindows(delay: TimeSpan) -> [TrackID: LiveWindow] {
    items.running.mapValues { $0.buffer.window(delay: delay) }
  }

  /// Only a station can be queued.
  package func owner(of id: TrackID) -> ItemOwner? { stations.track(id) == nil ? nil : .server }

  package func prepare(_ id: TrackID, then finish: @escaping @MainActor (Failure?) -> Void) {
    startLoading(id)
    let isKnown = items.running[id] != nil
    scheduler.post { finish(isKnown ? nil : Failure("it is off the air")) }
  }

  package func seekableDuration(of id: TrackID) -> MediaTime { .indefinite }

  package func startLoading(_ id: TrackID) {
    stations.tuneIn(id)
    items.keepPast(of: id)
  }

  package func opener(for id: TrackID) -> any SourceOpener {
    items.running[id]?.buffer ?? MissingAudio(reason: "it is off the air")
  }
}
