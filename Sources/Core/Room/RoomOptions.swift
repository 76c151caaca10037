package struct RoomOptions: Equatable, Sendable {
  /// Tracks are brought to one loudness.
  package var levelling = true
  /// Listeners may upload, as well as DJs.
  package var guestUploads = false

  package init() {}
}

/// The options that someone wants changed.
package struct OptionsChange: Equatable, Sendable {
  private let levelling: Bool?
  private let guestUploads: Bool?

  package init(levelling: Bool? = nil, guestUploads: Bool? = nil) {
    self.levelling = levelling
    self.guestUploads = guestUploads
  }

  func apply(to options: inout RoomOptions, as role: Role) throws(Refusal) {
    guard role.controlsPlayback else {
      throw Refusal(.forbidden, "Only a DJ or the host changes the room's options.")
    }
    guard guestUploads == nil || role >= .host else {
      throw Refusal(.forbidden, "Only the host decides who may upload.")
    }
    options.levelling = levelling ?? options.levelling
    options.guestUploads = guestUploads ?? options.guestUploads
  }
}
