import Glibc
import Posix
import Store
import TestSupport
import Testing

@Suite struct DataFolderTests {
  @Test func theAdminTokenIsMadeOnceAndKeptPrivate() throws {
    let scratch = try Scratch()
    let token = try DataFolder(scratch.path / "a/b").adminToken(makingOne: true)
    #expect(token.count == 26)
    #expect(try DataFolder(scratch.path / "a/b").adminToken(makingOne: true) == token)
    var status = stat()
    stat((scratch.path / "a/b/admin-token").terminated, &status)
    #expect(status.st_mode & 0o777 == 0o600)
  }

  @Test(arguments: [
    Array("abc".utf8), Array("\u{FEFF}abc\r\n\r\n".utf8), Array(" abc \n".utf8),
    [0xFF, 0xFE, 97, 0, 98, 0, 99, 0, 13, 0, 10, 0], [0xFE, 0xFF, 0, 97, 0, 98, 0, 99],
  ])
  func aTokenReadsTheSameHoweverItWasSaved(bytes: [UInt8]) throws {
    #expect(try AdminToken.parse(bytes) == "abc")
  }

  @Test(arguments: ["", "\n", "two words", "café"]) func anUnusableTokenIsRefused(text: String) {
    #expect(throws: Failure.self) { try AdminToken.parse(Array(text.utf8)) }
  }
}
