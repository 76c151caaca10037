package import Core

/// A room's quiz as its members see it. The game itself withholds the answer until the reveal.
package struct QuizView {
  /// How many of the leading players a state message lists. An HTTP route gives the rest.
  private static let leaderCount = 10

  private let view: RoomView
  private let game: Quiz

  /// Fails if the room has neither a game nor the results of one.
  package init?(_ view: RoomView) {
    guard let game = view.room.quiz.game else { return nil }
    self.view = view
    self.game = game
  }

  var state: JSON {
    let countdown = game.countdown.map { countdown -> JSON in
      [
        "left": JSON(countdown.span.seconds), "start": JSON(countdown.start.seconds),
        "stop": JSON(countdown.stop?.seconds),
      ]
    }
    let solution = game.solution.map { solution -> JSON in
      [
        "choice": JSON(solution.choice), "track": view.summary(of: solution.track),
        "counts": .array(solution.counts.map { JSON($0) }),
      ]
    }
    let waiting = game.phase == .lobby ? game.scoreboard.players : []
    let lobby = waiting.prefix(Roster.maxListed).map { member -> JSON in
      ["player": view.json(.sender(.member(member))), "team": JSON(game.scoreboard[member]?.team)]
    }
    let teams = game.scoreboard.teams.map { team -> JSON in
      ["points": JSON(team.points), "gained": JSON(team.gained), "size": JSON(team.size)]
    }
    return [
      "game": JSON(view.room.quiz.serial), "phase": JSON(game.phase.rawValue),
      "question": JSON(game.number), "count": JSON(game.count), "paused": JSON(game.isPaused),
      "settings": game.settings.json, "choices": .array(game.choices.map(JSON.string)),
      "countdown": countdown ?? .null, "solution": solution ?? .null,
      "players": JSON(max(game.scoreboard.ranking.count, waiting.count)),
      "leaders": players(offset: 0, limit: Self.leaderCount), "lobby": .array(lobby),
      "teams": .array(teams),
    ]
  }

  var tally: JSON { ["answered": JSON(game.answerCount), "awaited": JSON(game.awaitedCount)] }

  package static func leaderboard(
    of view: RoomView, for member: MemberID?, offset: Int, limit: Int
  ) -> JSON {
    let quiz = QuizView(view)
    return [
      "total": JSON(quiz?.game.scoreboard.ranking.count ?? 0),
      "players": quiz?.players(offset: offset, limit: limit) ?? .array([]),
      "score": member.flatMap { quiz?.score(of: $0) } ?? .null,
    ]
  }

  /// A member's score. Send it to that member alone, as it includes their choice. Nil if they are
  /// not playing yet.
  func score(of member: MemberID) -> JSON? {
    game.scoreboard[member]?.json.merged(with: ["choice": JSON(game.choice(of: member))])
  }

  private func players(offset: Int, limit: Int) -> JSON {
    .array(
      game.scoreboard.ranking.dropFirst(offset).prefix(limit).compactMap { member in
        game.scoreboard[member]?.json.merged(with: ["player": view.json(.sender(.member(member)))])
      })
  }
}

extension Score {
  fileprivate var json: JSON {
    [
      "rank": JSON(rank), "points": JSON(points), "gained": JSON(gained), "right": JSON(right),
      "wrong": JSON(wrong), "badge": badge?.json ?? .null, "team": JSON(team),
    ]
  }
}

extension Badge {
  package var json: JSON {
    let name =
      switch self {
      case .bronzeQuarter: "Quarter Note"
      case .bronzeHalf: "Half Note"
      case .silverEighth: "Eighth Note"
      case .silverSixteenth: "Sixteenth Note"
      case .silverPair: "Beamed Pair"
      case .silverChord: "Chord"
      case .goldTriplet: "Triplet"
      case .goldRun: "Run"
      case .goldFermata: "Fermata"
      case .goldCrown: "Crowned Note"
      }
    return [
      "id": JSON(rawValue), "tier": JSON(tier.rawValue), "name": JSON(name),
      "picture": JSON("badges/\(rawValue).svg"),
    ]
  }
}
