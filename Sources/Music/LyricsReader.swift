import Core
package import Library
package import Media
package import Posix
package import Runtime

/// Finds a file's lyrics when they are asked for, beside it and in its tags. So an `.lrc` that is added
/// or mended needs no scan.
@MainActor
package final class LyricsReader {
  nonisolated private static let extensions = ["lrc", "vtt", "srt"]

  private let worker: Worker
  private let helper: Helper

  package init(helper: Helper, scheduler: any Scheduler) throws(Failure) {
    worker = try scheduler.makeWorker(isBackground: true)
    self.helper = helper
  }

  /// `convert` runs off the main loop.
  package func read<Value: Sendable>(
    _ file: LibraryFile, convert: @escaping @Sendable (Lyrics) -> Value,
    then finish: @escaping @MainActor (Value) -> Void
  ) {
    worker.run(
      { [helper] in
        let beside = (file.owner == nil ? Self.files(beside: file.location) : []).compactMap {
          try? Lyrics(file: File($0).contents(limit: Lyrics.maxBytes))
        }
        let tagged = ((try? helper.lyrics(in: file.location)) ?? []).map { Lyrics($0) }
        return convert(Lyrics.best(of: beside + tagged).part(in: file.range))
      }, then: finish)
  }

  /// For "Song.mp3", these are such as "Song.lrc", "song.LRC" and "Song.mp3.lrc".
  nonisolated private static func files(beside audio: Path) -> [Path] {
    guard let folder = audio.parent, let names = try? Folder.visibleNames(in: folder) else {
      return []
    }
    let stems = [audio.stemAndExtension.stem, audio.name.text].map { $0.lowercased() }
    return extensions.flatMap { ending in
      names.filter {
        let (stem, actual) = $0.stemAndExtension
        return actual == ending && stems.contains(stem.lowercased())
      }
    }.map { folder / $0 }
  }
}
