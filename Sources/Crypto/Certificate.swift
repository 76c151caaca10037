package import Posix

/// The files of a PEM certificate chain and its private key.
package struct Certificate: Equatable, Sendable {
  package let chain: Path
  package let key: Path

  package init(chain: Path, key: Path) {
    self.chain = chain
    self.key = key
  }
}
