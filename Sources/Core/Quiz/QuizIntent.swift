/// What a client asks of a room's quiz.
package enum QuizIntent: Equatable, Sendable {
  /// Starts a game. The server supplies the questions, as a room knows no library.
  case start(QuizSettings, [Question] = [])
  case answer(Answer)
  /// Closes the open question. With `from`, it counts only while that question is current.
  case reveal(from: Int?)
  case joinTeam(Int)
  /// Leaves the lobby, or moves to the next question. With `from`, it counts only while that question is current.
  case next(from: Int?)
  case stop
}

/// A player's answer to a question.
package struct Answer: Equatable, Sendable {
  package let choice: Int
  /// If set, the answer counts only for the question with this number.
  package let question: Int?
  /// How long the player says that they had heard the clip for.
  package let claimed: TimeSpan?
  /// The round trip that the server measured on the player's connection.
  package var roundTrip = TimeSpan.zero

  package init(choice: Int, question: Int? = nil, claimed: TimeSpan? = nil) {
    self.choice = choice
    self.question = question
    self.claimed = claimed
  }
}
