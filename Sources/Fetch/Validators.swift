/// The `ETag` and `Last-Modified` that identify one version of a resource.
package struct Validators: Equatable, Sendable {
  private static let maxLength = 1024

  package var entityTag: String?
  package var lastModified: String?

  package init(entityTag: String? = nil, lastModified: String? = nil) {
    self.entityTag = entityTag
    self.lastModified = lastModified
  }

  /// Without the values that are unfit to keep or to send back.
  var sanitized: Validators {
    func fit(_ value: String) -> String? {
      let hasControls = value.unicodeScalars.contains { $0.properties.generalCategory == .control }
      return hasControls || value.isEmpty || value.utf8.count > Self.maxLength ? nil : value
    }
    return Validators(entityTag: entityTag.flatMap(fit), lastModified: lastModified.flatMap(fit))
  }

  /// The headers of a conditional request.
  var conditionalHeaders: [String] {
    [
      sanitized.entityTag.map { "If-None-Match: \($0)" },
      sanitized.lastModified.map { "If-Modified-Since: \($0)" },
    ].compactMap { $0 }
  }
}
