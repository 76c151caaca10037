/// The exact size and kind of picture that a device's display takes.
package struct Canvas: Hashable, Sendable {
  package static let sides = 1...2048

  package let width: Int
  package let height: Int
  /// Otherwise it is a JPEG.
  package let isPNG: Bool

  package init(width: Int, height: Int, isPNG: Bool) {
    self.width = width
    self.height = height
    self.isPNG = isPNG
  }
}
