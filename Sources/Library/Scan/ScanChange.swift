package import Core
package import Posix

/// A file or folder that a scan skipped, and why.
package struct Skip: Equatable, Sendable {
  /// The name that people see, relative to its music folder.
  package let name: String
  /// Why it was skipped. Nil for a file that does not look like audio, such as a picture.
  package let reason: String?
  /// The file's `touched` time when it was rejected. The file is not read again until that changes.
  /// Nil for a failure that may be temporary.
  package let rejectedAt: Int?

  package init(name: String, reason: String?, rejectedAt: Int?) {
    self.name = name
    self.reason = reason
    self.rejectedAt = rejectedAt
  }
}

extension Path {
  /// Where the skip is kept that says what is wrong with this audio file's cue sheet. No file has it.
  package var cueProblemKey: Path { self / "cue" }
}

/// One difference between the music folders and what was known of them.
package enum ScanChange: Sendable {
  /// A file that is new, changed, moved, back again or missing.
  case file(LibraryFile)
  /// A path that was skipped, or with nil is no longer skipped.
  case skip(Path, Skip?)
  /// The album that a track turns out to be on, and its disc there.
  case album(TrackID, album: String, disc: Int?)
}
