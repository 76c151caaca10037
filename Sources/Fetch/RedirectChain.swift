import Addresses

/// An address and the redirects followed from it. libcurl could follow them, but would not tell
/// which were permanent.
struct RedirectChain {
  /// Each tracker in front of an episode adds one or two. Browsers stop at 20, and curl at 50.
  private static let maxRedirects = 50

  private let start: HTTPURL
  private(set) var current: HTTPURL
  private(set) var movedTo: HTTPURL?
  private(set) var redirects = 0
  /// What the redirects have set. No other chain sees them, so a host cannot follow the server by them.
  var cookies: [String] = []
  private var isPermanent = true

  init(from address: String) throws(FetchError) {
    guard let start = HTTPURL(address.utf8) else {
      throw FetchError(kind: .badAddress, reason: "it is not an http or https address")
    }
    self.start = start
    current = start
  }

  /// Returns false if `head` is not a redirect.
  mutating func follow(_ head: ResponseHead) throws(FetchError) -> Bool {
    guard [301, 302, 303, 307, 308].contains(head.status), let location = head.fields["location"]
    else { return false }
    guard redirects < Self.maxRedirects else {
      throw FetchError(
        kind: .tooManyRedirects,
        reason: "\(start.host) redirects more than \(Self.maxRedirects) times")
    }
    guard let next = HTTPURL(location, base: current) else {
      throw FetchError(
        kind: .badAddress, reason: "\(current.host) redirects to no http or https address")
    }
    redirects += 1
    current = next.withCredentials(from: current).withCredentials(from: start)
    isPermanent = isPermanent && [301, 308].contains(head.status) && !head.isUncacheable
    if isPermanent { movedTo = current }
    return true
  }
}
