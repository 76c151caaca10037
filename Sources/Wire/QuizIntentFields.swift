import Core

extension QuizIntent {
  /// Nil if the message is not a quiz intent.
  init?(_ fields: Fields) throws(Refusal) {
    func number(_ name: String) throws(Refusal) -> Int? { try fields.count(name).map(Int.init) }
    switch try fields.required("type", fields.string) {
    case "startQuiz": self = .start(try QuizSettings(fields))
    case "answer":
      let choice = try fields.required("choice") { name throws(Refusal) in
        try fields.whole(name, in: 0...QuizSettings.choiceRange.upperBound - 1)
      }
      self = .answer(
        Answer(
          choice: choice, question: try number("question"),
          claimed: try fields.seconds("after", in: 0...3600, as: TimeSpan.init(seconds:))))
    case "nextQuestion": self = .next(from: try number("from"))
    case "revealAnswer": self = .reveal(from: try number("from"))
    case "joinTeam":
      self = .joinTeam(
        try fields.required("team") { name throws(Refusal) in
          try fields.whole(name, in: 0...QuizSettings.maxTeams - 1)
        })
    case "stopQuiz": self = .stop
    default: return nil
    }
  }
}

extension QuizSettings {
  fileprivate init(_ fields: Fields) throws(Refusal) {
    self.init()
    let named = [
      try fields.string("genre").map(Category.genre),
      try fields.string("folder").map(Category.folder),
      try fields.string("playlist").map(Category.playlist),
    ].compactMap(\.self)
    guard named.count <= 1 else {
      throw Refusal(.invalidField, #"Give only one of "genre", "folder" and "playlist"."#)
    }
    category = named.first ?? category
    questions = try fields.whole("questions", in: Self.questionRange) ?? questions
    choices = try fields.whole("choices", in: Self.choiceRange) ?? choices
    time = try fields.seconds("time", in: Self.secondsRange, as: TimeSpan.init(seconds:)) ?? time
    guess = try fields.choice("guess") ?? guess
    autoAdvances = try fields.bool("autoAdvance") ?? autoAdvances
    teams = try fields.whole("teams", in: 0...Self.maxTeams) ?? teams
    hasLobby = try fields.bool("lobby") ?? hasLobby
  }

  /// The settings in the form that `startQuiz` takes, so that a client can play again.
  var json: JSON {
    let named: JSON =
      switch category {
      case .library: [:]
      case .genre(let name): ["genre": JSON(name)]
      case .folder(let path): ["folder": JSON(path)]
      case .playlist(let id): ["playlist": JSON(id)]
      }
    return named.merged(with: [
      "questions": JSON(questions), "choices": JSON(choices), "time": JSON(time.seconds),
      "guess": JSON(guess.rawValue), "autoAdvance": JSON(autoAdvances), "teams": JSON(teams),
      "lobby": JSON(hasLobby),
    ])
  }
}
