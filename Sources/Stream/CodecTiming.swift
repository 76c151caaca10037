package import Core

extension Codec {
  /// Frames between a sample going into the encoder and coming out of a decoder. For Opus that is
  /// 2.5 ms of overlap and 4 ms of analysis.
  package var delayFrames: Int { self == .pcm ? 0 : 312 }

  /// Packets that a fresh decoder must hear before its output is right. RFC 7845 advises 80 ms.
  var preRollPackets: Int { self == .pcm ? 0 : 4 }
}
