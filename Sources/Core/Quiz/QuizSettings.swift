/// The options that the host chooses for a game.
package struct QuizSettings: Equatable, Sendable {
  /// Where the game's songs come from.
  package enum Category: Equatable, Sendable {
    /// The whole library. An open room has no library, and uses its uploads.
    case library
    case genre(String)
    case folder(String)
    case playlist(id: String)
  }

  /// What the players must name.
  package enum Guess: String, CaseIterable, Sendable {
    case title, artist, year
  }

  package static let questionRange = 1...50
  package static let choiceRange = 2...6
  package static let maxTeams = 4
  package static let secondsRange = 3...120

  package var category = Category.library
  package var questions = 10
  package var choices = 3
  /// The time to answer each question.
  package var time = TimeSpan.seconds(20)
  package var guess = Guess.title
  /// The next question follows a reveal by itself.
  package var autoAdvances = false
  /// With fewer than two, each plays alone.
  package var teams = 0
  /// The game waits for the host, while the music plays on.
  package var hasLobby = false

  package init() {}
}
