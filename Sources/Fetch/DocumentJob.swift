import Addresses
import Core

/// Gathers one document in memory.
final class DocumentJob: Recipient {
  private let known: Validators
  private let limit: Int
  private let completion: (Result<Document, FetchError>) -> Void
  private let download: Download
  private var head = ResponseHead()

  init(
    validators: Validators?, limit: Int,
    then completion: @escaping (Result<Document, FetchError>) -> Void
  ) {
    known = validators?.sanitized ?? Validators()
    (self.limit, self.completion) = (limit, completion)
    download = Download(limit: limit)
  }

  func start(at address: String, on network: Network) {
    do {
      let route = try Route(from: address)
      Request(.document, by: route, headers: known.conditions, on: network, for: self).start()
    } catch {
      completion(.failure(error))
    }
  }

  func receive(_ head: ResponseHead, by route: Route) -> Bool {
    self.head = head
    return isUnchanged || (isWhole && !isTooLarge)
  }

  func receive(_ piece: UnsafeRawBufferPointer) -> Bool { download.append(piece) }

  func requestEnded(by route: Route, with error: FetchError?) {
    completion((error ?? refusal(of: route)).map { .failure($0) } ?? .success(document(by: route)))
  }

  private var isUnchanged: Bool { head.status == 304 && known != Validators() }

  private var isWhole: Bool { head.status == 200 || head.status == 203 }

  private var isTooLarge: Bool {
    download.isTooLarge || (!head.isCompressed && head.length ?? 0 > limit)
  }

  private func refusal(of route: Route) -> FetchError? {
    if isUnchanged { return nil }
    guard isWhole else { return .status(of: head, host: route.current.host) }
    return isTooLarge ? .tooLarge(limit: limit) : nil
  }

  private func document(by route: Route) -> Document {
    var validators = head.validators
    if isUnchanged {
      // A 304 need not repeat them.
      validators.entityTag = validators.entityTag ?? known.entityTag
      validators.lastModified = validators.lastModified ?? known.lastModified
    }
    return Document(
      body: download.bytes, address: route.current.text, movedTo: route.movedTo?.text,
      isUnchanged: isUnchanged, validators: validators,
      contentType: head["content-type"]?.plainLine(limit: 200))
  }
}
