import Core
import Glibc
import Stream

/// Mixes talk-over into the music, for an output that carries only one stream.
extension TalkOver {
  /// The time constants of the music's fall and rise, in seconds. The page uses the same.
  private static let attack = 0.03
  private static let release = 0.15

  /// `samples` is the music of packet `index`. `voice` is nil where there is none.
  func mix(_ voice: [UInt8]?, into samples: inout [Int16], packet index: Int) {
    let start = StreamGrid.start(ofPacket: index)
    guard affects(packet: index) else { return }
    let speech = [Int16](pcmPacket: voice)
    for frame in 0..<samples.count / 2 {
      let gain = musicGain(at: start + StreamGrid.span(ofFrames: frame))
      for place in 2 * frame...2 * frame + 1 {
        samples[place] = Int16(clamping: Int(Double(samples[place]) * gain) + Int(speech[place]))
      }
    }
  }

  func affects(packet index: Int) -> Bool {
    let start = StreamGrid.start(ofPacket: index)
    return start >= splice.start - Self.duckLead && !isOver(at: start)
  }

  private func musicGain(at instant: ServerInstant) -> Double {
    let fallen = 1 - exp(-(instant - (splice.start - Self.duckLead)).seconds / Self.attack)
    let left = exp(-max((instant - (end ?? instant)).seconds, 0) / Self.release)
    return 1 - (1 - Self.musicGain) * fallen * left
  }
}
