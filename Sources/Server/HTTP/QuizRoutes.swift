import Core
import Wire

@MainActor
struct QuizRoutes {
  let directory: Directory

  var all: [Route] {
    [Route("GET", "rooms/*/leaderboard", listPlayers), Route("GET", "badges", listBadges)]
  }

  private func listPlayers(_ call: Call) throws(Refusal) {
    let ((room, caller), (offset, limit)) = (try call.room(), try call.window())
    call.answer(
      QuizView.leaderboard(of: room.view, for: caller.sender.member, offset: offset, limit: limit))
  }

  /// Whoever is no known device has only empty slots.
  private func listBadges(_ call: Call) {
    let earned = call.secret.flatMap(directory.access.device).map(directory.access.badges)
    let all = Badge.allCases.map { $0.json.merged(with: ["count": JSON(earned?[$0] ?? 0)]) }
    call.answer(["badges": .array(all)])
  }
}
