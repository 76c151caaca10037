package struct QuizSettings: Equatable, Sendable {
  package enum Category: Equatable, Sendable {
    /// For an open room, which has no library, its uploads.
    case library
    case genre(String)
    case folder(String)
    case playlist(id: String)
  }

  package enum Guess: String, CaseIterable, Sendable {
    case title, artist
  }

  package static let questionRange = 1...50
  package static let choiceRange = 2...6
  package static let secondsRange = 3...120

  package var category = Category.library
  package var questions = 10
  package var choices = 3
  /// To answer each question.
  package var time = TimeSpan.seconds(20)
  package var guess = Guess.title
  /// The next question follows a reveal by itself.
  package var advancesItself = false

  package init() {}
}
