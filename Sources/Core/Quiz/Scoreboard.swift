package struct Score: Equatable, Sendable {
  package fileprivate(set) var points = 0
  /// By the question that was last revealed.
  package fileprivate(set) var gained = 0
  package fileprivate(set) var right = 0
  /// With the questions that were left unanswered.
  package fileprivate(set) var wrong = 0
  /// From 1. Equal points share one. Nil before the player's first reveal.
  package fileprivate(set) var rank: Int?
  package fileprivate(set) var badge: Badge?
}

/// A game's players. It changes only between questions, so it can always be shown.
package struct Scoreboard: Sendable {
  private var scores: [MemberID: Score] = [:]
  /// The best first.
  package private(set) var ranking: [MemberID] = []

  package subscript(player: MemberID) -> Score? { scores[player] }

  /// Whoever has played stays, through reloads, so there must be a limit.
  mutating func enrol(_ players: [MemberID], limit: Int) {
    if case let excess = scores.count + players.count(where: { scores[$0] == nil }) - limit,
      excess > 0
    {
      let present = Set(players)
      for player in ranking.filter({ !present.contains($0) }).suffix(excess) {
        scores[player] = nil
      }
      rank()
    }
    for player in players where scores[player] == nil { scores[player] = Score() }
  }

  mutating func remove(_ player: MemberID) {
    if scores.removeValue(forKey: player)?.rank != nil { rank() }
  }

  /// `points` has those who were right.
  mutating func settle(_ points: [MemberID: Int]) {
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
