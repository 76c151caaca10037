/// A track as a quiz sees it.
package struct Song: Sendable {
  let track: TrackID
  /// The text shown for the song as a choice.
  let label: String
  /// A key that is the same for all copies and versions of the song.
  let identity: String
  /// Normalised forms of the label. Two songs that share one are never choices together.
  let readings: Set<String>
  /// Features such as script and genre. The more that two songs share, the harder they are to tell
  /// apart by their labels alone.
  let traits: Set<String>

  package init(
    track: TrackID, label: String, identity: String, readings: Set<String>, traits: Set<String>
  ) {
    self.track = track
    self.label = label
    self.identity = identity
    self.readings = readings
    self.traits = traits
  }
}

/// A track to play, the choices to show, and the index of the right choice.
package struct Question: Equatable, Sendable {
  let track: TrackID
  let choices: [String]
  let answer: Int
}

/// Makes quiz questions whose choices give nothing away. Each set of choices is drawn from the
/// songs not yet played, and only then is its answer drawn, so no earlier question rules a choice
/// in or out.
package struct Dealer {
  /// Questions beyond those asked for, to stand in for files that turn out not to play.
  private static let spares = 10
  /// How many songs are tried as the first of a set. A song by several artists can clash with so
  /// many others that no set forms round it.
  private static let anchorsTried = 8

  private var unplayed: [Song]
  private var random: SeededRandom

  package init(songs: [Song], seed: UInt64) {
    unplayed = songs
    random = SeededRandom(seed: seed)
  }

  /// Makes a game's questions and spares. There are fewer than asked for if the songs run out.
  package mutating func deal(_ settings: QuizSettings) throws(Refusal) -> [Question] {
    var questions: [Question] = []
    while questions.count < settings.questions + Self.spares,
      var songs = drawSet(of: settings.choices)
    {
      if settings.guess == .year { songs.sort { $0.label < $1.label } }
      let answer = Int.random(in: songs.indices, using: &random)
      questions.append(
        Question(track: songs[answer].track, choices: songs.map(\.label), answer: answer))
      unplayed.removeAll { $0.identity == songs[answer].identity }
    }
    guard questions.isEmpty else { return questions }
    let found = distinct(unplayed, upTo: settings.choices).count
    let kind =
      switch settings.guess {
      case .title: "with different titles"
      case .artist: "by different artists"
      case .year: "from different years"
      }
    throw Refusal(
      .tooFewTracks,
      "A quiz with \(settings.choices) choices needs at least \(settings.choices) tracks \(kind), "
        + "and this category has \(min(found, settings.choices - 1)). "
        + "A full game needs \(settings.questions + settings.choices - 1).")
  }

  private mutating func drawSet(of count: Int) -> [Song]? {
    unplayed.shuffle(using: &random)
    for anchor in unplayed.prefix(Self.anchorsTried) {
      let byLikeness = Dictionary(grouping: unplayed) {
        anchor.traits.count(where: $0.traits.contains)
      }
      let others = byLikeness.sorted { $0.key > $1.key }.flatMap(\.value)
      let songs = distinct([anchor] + others, upTo: count)
      if songs.count == count { return songs.shuffled(using: &random) }
    }
    return nil
  }

  private func distinct(_ songs: [Song], upTo count: Int) -> [Song] {
    var chosen: [Song] = []
    var taken: Set<String> = []
    for song in songs where chosen.count < count && song.readings.isDisjoint(with: taken) {
      chosen.append(song)
      taken.formUnion(song.readings)
    }
    return chosen
  }
}
