import Core
import Library
import Posix

/// A track in `/music` whose id is its path.
func file(_ path: String, _ adjust: (inout Track) -> Void = { _ in }) -> LibraryFile {
  var track = Track(id: TrackID(path), path: path, title: Path(path).stemAndExtension.stem)
  adjust(&track)
  return LibraryFile(
    track: track, folder: Path("/music"), name: Path(path), stamp: FileStamp(size: 1, modified: 1),
    touched: 1, fingerprint: path)
}

extension LibraryIndex {
  init(_ files: [LibraryFile]) {
    self.init()
    update(files.map(SharedFile.init))
  }
}
