/// One player's results in a game.
package struct Score: Equatable, Sendable {
  package fileprivate(set) var points = 0
  /// The points from the question that was last revealed.
  package fileprivate(set) var gained = 0
  package fileprivate(set) var right = 0
  /// The count of wrong answers, including questions left unanswered.
  package fileprivate(set) var wrong = 0
  /// The player's place, from 1. Equal points share a place. Nil before the player's first reveal.
  package fileprivate(set) var rank: Int?
  package fileprivate(set) var badge: Badge?
  /// Counted from 0. Nil in a game without teams.
  package fileprivate(set) var team: Int?
}

/// One team's results. It earns the average of its players' points, so its size does not matter.
package struct TeamScore: Equatable, Sendable {
  package fileprivate(set) var points = 0
  package fileprivate(set) var gained = 0
  package fileprivate(set) var size = 0
}

/// A game's players and their scores. Scores change only between questions, so showing them gives
/// nothing away.
package struct Scoreboard: Sendable {
  private var scores: [MemberID: Score] = [:]
  /// The players in order of points, the best first.
  package private(set) var ranking: [MemberID] = []

  package private(set) var teams: [TeamScore]
  /// The team that each player was last in, so that one who drops out comes back to it.
  var lastTeams: [MemberID: Int] = [:]

  init(teams count: Int) {
    teams = Array(repeating: TeamScore(), count: count < 2 ? 0 : count)
  }

  /// Everyone on the board, ranked or not, in the order that the server first saw them.
  package var players: [MemberID] { scores.keys.sorted { $0.number < $1.number } }

  package subscript(player: MemberID) -> Score? { scores[player] }

  /// Adds the players who are new. Players stay on the board after leaving, so that a reload loses
  /// nothing. Beyond `limit`, the lowest-ranked absent players are dropped.
  mutating func addPlayers(_ players: [MemberID], limit: Int) {
    let excess = scores.count + players.count(where: { scores[$0] == nil }) - limit
    if excess > 0 {
      let present = Set(players)
      for player in ranking.filter({ !present.contains($0) }).suffix(excess) {
        setTeam(nil, of: player)
        scores[player] = nil
      }
      rank()
    }
    if lastTeams.count > limit { lastTeams = scores.compactMapValues(\.team) }
    for player in players where scores[player] == nil {
      scores[player] = Score()
      let smallest = teams.indices.min { teams[$0].size < teams[$1].size }
      setTeam(lastTeams[player] ?? smallest, of: player)
    }
  }

  mutating func setTeam(_ team: Int?, of player: MemberID) {
    guard let score = scores[player] else { return }
    if let old = score.team { teams[old].size -= 1 }
    if let team {
      teams[team].size += 1
      lastTeams[player] = team
    }
    scores[player]?.team = team
  }

  mutating func remove(_ player: MemberID) {
    setTeam(nil, of: player)
    let removed = scores.removeValue(forKey: player)
    if removed?.rank != nil { rank() }
  }

  /// Scores one question. `points` has an entry for each player who was right. Only those who were
  /// `present` count towards their team's average.
  mutating func scoreQuestion(_ points: [MemberID: Int], present: Set<MemberID>) {
    for team in teams.indices {
      let gains = present.filter { scores[$0]?.team == team }.map { points[$0] ?? 0 }
      teams[team].gained = gains.reduce(0, +) / max(gains.count, 1)
      teams[team].points += teams[team].gained
    }
    for (player, var score) in scores {
      score.gained = points[player] ?? 0
      score.points += score.gained
      if points[player] == nil { score.wrong += 1 } else { score.right += 1 }
      scores[player] = score
    }
    rank()
  }

  mutating func award(outOf count: Int, using random: inout SeededRandom) -> [MemberID: Badge] {
    for player in ranking {
      let tier = Badge.Tier(right: scores[player]?.right ?? 0, of: count)
      scores[player]?.badge = Badge.allCases.filter { $0.tier == tier }.randomElement(
        using: &random)
    }
    return scores.compactMapValues(\.badge)
  }

  private mutating func rank() {
    let order = scores.filter { $1.right + $1.wrong > 0 }.map { (-$1.points, $0.number) }
      .sorted(by: <)
    ranking = order.map { MemberID($0.1) }
    var rank = 1
    for (place, player) in ranking.enumerated() {
      if order[place].0 != order[rank - 1].0 { rank = place + 1 }
      scores[player]?.rank = rank
    }
  }
}
