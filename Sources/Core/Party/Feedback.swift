/// An emoji reaction. The set is closed, so that a crowd's reactions fit in a few counts.
package enum Reaction: String, CaseIterable, Sendable {
  case heart = "❤️"
  case fire = "🔥"
  case clap = "👏"
  case laugh = "😂"
  case party = "🎉"
  case dance = "💃"
}

/// Members' feedback on the current entry: reactions, votes to skip, and scrub markers.
package struct Feedback: Sendable {
  /// A marker that shows where a member is dragging the seek bar.
  package struct Scrub: Sendable {
    package let member: MemberID
    package let position: MediaTime
    let expires: ServerInstant
  }

  private static let maxScrubs = 8
  /// A page repeats its scrub more often than this, so a page that vanishes leaves no marker
  /// behind.
  private static let scrubLifetime = TimeSpan.seconds(3)

  package let entry: EntryID?
  package private(set) var scrubs: [Scrub] = []
  package private(set) var scrubRevision = 0
  package internal(set) var reactions: [Reaction: Int] = [:]
  /// A vote outlasts a reload, but counts only while its member is here.
  package internal(set) var skipVoters: Set<MemberID> = []

  init(entry: EntryID?) {
    self.entry = entry
  }

  /// Moves a member's scrub marker. A nil position removes it.
  mutating func scrub(to position: MediaTime?, by member: MemberID, now: ServerInstant) {
    guard position != nil || scrubs.contains(where: { $0.member == member }) else { return }
    scrubs.removeAll { $0.member == member }
    scrubRevision += 1
    guard let position, scrubs.count < Self.maxScrubs else { return }
    scrubs.append(Scrub(member: member, position: position, expires: now + Self.scrubLifetime))
  }

  mutating func expireScrubs(now: ServerInstant) {
    for stale in scrubs where stale.expires <= now { scrub(to: nil, by: stale.member, now: now) }
  }

  package func skipVotes(among roster: Roster) -> (cast: Int, needed: Int) {
    (skipVoters.count(where: roster.isPerson), roster.peopleCount / 2 + 1)
  }
}
