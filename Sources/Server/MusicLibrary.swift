import Audio
import Core
import Demo
import Library
import Posix
import Transport

/// The catalog, and the background work that fills it and readies its tracks for seeking.
@MainActor
final class MusicLibrary {
  enum Source {
    case folders([Path])
    case demo(Path)
  }

  /// An index is about 8 KB.
  private static let indexesKept = 512
  /// Findings come back this often, so that music starts early and a big scan stays cheap.
  nonisolated private static let batchSpan = TimeSpan.milliseconds(200)

  private(set) var catalog = Catalog()
  private(set) var isScanning = true
  /// How many durations have turned out to differ from what their files claimed.
  private(set) var corrections = 0
  private var indexes: [TrackID: SeekIndex] = [:]
  private var unsupportedCount = 0
  private let scanner: Worker
  private var indexers: WorkerPool
  private let mailbox: Mailbox
  private let console: Console

  init(mailbox: Mailbox, console: Console) throws(Failure) {
    self.mailbox = mailbox
    self.console = console
    scanner = try Worker(isBackground: true)
    indexers = try WorkerPool(count: 2)
  }

  /// `found` gets each batch of new tracks, in order.
  func scan(_ source: Source, found: @escaping @MainActor ([TrackID]) -> Void) {
    scanner.run { [self] in
      var batch: [Finding] = []
      var nextDelivery = ServerInstant.origin
      var scanner = Scanner { finding in
        batch.append(finding)
        guard EventLoop.now >= nextDelivery else { return }
        nextDelivery = EventLoop.now + Self.batchSpan
        self.mailbox.post { [findings = exchange(&batch, with: [])] in found(self.add(findings)) }
      }
      switch source {
      case .folders(let folders):
        for folder in folders { scanner.scan(folder) }
      case .demo(let folder):
        do throws(Failure) {
          try DemoAlbum.write(to: folder) { scanner.scan($0, in: folder) }
        } catch {
          batch.append(.skipped(folder, reason: error.reason))
        }
      }
      mailbox.post { [batch] in
        found(self.add(batch))
        self.finishScan()
      }
    }
  }

  /// Measures a track and indexes its frames, unless that has been done and the file is unchanged.
  func prepare(_ id: TrackID, then done: @escaping @MainActor (Result<SeekIndex, Failure>) -> Void)
  {
    let (location, known) = (catalog[id]?.location, indexes[id])
    indexers.next().run { [self] in
      let result = Result { () throws(Failure) in
        guard let location else { throw Failure("it is not in the library") }
        if let known, try FileStatus(of: location) == known.file { return known }
        return try MP3Decoder.index(location)
      }
      mailbox.post {
        if case .success(let index) = result { self.keep(index, for: id) }
        done(result)
      }
    }
  }

  func index(of id: TrackID) -> SeekIndex? { indexes[id] }

  private func keep(_ index: SeekIndex, for id: TrackID) {
    if indexes.count >= Self.indexesKept, let any = indexes.keys.randomElement() {
      indexes[any] = nil
    }
    indexes[id] = index
    if catalog[id]?.track.duration != index.duration { corrections += 1 }
    catalog.correctDuration(of: id, to: index.duration)
  }

  private func add(_ findings: [Finding]) -> [TrackID] {
    findings.compactMap { finding in
      switch finding {
      case .playable(let file):
        catalog.add(file)
        return file.track.id
      case .skipped(let path, let reason): console.print("Skipped \(path.text.quoted): \(reason).")
      case .unsupported: unsupportedCount += 1
      }
      return nil
    }
  }

  private func finishScan() {
    isScanning = false
    let found = catalog.count == 1 ? "1 track" : "\(catalog.count) tracks"
    let leftOut =
      unsupportedCount > 0 ? " Only MP3 plays; files in other formats: \(unsupportedCount)." : ""
    console.print(
      catalog.count > 0 ? "Found \(found).\(leftOut)" : "Found nothing to play.\(leftOut)")
  }
}
