/// A listener, as far as fair shares go.
package struct Guest: Equatable, Sendable {
  package let sender: Sender
  /// The network that the listener came from. It is not saved, so it is nil after a restart.
  package let address: String?

  package init(sender: Sender, address: String?) {
    self.sender = sender
    self.address = address
  }
}

/// The part of a room's queue or uploads that some of its guests may take together. A new device
/// costs nothing, so an address has a share too. Half is always left for DJs.
enum GuestShare: CaseIterable {
  case oneGuest
  case oneAddress
  case allGuests

  func portion(of whole: Int) -> Int {
    let divisor =
      switch self {
      case .oneGuest: 8
      case .oneAddress: 4
      case .allGuests: 2
      }
    return max(whole / divisor, 1)
  }

  /// Whether what `other` holds counts against this share of `guest`.
  func includes(_ other: Guest?, with guest: Guest) -> Bool {
    switch self {
    case .oneGuest: other?.sender == guest.sender
    case .oneAddress: other?.address != nil && other?.address == guest.address
    case .allGuests: other != nil
    }
  }

  /// The subject of a sentence.
  var holder: String {
    switch self {
    case .oneGuest: "A guest"
    case .oneAddress: "The guests at one address"
    case .allGuests: "All guests together"
    }
  }
}
