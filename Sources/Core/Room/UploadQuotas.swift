/// What became of an upload that has arrived.
package enum UploadPlacement: Sendable {
  case queued
  case requested
  /// It is only kept, because its sender asked for that or the queue is full.
  case unplaced
}

/// The limits on uploads, which count those still in progress too.
package struct UploadQuotas: Sendable {
  /// What one upload takes.
  package struct Usage: Sendable {
    package let room: RoomID
    package var bytes: Int
    /// Nil for a DJ's upload.
    package let guest: Guest?
    let isInProgress: Bool

    package init(room: RoomID, bytes: Int, guest: Guest?, isInProgress: Bool) {
      self.room = room
      self.bytes = bytes
      self.guest = guest
      self.isInProgress = isInProgress
    }
  }

  /// The limits on a room's concurrent uploads: in all, of guests, and of one guest. Each holds a
  /// connection and up to a megabyte of memory, however slowly it arrives.
  private static let maxAtOnce = (all: 8, guests: 4, oneGuest: 2)
  private static let advice = "Remove some uploads first."

  private let limits: Limits

  package init(limits: Limits) {
    self.limits = limits
  }

  package func quotaMegabytes(isOpen: Bool) -> Int {
    min(limits.roomUploadMegabytes, isOpen ? limits.openRoomMegabytes : .max)
  }

  /// Checks the file's own length, before any of it is read.
  package func check(length: Int) throws(Refusal) {
    guard length > 0 else { throw Refusal(.emptyUpload, "The file is empty.") }
    guard length <= limits.uploadMegabytes << 20 else {
      throw Refusal(.tooLarge, "A file may be up to \(limits.uploadMegabytes) MiB.")
    }
  }

  /// Checks that `new` fits beside the `others` of all rooms.
  package func check(_ new: Usage, isOpenRoom: Bool, beside others: [Usage]) throws(Refusal) {
    let all = others + [new]
    let own = all.filter { $0.room == new.room }
    let quota = quotaMegabytes(isOpen: isOpenRoom)
    guard own.bytes <= quota << 20 else {
      throw Refusal(.quotaExceeded, "A room's uploads may take \(quota) MiB. \(Self.advice)")
    }
    guard all.bytes <= limits.allUploadMegabytes << 20 else {
      throw Refusal(
        .quotaExceeded,
        "This server keeps \(limits.allUploadMegabytes) MiB of uploads. \(Self.advice)")
    }
    guard own.count <= limits.uploadsPerRoom else {
      throw Refusal(
        .quotaExceeded, "A room may keep \(limits.uploadsPerRoom) uploads. \(Self.advice)")
    }
    guard own.count(where: \.isInProgress) <= Self.maxAtOnce.all else {
      throw Refusal(
        .rateLimited, "A room takes \(Self.maxAtOnce.all) uploads at a time.", wait: .seconds(1))
    }
    guard let guest = new.guest else { return }
    try checkShares(of: guest, in: own, quotaBytes: quota << 20)
    let guestBytes = all.filter { $0.guest != nil }.bytes
    guard guestBytes <= GuestShare.allGuests.portion(of: limits.allUploadMegabytes << 20) else {
      throw Refusal(
        .quotaExceeded, "Guests have used their half of this server's space for uploads.")
    }
  }

  /// How many more bytes `guest` may upload beside a room's `own` uploads. With nil, a DJ.
  package func freeBytes(for guest: Guest?, isOpenRoom: Bool, beside own: [Usage]) -> Int {
    let quota = quotaMegabytes(isOpen: isOpenRoom) << 20
    var free = quota - own.bytes
    if let guest {
      for share in GuestShare.allCases {
        let held = own.filter { share.includes($0.guest, with: guest) }
        free = min(free, share.portion(of: quota) - held.bytes)
      }
    }
    return max(free, 0)
  }

  private func checkShares(of guest: Guest, in own: [Usage], quotaBytes: Int) throws(Refusal) {
    for share in GuestShare.allCases {
      let held = own.filter { share.includes($0.guest, with: guest) }
      let maxBytes = share.portion(of: quotaBytes)
      let maxFiles = share.portion(of: limits.uploadsPerRoom)
      guard held.bytes <= maxBytes, held.count <= maxFiles else {
        let size = maxBytes < 1 << 20 ? "\(maxBytes >> 10) KiB" : "\(maxBytes >> 20) MiB"
        throw Refusal(
          .quotaExceeded,
          "\(share.holder) may upload \(maxFiles.of("file")), of \(size) in all. A DJ can remove some."
        )
      }
    }
    let sending = own.filter(\.isInProgress).compactMap(\.guest)
    guard sending.count <= Self.maxAtOnce.guests,
      sending.count(where: { $0.sender == guest.sender }) <= Self.maxAtOnce.oneGuest
    else { throw Refusal(.rateLimited, "Other listeners are uploading.", wait: .seconds(5)) }
  }
}

extension [UploadQuotas.Usage] {
  package var bytes: Int { reduce(0) { $0 + $1.bytes } }
}
