/// What a page needs to know of the server that it came from.
package struct Site: Sendable {
  /// The page's version, which changes whenever any of its files does.
  package let page: String
  /// The port on which https is served beside plain http.
  package let securePort: Int?

  package init(page: String, securePort: Int?) {
    self.page = page
    self.securePort = securePort
  }
}
