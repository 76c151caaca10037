import Core
import Feeds
import Fetch
import Library
import Posix
import Runtime

/// Fetches and parses one feed with all its pages, off the loop.
struct FeedLoader: Sendable {
  struct Loaded: Sendable {
    var podcast: Podcast
    var episodes: [(episode: Episode, description: String)] = []
  }

  private static let maxPages = 50

  let fetcher: any Fetcher
  let parser: Worker
  let limits: Limits

  /// Loading stops at a page that holds only `known` episodes. With `searches`, the address may be that
  /// of a web page that names its feed.
  func load(
    _ podcast: Podcast, known: Set<TrackID>, searches: Bool,
    then done: @escaping @Sendable (Result<Loaded, Refusal>) -> Void
  ) {
    let validators = Validators(entityTag: podcast.entityTag, lastModified: podcast.lastModified)
    fetch(podcast.address, validators: validators, limit: limits.feedMegabytes << 20) { result in
      do throws(Refusal) {
        let document = try result.mapError { Refusal(fetching: "the feed", $0) }.get()
        var loaded = Loaded(podcast: podcast)
        loaded.podcast.address = document.movedTo ?? podcast.address
        loaded.podcast.problem = nil
        guard !document.isUnchanged else { return done(.success(loaded)) }
        let feed: FeedDocument
        do throws(Failure) {
          feed = try parse(document)
        } catch {
          guard searches, let link = FeedDocument.link(inPage: document.body, at: document.address)
          else {
            throw Refusal(.invalidFeed, "That is not a valid feed: \(error.reason).")
          }
          loaded.podcast.address = WebAddress.sharingCredentials(link, from: podcast.address)
          return load(loaded.podcast, known: known, searches: false, then: done)
        }
        loaded.podcast.adopt(feed, validators: document.validators)
        gather(
          feed, into: loaded, known: known, visited: [podcast.address, document.address],
          bytes: document.body.count, then: done)
      } catch {
        done(.failure(error))
      }
    }
  }

  /// A later page that fails costs only itself. The validators are dropped then, so that the next
  /// refresh tries it again.
  private func gather(
    _ page: FeedDocument, into earlier: Loaded, known: Set<TrackID>, visited: [String], bytes: Int,
    then done: @escaping @Sendable (Result<Loaded, Refusal>) -> Void
  ) {
    var loaded = earlier
    let found = page.episodes.map {
      (episode: Episode($0, of: earlier.podcast.id), description: $0.description)
    }
    loaded.episodes += found
    let left = (limits.feedMegabytes << 20) - bytes
    guard let next = page.nextPage, !visited.contains(next), visited.count <= Self.maxPages,
      left > 0,
      loaded.episodes.count < limits.episodesPerFeed,
      found.contains(where: { !known.contains($0.episode.id) })
    else { return done(.success(loaded)) }
    let known = known.union(found.map(\.episode.id))
    fetch(
      WebAddress.sharingCredentials(next, from: loaded.podcast.address), validators: nil,
      limit: left
    ) { [loaded] result in
      guard let document = try? result.get(), let feed = try? parse(document) else {
        var partial = loaded
        partial.podcast.entityTag = nil
        partial.podcast.lastModified = nil
        partial.podcast.problem = "Some of its older episodes could not be fetched."
        return done(.success(partial))
      }
      gather(
        feed, into: loaded, known: known, visited: visited + [next],
        bytes: bytes + document.body.count, then: done)
    }
  }

  private func parse(_ document: Document) throws(Failure) -> FeedDocument {
    try FeedDocument(
      parsing: document.body, at: WebAddress.withoutCredentials(document.address),
      contentType: document.contentType,
      episodeLimit: limits.episodesPerFeed)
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
  fileprivate mutating func adopt(_ feed: FeedDocument, validators: Validators) {
    title = feed.title.isEmpty ? WebAddress.host(of: address) : feed.title
    description = feed.description
    picture = feed.picture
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
