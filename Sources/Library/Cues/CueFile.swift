import Core
import Media
import Posix

/// A cue sheet in a music folder, and the audio files that it means. It is read when first needed.
final class CueFile {
  /// How well a `FILE` line fits a file, the best first.
  enum Match: Int, Comparable {
    case name
    /// The sheet names the `.wav` from before encoding.
    case stem
    /// The audio was renamed along with the sheet.
    case sheetName
    case onlyAudioFile

    static func < (left: Match, right: Match) -> Bool { left.rawValue < right.rawValue }
  }

  /// Relative to the music folder.
  let name: Path
  private let location: Path
  private unowned let folder: FolderContents

  init(name: Path, in folder: FolderContents) {
    self.name = name
    self.folder = folder
    location = folder.root / name
  }

  private(set) lazy var touched = (try? FileStatus(of: location).touched) ?? 0

  private(set) lazy var sheet = Result { () throws(Failure) in
    let file = try File(location)
    guard file.status.size <= Description.maxCueBytes else { throw CueSheet.tooLarge }
    let bytes = try file.contents(limit: Description.maxCueBytes)
    return try CueSheet(String(bytes, in: Charset.detect(Self.names(in: bytes))) ?? "")
  }

  var namesPaths: Bool { paths.contains { $0.count > 1 } }

  /// Why the sheet is of no use, if so.
  var problem: Failure? {
    switch sheet {
    case .failure(let failure): return failure
    case .success(let sheet):
      let isForSubfolder = paths.contains {
        $0.dropLast().last.map(folder.foldedNames.contains) ?? false
      }
      guard !isForSubfolder, !folder.audioFiles.contains(where: { match(for: $0) != nil }) else {
        return nil
      }
      return Failure(
        "its folder has no audio file like \(Self.lastPart(of: sheet.files[0]).quoted)")
    }
  }

  /// Which of the sheet's files `audio` is. It may lie in a subfolder.
  func match(for audio: Path) -> (file: Int, match: Match)? {
    let own = audio.name.text.foldedName
    let subfolder = audio.parent == name.parent ? nil : audio.parent?.name.text.foldedName
    let candidates = paths.indices.filter {
      subfolder == nil || paths[$0].dropLast().last == subfolder
    }
    if let file = candidates.first(where: { paths[$0].last == own }) { return (file, .name) }
    let lost = candidates.filter { !folder.foldedNames.contains(paths[$0].last ?? "") }
    let stem = Self.stem(of: own)
    if let file = lost.first(where: { Self.stem(of: paths[$0].last ?? "") == stem }) {
      return (file, .stem)
    }
    guard subfolder == nil, paths.count == 1, lost == [0] else { return nil }
    let sheetStem = Self.stem(of: name.name.text.foldedName)
    if [own, stem].contains(sheetStem) { return (0, .sheetName) }
    return folder.audioFiles == [audio] && folder.cueFiles.count == 1 ? (0, .onlyAudioFile) : nil
  }

  /// The folded parts of each `FILE` line's path.
  private lazy var paths = ((try? sheet.get().files) ?? []).map {
    $0.foldedName.split { $0 == "/" || $0 == "\\" }.map(String.init)
  }

  /// The quoted texts that are not ASCII. Among a sheet's English keywords, Russian would pass for
  /// Latin-1. A zero means UTF-16, which cannot be cut up by bytes.
  private static func names(in bytes: [UInt8]) -> [UInt8] {
    guard !bytes.contains(0) else { return bytes }
    let texts = bytes.split { "\"\r\n".utf8.contains($0) }.filter { $0.contains { $0 >= 0x80 } }
    return Array(texts.joined(separator: [10]))
  }

  private static func stem(of name: String) -> String { Path(name).stemAndExtension.stem }

  private static func lastPart(of path: String) -> String {
    String(path.split { $0 == "/" || $0 == "\\" }.last ?? "")
  }
}
