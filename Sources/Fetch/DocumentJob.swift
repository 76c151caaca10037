import Addresses
import Core

/// Downloads one document in memory.
final class DocumentJob: ResponseHandler {
  private let known: Validators
  private let limit: Int
  private let completion: (Result<Document, FetchError>) -> Void
  private let buffer: BodyBuffer
  private var head = ResponseHead()

  init(
    validators: Validators?, limit: Int,
    then completion: @escaping (Result<Document, FetchError>) -> Void
  ) {
    known = validators?.sanitized ?? Validators()
    self.limit = limit
    self.completion = completion
    buffer = BodyBuffer(limit: limit)
  }

  func start(at address: String, on context: DownloadContext) {
    do {
      let chain = try RedirectChain(from: address)
      Request(.document, by: chain, headers: known.conditionalHeaders, on: context, for: self)
        .start()
    } catch {
      completion(.failure(error))
    }
  }

  func receive(_ head: ResponseHead, by chain: RedirectChain) -> Bool {
    self.head = head
    return isUnchanged || (head.isWhole && !isTooLarge)
  }

  func receive(_ piece: UnsafeRawBufferPointer) -> Bool { buffer.append(piece) }

  func requestEnded(by chain: RedirectChain, with error: FetchError?) {
    let failure = error ?? responseError(of: chain)
    completion(failure.map { .failure($0) } ?? .success(document(by: chain)))
  }

  private var isUnchanged: Bool { head.status == 304 && known != Validators() }

  private var isTooLarge: Bool { buffer.isTooLarge || head.length ?? 0 > limit }

  private func responseError(of chain: RedirectChain) -> FetchError? {
    if isUnchanged { return nil }
    guard head.isWhole else { return .status(of: head, host: chain.current.host) }
    return isTooLarge ? .tooLarge(limit: limit) : nil
  }

  private func document(by chain: RedirectChain) -> Document {
    var validators = head.validators
    if isUnchanged {
      // A 304 need not repeat the validators.
      validators.entityTag = validators.entityTag ?? known.entityTag
      validators.lastModified = validators.lastModified ?? known.lastModified
    }
    var document = Document(
      body: buffer.bytes, address: chain.current.text, movedTo: chain.movedTo?.text,
      isUnchanged: isUnchanged, validators: validators,
      contentType: head["content-type"]?.plainLine(limit: 200))
    document.wasRedirected = chain.redirects > 0
    return document
  }
}
