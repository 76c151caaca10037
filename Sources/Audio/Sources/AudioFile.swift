package import Media
package import Posix

/// A file to play, and what is known of it.
package struct AudioFile: SourceOpener {
  package let path: Path
  package var range = TimeRange.whole
  /// The version of the file that passed analysis. Any other is decoded in a helper process.
  package var analysed: (stamp: FileStamp, analysis: Analysis)?
  /// Set while the file is being downloaded.
  package var download: DownloadProgress?
  /// Asked after a read error, on the thread that had it. It may block.
  package var isDriveAway: @Sendable () -> Bool = { false }

  package init(_ path: Path) {
    self.path = path
  }

  package var peak: Double? { analysed?.analysis.peak }

  package func open(helper: Helper) throws(Failure) -> (any AudioSource)? {
    try ifAvailable { () throws(Failure) in try FileSource(self, helper: helper) }
  }

  package func canReuse(_ source: any AudioSource) -> Bool {
    (source as? FileSource)?.reads(self) ?? false
  }

  /// Runs `work` on the file. Nil while that part has not been downloaded, or the drive is away. An
  /// error of the system may pass, so the file is blamed only for two in a row.
  func ifAvailable<Value>(mayRetry: Bool = true, _ work: () throws(Failure) -> Value)
    throws(Failure) -> Value?
  {
    do {
      return try work()
    } catch {
      if error == DownloadProgress.notDownloaded { return nil }
      guard error.code != nil else { throw error }
      if isDriveAway() { return nil }
      guard mayRetry else { throw error }
      return try ifAvailable(mayRetry: false, work)
    }
  }
}
