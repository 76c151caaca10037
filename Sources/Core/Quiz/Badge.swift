/// An award for a quiz result. The raw values are stored, and name the pictures in `Public/badges`.
package enum Badge: String, CaseIterable, Sendable {
  case bronzeQuarter = "bronze-quarter"
  case bronzeHalf = "bronze-half"
  case silverEighth = "silver-eighth"
  case silverSixteenth = "silver-sixteenth"
  case silverPair = "silver-pair"
  case silverChord = "silver-chord"
  case goldTriplet = "gold-triplet"
  case goldRun = "gold-run"
  case goldFermata = "gold-fermata"
  case goldCrown = "gold-crown"

  /// A badge's grade.
  package enum Tier: String, Sendable {
    case bronze, silver, gold

    /// Bronze needs 30 % of the answers right, silver 60 % and gold 90 %.
    init?(right: Int, of count: Int) {
      switch 10 * right / max(count, 1) {
      case 9...: self = .gold
      case 6...: self = .silver
      case 3...: self = .bronze
      default: return nil
      }
    }
  }

  package var tier: Tier {
    switch self {
    case .bronzeQuarter, .bronzeHalf: .bronze
    case .silverEighth, .silverSixteenth, .silverPair, .silverChord: .silver
    case .goldTriplet, .goldRun, .goldFermata, .goldCrown: .gold
    }
  }
}
