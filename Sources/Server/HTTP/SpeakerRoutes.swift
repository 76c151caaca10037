import Core
import Outputs
import Rooms
import Wire

/// Which speakers there are, and which room each one plays.
@MainActor
struct SpeakerRoutes {
  let speakers: Speakers
  /// Nil without `--sendspin-port`.
  let sendspin: (output: SendspinOutput, dialler: SendspinDialler)?

  var all: [Route] {
    [
      Route("GET", "speakers", list), Route("POST", "speakers/*", change),
      Route("POST", "speakers/*/pairing", pair), Route("POST", "nearby-speakers", dial),
    ]
  }

  private var listing: JSON { ["speakers": speakers.listing(), "nearby": speakers.nearby] }

  private func list(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    call.answer(listing)
  }

  private func change(_ call: Call) throws(Refusal) {
    let speaker = try speaker(call)
    let fields = try call.fields()
    let name = try fields.displayName()
    if name == nil || fields.has("room") {
      try speakers.assign(speaker, to: fields.roomOrNull("room"))
    }
    if let name { try speakers.rename(speaker, to: name) }
    call.answerWhenSaved(listing)
  }

  private func pair(_ call: Call) throws(Refusal) {
    let speaker = try speaker(call)
    try enabledSendspin().output.pair(speaker, with: call.fields().pairingToken()) { refusal in
      call.answer(result: refusal.map(Result.failure) ?? .success(listing))
    }
  }

  private func dial(_ call: Call) throws(Refusal) {
    try call.requireAdmin()
    let (name, connects) = try call.fields().dialling()
    try enabledSendspin().dialler.choose(name, connects: connects)
    call.answerWhenSaved(listing)
  }

  private func speaker(_ call: Call) throws(Refusal) -> MemberID {
    try call.requireAdmin()
    return MemberID(Int(call.arguments[0]) ?? 0)
  }

  private func enabledSendspin() throws(Refusal) -> (
    output: SendspinOutput, dialler: SendspinDialler
  ) {
    guard let sendspin else {
      throw Refusal(.notFound, "The server takes no Sendspin speakers. See --sendspin-port.")
    }
    return sendspin
  }
}
