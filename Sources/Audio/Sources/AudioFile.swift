package import Media
package import Posix

/// A file to play, and what is known of it.
package struct AudioFile: SourceOpener {
  package let path: Path
  /// The version of the file that passed analysis. Any other is decoded in a helper process.
  package var analysed: (stamp: FileStamp, analysis: Analysis)?
  /// Set while the file is being downloaded.
  package var download: DownloadProgress?

  package init(_ path: Path) {
    self.path = path
  }

  package var peak: Double? { analysed?.analysis.peak }

  package func open(helper: Helper) throws(Failure) -> (any AudioSource)? {
    do {
      return try FileSource(self, helper: helper)
    } catch {
      guard error == DownloadProgress.notDownloaded else { throw error }
      return nil
    }
  }

  package func canReuse(_ source: any AudioSource) -> Bool {
    (source as? FileSource)?.reads(self) ?? false
  }
}
