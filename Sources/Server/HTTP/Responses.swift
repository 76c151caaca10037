import Core
import Transport
import Wire

extension Exchange {
  func respond(with result: Result<[UInt8], Refusal>, type: String, caching: String) {
    switch result {
    case .failure(let refusal): respond(HTTPResponse(refusal))
    case .success(let body): respond(HTTPResponse(body, type: type, caching: caching))
    }
  }

  func respond(with result: Result<JSON, Refusal>) {
    switch result {
    case .success(let json): respond(HTTPResponse(json: json))
    case .failure(let refusal): respond(HTTPResponse(refusal))
    }
  }
}
