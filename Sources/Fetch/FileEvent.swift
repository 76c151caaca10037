/// How far a file has come, and what to remember in order to resume it.
package struct FileRecord: Equatable, Sendable {
  package var bytes: Int
  package var total: Int?
  package var validators: Validators

  package init(bytes: Int, total: Int? = nil, validators: Validators = Validators()) {
    self.bytes = bytes
    self.total = total
    self.validators = validators
  }
}

/// Every event but `progress` ends the download.
package enum FileEvent: Equatable, Sendable {
  /// Sent when the first bytes are written, and then every 100 ms while more arrive.
  case progress(FileRecord)
  /// The server's file is no longer the one on disk. Start afresh, into a new path.
  case changed
  case finished(FileRecord)
  case failed(FetchError)
}
