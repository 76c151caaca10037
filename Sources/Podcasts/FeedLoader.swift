import Core
import Feeds
import Fetch
import Library
import Posix
import Runtime

/// Fetches and parses one feed with all its pages, off the loop.
struct FeedLoader: Sendable {
  struct Loaded: Sendable {
    /// Its address is the one that it would move to.
    var podcast: Podcast
    var episodes: [(episode: Episode, description: String)] = []
    var route = Route.direct
    /// Where the feed says that it has moved to, if that is not where it is.
    var newAddress: String?
  }

  /// How the feed was reached from the podcast's address.
  enum Route {
    case direct
    case redirect
    case linkInPage
    case announcement
  }

  private static let maxPages = 50

  let fetcher: any Fetcher
  let parser: Worker
  let limits: Limits

  /// `known` are the podcast's episodes so far.
  func load(
    _ podcast: Podcast, known: [Episode],
    then done: @escaping @Sendable (Result<Loaded, Refusal>) -> Void
  ) {
    read(podcast, known: known) { result in
      guard case .success(let loaded) = result, let address = loaded.newAddress else {
        return done(result)
      }
      follow(loaded, to: address, known: known) { done(.success($0)) }
    }
  }

  /// Gives the feed at `address` if it is the same show, and otherwise `old`.
  private func follow(
    _ old: Loaded, to address: String, known: [Episode],
    then done: @escaping @Sendable (Loaded) -> Void
  ) {
    var moving = old.podcast
    moving.address = address
    moving.noteOtherAddress(old.podcast.address)
    moving.forgetValidators()
    let listed = old.episodes.map(\.episode)
    let listedIDs = Set(listed.map(\.id))
    let all = listed + known.filter { !listedIDs.contains($0.id) }
    read(moving, known: all, route: .announcement) { result in
      let policy = MovePolicy(podcast: old.podcast, known: all)
      guard var new = try? result.get(), policy.accepts(announced: new, listed: listed) else {
        // The new feed may not be ready yet, so the next refresh must not stop at "unchanged".
        var kept = old
        kept.podcast.forgetValidators()
        return done(kept)
      }
      if new.newAddress != nil { new.podcast.forgetValidators() }
      new.route = old.route
      new.episodes += old.episodes
      done(new)
    }
  }

  /// While the podcast has no episodes, its address may be that of a web page that names its feed.
  private func read(
    _ podcast: Podcast, known: [Episode], route: Route = .direct,
    then done: @escaping @Sendable (Result<Loaded, Refusal>) -> Void
  ) {
    let validators = Validators(entityTag: podcast.entityTag, lastModified: podcast.lastModified)
    fetch(podcast.address, validators: validators, limit: limits.feedMegabytes << 20) { result in
      do throws(Refusal) {
        let document = try result.mapError { Refusal(fetching: "the feed", $0) }.get()
        var loaded = Loaded(podcast: podcast, route: route)
        loaded.podcast.problem = nil
        if document.isUnchanged, document.movedTo == nil { return done(.success(loaded)) }
        loaded.podcast.forgetValidators()
        // Any page can answer that it is unchanged, so a new address must show its feed.
        if document.isUnchanged {
          return read(loaded.podcast, known: known, route: route, then: done)
        }

        let items = Dictionary(known.map { ($0.item.key, $0.item) }) { first, _ in first }
        let feed: FeedDocument
        do throws(Failure) {
          feed = try parse(document, known: items)
        } catch {
          guard known.isEmpty, route == .direct,
            let link = FeedDocument.link(inPage: document.body, at: document.address)
          else {
            throw Refusal(.invalidFeed, "That is not a valid feed: \(error.reason).")
          }
          loaded.podcast.address = WebAddress.sharingCredentials(link, from: podcast.address)
          return read(loaded.podcast, known: known, route: .linkInPage, then: done)
        }
        if route == .direct, document.wasRedirected { loaded.route = .redirect }
        loaded.podcast.address = document.movedTo ?? podcast.address
        if document.wasRedirected {
          for address in [podcast.address, document.address] {
            loaded.podcast.noteOtherAddress(address)
          }
        }
        loaded.podcast.adopt(feed, validators: document.validators)
        let here = [loaded.podcast.address, document.address].map(WebAddress.withoutCredentials)
        if let announced = feed.newAddress, !here.contains(WebAddress.withoutCredentials(announced))
        {
          loaded.newAddress = WebAddress.sharingCredentials(announced, from: loaded.podcast.address)
        }
        // After a failure, pages that were missed may lie behind those that are known. After a move,
        // every page has new addresses.
        let hasMoved =
          route == .announcement || loaded.podcast.address != podcast.address
          || feed.episodes.contains { $0.alias != items[$0.key]?.alias }
        let seen = podcast.problem == nil && !hasMoved ? Set(items.keys) : []
        gather(
          feed, into: loaded, known: items, seen: seen,
          visited: [podcast.address, document.address], bytes: document.body.count, then: done)
      } catch {
        done(.failure(error))
      }
    }
  }

  /// Follows the pages until one holds only episodes whose keys have been `seen`. A later page that
  /// fails costs only itself. The validators are dropped then, so that the next refresh tries it again.
  private func gather(
    _ page: FeedDocument, into earlier: Loaded, known: [String: FeedItem], seen: Set<String>,
    visited: [String], bytes: Int, then done: @escaping @Sendable (Result<Loaded, Refusal>) -> Void
  ) {
    var loaded = earlier
    let secrets = earlier.podcast.secrets()
    let found = page.episodes.map { listed in
      var item = listed
      item.title = secrets.hidden(in: item.title)
      return (episode: Episode(item, of: earlier.podcast.id), description: item.description)
    }
    loaded.episodes += found
    let left = (limits.feedMegabytes << 20) - bytes
    guard let next = page.nextPage, !visited.contains(next), visited.count <= Self.maxPages,
      left > 0,
      loaded.episodes.count < limits.episodesPerFeed,
      page.episodes.contains(where: { !seen.contains($0.key) })
    else { return done(.success(loaded)) }
    let seen = seen.union(page.episodes.map(\.key))
    let known = known.merging(found.map { ($0.episode.item.key, $0.episode.item) }) { _, new in new
    }
    fetch(
      WebAddress.sharingCredentials(next, from: loaded.podcast.address), validators: nil,
      limit: left
    ) { [loaded] result in
      guard let document = try? result.get(), let feed = try? parse(document, known: known) else {
        var partial = loaded
        partial.podcast.forgetValidators()
        partial.podcast.problem = "Some of its older episodes could not be fetched."
        return done(.success(partial))
      }
      gather(
        feed, into: loaded, known: known, seen: seen, visited: visited + [next],
        bytes: bytes + document.body.count, then: done)
    }
  }

  private func parse(_ document: Document, known: [String: FeedItem]) throws(Failure)
    -> FeedDocument
  {
    try FeedDocument(
      parsing: document.body, at: WebAddress.withoutCredentials(document.address),
      contentType: document.contentType,
      episodeLimit: limits.episodesPerFeed, known: known)
  }

  private func fetch(
    _ address: String, validators: Validators?, limit: Int,
    then use: @escaping @Sendable (Result<Document, FetchError>) -> Void
  ) {
    fetcher.document(at: address, validators: validators, limit: limit) { result in
      parser.run { use(result) }
    }
  }
}

extension Podcast {
  fileprivate mutating func forgetValidators() {
    entityTag = nil
    lastModified = nil
  }

  fileprivate mutating func adopt(_ feed: FeedDocument, validators: Validators) {
    title = feed.title
    let shownTitle = secrets().hidden(in: feed.title)
    title = shownTitle.isEmpty ? WebAddress.host(of: address) : shownTitle
    description = feed.description
    picture = feed.picture
    isSerial = feed.isSerial
    entityTag = validators.entityTag
    lastModified = validators.lastModified
  }
}

extension Refusal {
  init(fetching subject: String, _ error: FetchError) {
    let code: Code =
      switch error.kind {
      case .badAddress: .invalidField
      case .forbiddenAddress: .forbiddenAddress
      case .tooLarge: .tooLarge
      case .storage: .storageFailed
      case .dns, .connection, .tls, .timeout, .status, .tooManyRedirects: .cannotConnect
      }
    let problem = "Cannot fetch \(subject): \(error.reason)."
    self =
      error.retryAfter.map { Refusal(code, problem, wait: .seconds($0)) } ?? Refusal(code, problem)
  }
}
