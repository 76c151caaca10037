/// How far a file has come, and what to remember in order to resume it.
package struct FileRecord: Equatable, Sendable {
  package var bytes: Int
  package var total: Int?
  package var validators: Validators

  package init(bytes: Int, total: Int? = nil, validators: Validators = Validators()) {
    (self.bytes, self.total, self.validators) = (bytes, total, validators)
  }
}

/// All but `progress` are final.
package enum FileEvent: Equatable, Sendable {
  /// After the first bytes are written, and then every 100 ms in which more were.
  case progress(FileRecord)
  /// The server's file is no longer the one on disk. Start afresh, into a new path.
  case changed
  case finished(FileRecord)
  case failed(FetchError)
}
