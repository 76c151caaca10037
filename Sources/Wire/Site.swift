/// What a page needs to know of the server that it came from.
package struct Site: Sendable {
  /// Changes whenever any of the page's files does.
  package let page: String
  /// Where https is served beside plain http.
  package let securePort: Int?

  package init(page: String, securePort: Int?) {
    (self.page, self.securePort) = (page, securePort)
  }
}
