/// A test sound that devices play in place of the music, on the server's clock.
package struct Signal: Equatable, Sendable {
  package enum Request: Equatable, Sendable {
    /// One device beeps, so that people can tell which it is.
    case identify(MemberID)
    /// Every device clicks, so that an offset is heard as a double click.
    case clicks
    /// Two devices chirp, one up and one down, for a microphone to compare.
    case chirps(reference: MemberID, target: MemberID)

    var members: [MemberID] {
      switch self {
      case .identify(let member): [member]
      case .clicks: []
      case .chirps(let reference, let target): [reference, target]
      }
    }
  }

  /// A sweep between two pitches, in hertz, under a Hann window.
  package struct Tone: Equatable, Sendable {
    /// Nil for everyone.
    package let member: MemberID?
    package let from: Double
    package let to: Double
    package let length: TimeSpan
  }

  package let request: Request
  /// When the music gives way.
  package let start: ServerInstant
  /// When the first of `count` tones is heard.
  package let first: ServerInstant
  package let period: TimeSpan
  package let count: Int
  package let tones: [Tone]

  init(_ request: Request, start: ServerInstant) {
    self.request = request
    self.start = start
    switch request {
    case .identify(let member):
      (first, period, count) = (start + .milliseconds(300), .milliseconds(400), 3)
      tones = [Tone(member: member, from: 880, to: 880, length: .milliseconds(200))]
    case .clicks:
      (first, period, count) = (start + .milliseconds(500), .seconds(1), 120)
      tones = [Tone(member: nil, from: 1500, to: 3500, length: .milliseconds(6))]
    case .chirps(let reference, let target):
      // The wait lets the music end on a device that is a second late. The period leaves room
      // for such a device's chirp either side of the other's.
      (first, period, count) = (start + .milliseconds(1500), .seconds(2), 4)
      tones = [
        Tone(member: reference, from: 800, to: 7000, length: .milliseconds(250)),
        Tone(member: target, from: 7000, to: 800, length: .milliseconds(250)),
      ]
    }
  }

  /// When the music comes back.
  package var end: ServerInstant { first + period * count }

  package func tone(for member: MemberID) -> Tone? {
    tones.first { $0.member == nil || $0.member == member }
  }

  /// Whether a member's music gives way. For chirps the whole room goes quiet.
  package func silences(_ member: MemberID) -> Bool {
    if case .identify(let named) = request { named == member } else { true }
  }
}
