import Core
import Glibc
import Stream

/// Does to PCM packets what a page does for itself, for a speaker that only plays what it is sent:
/// the channel mode, test signals, and the fade at a start.
struct SpeakerMix {
  private static let fadeFrames = 480.0
  private static let toneLevel = 0.5

  private let member: MemberID
  private let channel: ChannelMode
  private let signal: Signal?
  private let level: Double

  init(member: MemberID, channel: ChannelMode, signal: Signal?, gain: Double) {
    level = gain
    self.member = member
    self.channel = channel
    self.signal = signal?.silences(member) == true ? signal : nil
  }

  /// `music` is nil where there is none.
  func packet(_ index: Int, music: [UInt8]?, fadesIn: Bool) -> [UInt8] {
    let start = StreamGrid.start(ofPacket: index)
    let signal = signal.flatMap {
      $0.start < start + StreamGrid.packetSpan && start < $0.end ? $0 : nil
    }
    if let music, channel == .stereo, signal == nil, !fadesIn, level == 1 { return music }
    var samples = [Int16](pcmPacket: music)
    for frame in 0..<samples.count / 2 {
      let instant = start + StreamGrid.span(ofFrames: frame)
      let fade = fadesIn ? min(Double(frame) / Self.fadeFrames, 1) : 1
      let gain = level * fade * (signal.map { musicGain(at: instant, under: $0) } ?? 1)
      let tone = 32767 * level * (signal.map { toneSample(at: instant, of: $0) } ?? 0)
      let (left, right) = mixed(Double(samples[2 * frame]), Double(samples[2 * frame + 1]))
      samples[2 * frame] = Int16(clamping: Int(left * gain + tone)).littleEndian
      samples[2 * frame + 1] = Int16(clamping: Int(right * gain + tone)).littleEndian
    }
    return samples.withUnsafeBytes { Array($0) }
  }

  private func mixed(_ left: Double, _ right: Double) -> (Double, Double) {
    switch channel {
    case .stereo: (left, right)
    case .left: (left, left)
    case .right: (right, right)
    case .mono: ((left + right) / 2, (left + right) / 2)
    }
  }

  private func musicGain(at instant: ServerInstant, under signal: Signal) -> Double {
    let inside = min(instant - signal.start, signal.end - instant).seconds
    return 1 - min(max(inside * Double(StreamGrid.sampleRate) / Self.fadeFrames, 0), 1)
  }

  private func toneSample(at instant: ServerInstant, of signal: Signal) -> Double {
    guard let tone = signal.tone(for: member), (signal.first..<signal.end).contains(instant) else {
      return 0
    }
    let intoPeriod = (instant - signal.first).nanoseconds % signal.period.nanoseconds
    let time = (TimeSpan(nanoseconds: intoPeriod) - tone.offset).seconds
    let progress = time / tone.length.seconds
    guard (0..<1).contains(progress) else { return 0 }
    let cycles = time * (tone.from + (tone.to - tone.from) * progress / 2)
    return Self.toneLevel * pow(sin(.pi * progress), 2) * sin(2 * .pi * cycles)
  }
}
