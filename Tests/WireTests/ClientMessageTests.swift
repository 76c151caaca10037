import Core
import Testing
import Wire

@Suite struct ClientMessageTests {
  func message(_ text: String) throws(Refusal) -> ClientMessage {
    try ClientMessage(Fields(parse(text)))
  }

  @Test(arguments: [
    "-1", "-0.001", "1e18", "1e308", "1e999", "\"12\"", "\"NaN\"", "true", "null", "[1]", "{}",
  ])
  func badPositionsAreRefusedByField(position: String) {
    let refusal = #expect(throws: Refusal.self) {
      try message("{\"type\":\"seek\",\"position\":\(position)}")
    }
    #expect(refusal?.code == .invalidField)
    #expect(refusal?.message.firstRange(of: "\"position\"") != nil)
  }

  @Test(arguments: [
    ("[]", Refusal.Code.invalidJSON),
    ("{}", .invalidField),
    (#"{"type":"dance"}"#, .unknownType),
    (#"{"type":"seek","position":1,"by":1}"#, .invalidField),
    (#"{"type":"next","from":4294967296}"#, .invalidField),
    (#"{"type":"next","from":1.5}"#, .invalidField),
    (#"{"type":"play","id":1e30}"#, .invalidField),
    (#"{"type":"enqueue","tracks":["a",1]}"#, .invalidField),
    (#"{"type":"setRepeat","mode":"some"}"#, .invalidField),
    (#"{"type":"time","sent":1e999}"#, .invalidField),
    (#"{"type":"rename","name":" \n"}"#, .invalidField),
    (#"{"type":"report","roundTrip":-1,"outputLatency":0}"#, .invalidField),
    (#"{"type":"signal","sound":"tuning","members":[1]}"#, .invalidField),
    (#"{"type":"signal","sound":"tuning","members":[1,2,1]}"#, .invalidField),
    (#"{"type":"signal","sound":"tuning","members":[1,2,-3]}"#, .invalidField),
    (#"{"type":"hello","protocol":2}"#, .unsupportedProtocol),
    (#"{"type":"hello","protocol":1,"codecs":["flac"]}"#, .unsupportedCodec),
  ])
  func badMessagesAreRefusedByName(text: String, code: Refusal.Code) {
    #expect(#expect(throws: Refusal.self) { try message(text) }?.code == code)
  }

  @Test func unknownFieldsAndCodecsArePassedOver() throws {
    guard
      case .hello(let hello) = try message(
        #"{"type":"hello","protocol":1,"codecs":["flac","pcm"],"x":1}"#)
    else {
      Issue.record("not a hello")
      return
    }
    #expect(hello.codec == .pcm && hello.name == nil)
  }
}
