/// An action that ends with one report.
enum RemoteCommand: Equatable {
  case status, play, pause, next, previous, queue
  case seek(SeekTarget)
  case add(query: String, playsNext: Bool)
  /// With nil, the volume is shown and not changed.
  case volume(percent: Int?)
  case say(String)
}
