/// A feed, a page or a picture, fetched whole.
package struct Document: Sendable {
  package var body: [UInt8]
  /// After redirects. Like `movedTo`, it holds the password if its origin is the one asked for.
  package var address: String
  /// Where an unbroken run of permanent redirects from the start leads.
  package var movedTo: String?
  /// The validators still hold, so there is no body.
  package var isUnchanged: Bool
  package var validators: Validators
  package var contentType: String?

  package init(
    body: [UInt8], address: String, movedTo: String? = nil, isUnchanged: Bool = false,
    validators: Validators = Validators(), contentType: String? = nil
  ) {
    (self.body, self.address, self.movedTo) = (body, address, movedTo)
    (self.isUnchanged, self.validators, self.contentType) = (isUnchanged, validators, contentType)
  }
}
