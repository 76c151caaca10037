import Glibc

package enum Folder {
  /// The names that are not hidden, in no particular order.
  /// "...And Justice" and ".38" are not hidden.
  package static func visibleNames(in folder: Path) throws(Failure) -> [Path] {
    guard let stream = opendir(folder.terminated) else { throw .last }
    defer { closedir(stream) }
    var names: [Path] = []
    let nameOffset = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
    // Only `errno` tells a failed read from the end.
    errno = 0
    while let entry = readdir(stream) {
      defer { errno = 0 }
      // Copying the whole of `d_name` would read past a short entry.
      let name = UnsafeRawPointer(entry).advanced(by: nameOffset).assumingMemoryBound(
        to: CChar.self)
      let bytes = Path(cString: name).bytes
      let isHidden =
        bytes.first == UInt8(ascii: ".")
        && ([[46], [46, 46]].contains(bytes) || bytes[1] == UInt8(ascii: "_")
          || isalpha(Int32(bytes[1])) != 0)
      if !isHidden { names.append(Path(bytes: bytes)) }
    }
    guard errno == 0 else { throw .last }
    return names
  }

  /// Makes `folder` and any missing parents. Only their owner can enter them.
  package static func create(_ folder: Path) throws(Failure) {
    if let status = try? FileStatus(of: folder) {
      guard status.isFolder else { throw Failure(code: ENOTDIR) }
      return
    }
    if let parent = folder.parent { try create(parent) }
    guard mkdir(folder.terminated, 0o700) == 0 || errno == EEXIST else { throw .last }
  }

  /// How many more bytes the folder's disk can take.
  package static func freeBytes(in folder: Path) throws(Failure) -> Int {
    var status = statvfs()
    guard statvfs(folder.terminated, &status) == 0 else { throw .last }
    return Int(clamping: UInt128(status.f_bavail) * UInt128(status.f_frsize))
  }

  /// The absolute path, with no links in it.
  package static func resolve(_ path: Path) throws(Failure) -> Path {
    guard let resolved = realpath(path.terminated, nil) else { throw .last }
    defer { free(resolved) }
    return Path(cString: resolved)
  }
}
