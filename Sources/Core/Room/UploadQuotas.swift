/// Enforces the limits on each room's uploads, counting those still in progress.
package struct UploadQuotas: Sendable {
  /// The limit on a room's concurrent uploads. Each holds a connection and up to a megabyte of
  /// memory.
  private static let maxAtOnce = 8

  /// One room's usage.
  private struct Account {
    var bytes = 0
    var files = 0
    var inProgress = 0
    var guests = (inProgress: 0, bytes: 0)
  }

  private let limits: Limits
  private var accounts: [RoomID: Account] = [:]
  private var totalBytes = 0

  package init(limits: Limits) {
    self.limits = limits
  }

  package func bytes(in room: RoomID) -> Int { accounts[room]?.bytes ?? 0 }

  package func quotaMegabytes(isOpen: Bool) -> Int {
    min(limits.roomUploadMegabytes, isOpen ? limits.openRoomMegabytes : .max)
  }

  /// Reserves space for an upload. Call `finish` when the upload ends.
  package mutating func reserve(_ bytes: Int, in room: RoomID, isOpen: Bool, isGuest: Bool)
    throws(Refusal)
  {
    let account = accounts[room] ?? Account()
    guard bytes > 0 else { throw Refusal(.emptyUpload, "The file is empty.") }
    guard bytes <= limits.uploadMegabytes << 20 else {
      throw Refusal(.tooLarge, "A file may be up to \(limits.uploadMegabytes) MiB.")
    }
    let advice = "Remove some uploads first."
    let quota = quotaMegabytes(isOpen: isOpen)
    guard account.bytes + bytes <= quota << 20 else {
      throw Refusal(
        .quotaExceeded, "A room's uploads may take \(quota) MiB. \(advice)")
    }
    guard totalBytes + bytes <= limits.allUploadMegabytes << 20 else {
      throw Refusal(
        .quotaExceeded, "This server keeps \(limits.allUploadMegabytes) MiB of uploads. \(advice)")
    }
    guard account.files < limits.uploadsPerRoom else {
      throw Refusal(.quotaExceeded, "A room may keep \(limits.uploadsPerRoom) uploads. \(advice)")
    }
    guard account.inProgress < Self.maxAtOnce else {
      throw Refusal(
        .rateLimited, "A room takes \(Self.maxAtOnce) uploads at a time.", wait: .seconds(1))
    }
    // An upload holds its reservation however slowly it arrives, so guests get only half the quota.
    let guestQuotaBytes = quota << 19
    if isGuest, bytes > guestQuotaBytes {
      throw Refusal(.tooLarge, "A listener's file may take half of the room's \(quota) MiB.")
    }
    if isGuest,
      2 * account.guests.inProgress >= Self.maxAtOnce
        || account.guests.bytes + bytes > guestQuotaBytes
    {
      throw Refusal(.rateLimited, "Other listeners are uploading.", wait: .seconds(5))
    }
    add(bytes, in: room)
    countInProgress(1, bytes, in: room, isGuest: isGuest)
  }

  /// Ends an upload, and frees its reservation unless the file is kept.
  package mutating func finish(_ bytes: Int, in room: RoomID, isGuest: Bool, isKept: Bool) {
    countInProgress(-1, -bytes, in: room, isGuest: isGuest)
    if !isKept { remove(bytes, in: room) }
  }

  package mutating func add(_ bytes: Int, in room: RoomID) { count(bytes, files: 1, in: room) }

  package mutating func remove(_ bytes: Int, in room: RoomID) { count(-bytes, files: -1, in: room) }

  private mutating func countInProgress(
    _ uploads: Int, _ bytes: Int, in room: RoomID, isGuest: Bool
  ) {
    accounts[room]?.inProgress += uploads
    guard isGuest else { return }
    accounts[room]?.guests.inProgress += uploads
    accounts[room]?.guests.bytes += bytes
  }

  private mutating func count(_ bytes: Int, files: Int, in room: RoomID) {
    accounts[room, default: Account()].bytes += bytes
    accounts[room]?.files += files
    totalBytes += bytes
    if accounts[room]?.files == 0 { accounts[room] = nil }
  }
}
