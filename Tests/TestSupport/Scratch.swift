import Foundation
package import Posix

/// A temporary folder of test files, removed with its last reference.
package final class Scratch {
  package let path: Path

  package init() throws {
    path = Path(NSTemporaryDirectory()) / "tutti-test-\(UUID())"
    try Folder.create(path)
  }

  deinit { try? FileManager.default.removeItem(atPath: path.text) }

  @discardableResult package func write(_ name: Path, _ bytes: [UInt8]) throws -> Path {
    let file = path / name
    try Folder.create(file.parent ?? path)
    try File.replace(file, with: bytes)
    return file
  }

  @discardableResult package func write(_ name: String, _ bytes: [UInt8]) throws -> Path {
    try write(Path(name), bytes)
  }
}
