package import Posix

/// A file or folder that a scan passed over.
package struct Skip: Equatable, Sendable {
  /// As people know it: relative to its music folder.
  package let name: String
  /// Nil for a file that makes no claim to be audio, such as a picture.
  package let reason: String?
  /// The `touched` of the file that was judged, which is not read again until that changes. Nil for
  /// trouble that may pass by itself.
  package let verdictOn: Int?

  package init(name: String, reason: String?, verdictOn: Int?) {
    self.name = name
    self.reason = reason
    self.verdictOn = verdictOn
  }
}

/// How the music folders differ from what was known of them.
package enum Finding: Sendable {
  /// New, changed, moved, back again or missing.
  case file(LibraryFile)
  /// Nil if the path is no longer skipped.
  case skip(Path, Skip?)
}
