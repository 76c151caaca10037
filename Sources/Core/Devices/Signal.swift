/// A test sound that devices play in place of the music, on the server's clock.
package struct Signal: Equatable, Sendable {
  /// The kind of test sound, and the devices that play it.
  package enum Request: Equatable, Sendable {
    /// One device beeps, so that people can tell which it is.
    case identify(MemberID)
    /// Every device clicks, so that an offset is heard as a double click.
    case clicks
    /// Two devices chirp, one up and one down, for a microphone to compare.
    case chirps(reference: MemberID, target: MemberID)
    /// These devices chirp in turn, for a microphone to compare them all.
    case tuning([MemberID])

    var members: [MemberID] {
      switch self {
      case .identify(let member): [member]
      case .clicks: []
      case .chirps(let reference, let target): [reference, target]
      case .tuning(let members): members
      }
    }
  }

  /// A sweep between two pitches, in hertz, under a Hann window.
  package struct Tone: Equatable, Sendable {
    /// The device that plays the tone. Nil for every device.
    package let member: MemberID?
    package let from: Double
    package let to: Double
    package let length: TimeSpan
    /// How far into each period the tone is played.
    package var offset = TimeSpan.zero
  }

  package static let tuningMemberCounts = 2...Roster.maxListed
  /// The time from one device's chirp to the next device's, in a tuning.
  private static let turnLength = TimeSpan.milliseconds(650)
  /// Successive turns cycle through these chirps, so that a device that is a second late is not
  /// taken for its neighbour. The pitches lie above most of a voice, and small speakers can play
  /// them.
  private static let turnSweeps: [(from: Double, to: Double, length: TimeSpan)] = [
    (1000, 9000, .milliseconds(300)), (9000, 1000, .milliseconds(300)),
    (1000, 9000, .milliseconds(400)), (9000, 1000, .milliseconds(400)),
  ]

  package let request: Request
  /// When the music stops.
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
      first = start + .milliseconds(300)
      period = .milliseconds(400)
      count = 3
      tones = [Tone(member: member, from: 880, to: 880, length: .milliseconds(200))]
    case .clicks:
      first = start + .milliseconds(500)
      period = .seconds(1)
      count = 120
      tones = [Tone(member: nil, from: 1500, to: 3500, length: .milliseconds(6))]
    case .chirps(let reference, let target):
      // The wait lets the music end on a device that is a second late. The period leaves room
      // for such a device's chirp either side of the other's.
      first = start + .milliseconds(1500)
      period = .seconds(2)
      count = 4
      tones = [
        Tone(member: reference, from: 800, to: 7000, length: .milliseconds(250)),
        Tone(member: target, from: 7000, to: 800, length: .milliseconds(250)),
      ]
    case .tuning(let members):
      // A round is a whole number of cycles of the sweeps, which keeps like sweeps apart.
      let cycle = Self.turnSweeps.count
      let turns = (members.count + cycle - 1) / cycle * cycle
      first = start + .milliseconds(1500)
      period = Self.turnLength * turns
      count = 4
      tones = members.enumerated().map { turn, member in
        let sweep = Self.turnSweeps[turn % cycle]
        return Tone(
          member: member, from: sweep.from, to: sweep.to, length: sweep.length,
          offset: Self.turnLength * turn)
      }
    }
  }

  /// When the music comes back.
  package var end: ServerInstant { first + period * count }

  package func tone(for member: MemberID) -> Tone? {
    tones.first { $0.member == nil || $0.member == member }
  }

  /// Whether the signal stops a member's music. Only `identify` lets the other members play on.
  package func silences(_ member: MemberID) -> Bool {
    if case .identify(let named) = request { named == member } else { true }
  }
}
