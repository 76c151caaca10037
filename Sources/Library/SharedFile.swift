/// One copy of a file's record, for all the tables and threads that list it.
package final class SharedFile: Sendable {
  package let value: LibraryFile

  package init(_ value: LibraryFile) {
    self.value = value
  }
}
