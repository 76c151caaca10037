import Audio
package import Core
import Crypto
package import Posix

package struct LibraryFile: Sendable {
  package var track: Track
  package let location: Path
}

package enum Finding: Sendable {
  case playable(LibraryFile)
  case skipped(Path, reason: String)
  /// Audio in a format other than MP3.
  case unsupported
}

/// Walks music folders in natural order. It only reads.
package struct Scanner {
  private static let deepestFolder = 64

  private let report: (Finding) -> Void
  /// So that loops of links end, and a file that is reached twice is listed once.
  private var seen: Set<FileStatus.Identity> = []

  package init(report: @escaping (Finding) -> Void) {
    self.report = report
  }

  package mutating func scan(_ folder: Path) {
    visit(Path(""), in: folder, depth: 0)
  }

  /// One file, for when there is no need to search.
  package mutating func scan(_ file: Path, in folder: Path) {
    visit(file, in: folder, depth: 0)
  }

  private mutating func visit(_ relative: Path, in root: Path, depth: Int) {
    let location = root / relative
    do throws(Failure) {
      let status = try FileStatus(of: location)
      guard seen.insert(status.identity).inserted else { return }
      if status.isFolder {
        guard depth < Self.deepestFolder else { throw Failure("folders are nested too deep") }
        let names = try Folder.visibleNames(in: location).map {
          (order: NaturalOrder($0.text), name: $0)
        }
        for (_, name) in names.sorted(by: { $0.order < $1.order }) {
          visit(relative / name, in: root, depth: depth + 1)
        }
      } else if status.isRegularFile, let finding = try Self.examine(location, named: relative) {
        report(finding)
      }
    } catch {
      report(.skipped(location, reason: error.reason))
    }
  }

  /// Nil for a file that makes no claim to be audio, such as a picture or a playlist.
  private static func examine(_ location: Path, named relative: Path) throws(Failure) -> Finding? {
    let (stem, suffix) = relative.stemAndExtension
    if suffix != "mp3" {
      let signature = try FileSignature(of: File(location))
      if signature.foreignFormat != nil { return .unsupported }
      guard signature.suggestsMP3 else { return nil }
    }
    var track = Track(
      id: TrackID(Digest(of: location.bytes).shortText), path: relative.text,
      title: stem.plainLine(limit: 300))
    if let declared = try MP3Decoder(location).declaredDuration {
      track.duration = declared
    } else {
      track.duration = try MP3Decoder.index(location).duration
    }
    Tags(ofMP3: location).describe(&track)
    return .playable(LibraryFile(track: track, location: location))
  }
}
