package enum QuizIntent: Equatable, Sendable {
  /// The server deals the questions, as a room knows no library.
  case start(QuizSettings, [Question] = [])
  case answer(Answer)
  /// With `from`, only while that question is the latest.
  case next(from: Int?)
  case stop
}

package struct Answer: Equatable, Sendable {
  package let choice: Int
  /// With a number, it counts only for that question.
  package let question: Int?
  /// How long the player says that they had heard the clip for.
  package let claimed: TimeSpan?
  /// What the server measured of the link that it came by.
  package var roundTrip = TimeSpan.zero

  package init(choice: Int, question: Int? = nil, claimed: TimeSpan? = nil) {
    (self.choice, self.question, self.claimed) = (choice, question, claimed)
  }
}
