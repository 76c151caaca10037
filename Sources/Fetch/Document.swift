/// A feed, a page or a picture, fetched whole.
package struct Document: Sendable {
  package var body: [UInt8]
  /// The address after redirects. It and `movedTo` keep the password only on the requested origin.
  package var address: String
  /// Where an unbroken run of permanent redirects from the start leads. One that may not be
  /// cached is not permanent.
  package var movedTo: String?
  package var wasRedirected = false
  /// The server answered 304 Not Modified, so there is no body.
  package var isUnchanged: Bool
  package var validators: Validators
  package var contentType: String?

  package init(
    body: [UInt8], address: String, movedTo: String? = nil, isUnchanged: Bool = false,
    validators: Validators = Validators(), contentType: String? = nil
  ) {
    self.body = body
    self.address = address
    self.movedTo = movedTo
    self.isUnchanged = isUnchanged
    self.validators = validators
    self.contentType = contentType
  }
}
