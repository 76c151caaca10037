import Core
import Crypto
import Rooms
import Wire

/// A quiz's leaderboard, and the badges that a device has won.
@MainActor
struct QuizRoutes {
  var all: [Route] {
    [Route("GET", "rooms/*/leaderboard", listPlayers), Route("GET", "badges", listBadges)]
  }

  private func listPlayers(_ call: Call) throws(Refusal) {
    let (room, caller) = try call.room()
    let (offset, limit) = try call.window()
    call.answer(
      QuizView.leaderboard(of: room.view, for: caller.sender.member, offset: offset, limit: limit))
  }

  /// A caller who is not a known device has a count of 0 for each badge.
  private func listBadges(_ call: Call) {
    let earned = call.secret.flatMap(call.access.device).map(call.access.badges)
    let all = Badge.allCases.map { $0.json.merged(with: ["count": JSON(earned?[$0] ?? 0)]) }
    call.answer(["badges": .array(all)])
  }
}
