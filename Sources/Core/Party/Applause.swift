/// A closed set, so that a crowd's reactions fit in a few counts.
package enum Reaction: String, CaseIterable, Sendable {
  case heart = "❤️"
  case fire = "🔥"
  case clap = "👏"
  case laugh = "😂"
  case party = "🎉"
  case dance = "💃"
}

/// What the room makes of the current entry: its reactions, and the votes to skip it.
package struct Applause: Sendable {
  package let entry: EntryID?
  package internal(set) var reactions: [Reaction: Int] = [:]
  /// A vote outlasts a reload, but counts only while its member is here.
  package internal(set) var skipVoters: Set<MemberID> = []

  package func skipVotes(among roster: Roster) -> (cast: Int, needed: Int) {
    (skipVoters.count { roster[$0] != nil }, roster.peopleCount / 2 + 1)
  }
}
