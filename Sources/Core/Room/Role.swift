/// Each role may do all that the ones before it may.
package enum Role: String, CaseIterable, Comparable, Sendable {
  case listener
  case dj
  case host
  case admin

  package var controlsPlayback: Bool { self >= .dj }

  package static func < (left: Role, right: Role) -> Bool {
    allCases.prefix { $0 != right }.contains(left)
  }
}

/// A device's public number. Its token is the secret.
package struct MemberID: Hashable, Sendable {
  package let number: Int

  package init(_ number: Int) {
    self.number = number
  }
}

/// Who an intent counts against. Scripts that share a key count as one.
package enum Sender: Hashable, Sendable {
  case member(MemberID)
  case key(Role)

  package var member: MemberID? {
    if case .member(let id) = self { id } else { nil }
  }
}
