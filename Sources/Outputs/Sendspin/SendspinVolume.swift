import Wire

/// Keeps a device's volume and mute in step with the server's one level, of which 0 is a mute. A device
/// reports every change, so its answers to commands must be told from what a person did on it.
struct SendspinVolume {
  /// One value that both sides can set.
  private struct Setting<Value: Equatable> {
    private var reported: Value?
    /// The commands that the device has not answered yet.
    private var unconfirmed: [Value] = []

    /// Returns whether the device made this change by itself.
    mutating func report(_ value: Value?) -> Bool {
      let old = exchange(&reported, with: value)
      if let place = unconfirmed.firstIndex(where: { $0 == value }) {
        unconfirmed.removeFirst(place + 1)
        return false
      }
      guard value != old else { return false }
      unconfirmed = []
      return true
    }

    /// Returns whether a command is needed.
    mutating func set(_ value: Value) -> Bool {
      guard value != unconfirmed.last ?? reported else { return false }
      unconfirmed = unconfirmed.suffix(31) + [value]
      return true
    }
  }

  private var percent = Setting<Int>()
  private var mute = Setting<Bool>()

  /// The new level, if the report shows that it was set on the device.
  mutating func ownChange(in state: SendspinState.Player) -> Double? {
    let changes = [percent.report(state.volume), mute.report(state.isMuted)]
    guard changes.contains(true), state.takesVolume, let volume = state.volume else { return nil }
    return state.isMuted == true ? 0 : Double(volume) / 100
  }

  /// A mute leaves the device's volume as it is, so that its own button can bring the sound back.
  mutating func commands(for level: Double, to state: SendspinState.Player) -> [SendspinMessage] {
    guard state.takesVolume else { return [] }
    let wanted = Int((100 * level).rounded())
    let mutes = wanted == 0 && state.takesMute
    var commands: [SendspinMessage] = []
    if !mutes, percent.set(wanted) { commands.append(.volume(wanted)) }
    if state.takesMute, mute.set(mutes) { commands.append(.mute(mutes)) }
    return commands
  }
}
