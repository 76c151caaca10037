package import Core
package import Media
package import Runtime

/// Finds the cover of any item, for a protocol that carries pictures itself.
@MainActor
package protocol CoverSource: AnyObject {
  /// `finish` gets nil if the item has no cover that can be shown. It may be called at once.
  func cover(
    of track: Track, as shape: PictureShape, for requester: Requester,
    then finish: @escaping @MainActor ([UInt8]?) -> Void)
}
