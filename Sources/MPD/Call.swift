import Core
import Music
import Rooms
import Runtime
import Store
import Wire

/// An answer in parts, each of which is written only when the client can take it.
@MainActor
struct Reply {
  static let empty = Reply(parts: 0..<0) { _, _ in }

  private var parts: Range<Int>
  private let writePart: (Int, inout MPDWriter) -> Void

  init(parts: Range<Int>, _ write: @escaping (Int, inout MPDWriter) -> Void) {
    self.parts = parts
    writePart = write
  }

  init(_ write: @escaping (inout MPDWriter) -> Void) {
    self.init(parts: 0..<1) { write(&$1) }
  }

  init<Element>(each elements: [Element], _ write: @escaping (Element, inout MPDWriter) -> Void) {
    self.init(parts: elements.indices) { write(elements[$0], &$1) }
  }

  /// Returns false when there was no part left.
  mutating func writeNext(to writer: inout MPDWriter) -> Bool {
    guard let part = parts.popFirst() else { return false }
    writePart(part, &writer)
    return true
  }
}

/// A command that needs a room's key.
@MainActor
struct Command {
  /// Whether a command reads, lists the whole library, or makes changes. That decides the rates that it is held to.
  enum Kind {
    case reading, listing, steering
  }

  typealias Finish = @MainActor (Result<Reply, Refusal>) -> Void

  let name: String
  let argumentCounts: ClosedRange<Int>
  let kind: Kind
  let run: @MainActor (Call, @escaping Finish) throws(Refusal) -> Void

  /// For a command that answers later.
  init(
    _ name: String, _ counts: ClosedRange<Int>, _ kind: Kind = .reading,
    later run: @escaping @MainActor (Call, @escaping Finish) throws(Refusal) -> Void
  ) {
    self.name = name
    argumentCounts = counts
    self.kind = kind
    self.run = run
  }

  init(
    _ name: String, _ counts: ClosedRange<Int>, _ kind: Kind = .reading,
    reply: @escaping @MainActor (Call) throws(Refusal) -> Reply
  ) {
    self.init(name, counts, kind) { call, finish throws(Refusal) in
      finish(.success(try reply(call)))
    }
  }

  /// For a command that changes something, and has nothing to say.
  init(
    _ name: String, _ counts: ClosedRange<Int>,
    act: @escaping @MainActor (Call) throws(Refusal) -> Void
  ) {
    self.init(name, counts, .steering) { call, finish throws(Refusal) in
      try act(call)
      finish(.success(.empty))
    }
  }
}

/// A command on its way, with the room and the rights that its client's key has now.
@MainActor
struct Call {
  let name: String
  let arguments: [String]
  let room: RoomController
  let caller: Caller
  let network: String
  /// The most bytes of a picture in one answer.
  let binaryLimit: Int
  let isConnected: () -> Bool
  let service: MPDService

  var now: ServerInstant { service.scheduler.now }
  var queue: QueueView { QueueView(of: room, now: now) }
  var requester: Requester {
    Requester(isGuest: !libraryRights.allowsEditing, name: network, isWaiting: isConnected)
  }

  var libraryRights: LibraryRights {
    let grant = LibraryRights.Grant(
      room: room.id, role: caller.role, isOpenRoom: room.saved.isOpen,
      showsLibrary: room.model.showsLibrary(to: caller))
    return LibraryRights([grant])
  }

  var mayBrowse: Bool { (try? libraryRights.checkBrowsing()) != nil }

  func argument(_ index: Int) -> String? { arguments.dropFirst(index).first }

  func database() throws(Refusal) -> SongDatabase {
    try libraryRights.checkBrowsing()
    return service.songs.database
  }

  /// Gives items' addresses. A client that may not see the library is not told their paths.
  var addressing: (TrackID) -> String {
    let database = mayBrowse ? service.songs.database : nil
    return { database?.uri(of: $0) ?? SongDatabase.itemURI(of: $0) }
  }

  /// The item at an address, or all the songs below a folder's.
  func tracks(at uri: String) throws(Refusal) -> [TrackID] {
    if let item = SongDatabase.item(at: uri) { return [item] }
    let database = try database()
    // One more than any queue or playlist holds is enough to be refused.
    let items = try database.items(
      at: uri, isDeep: true, songLimit: service.limits.queueEntries + 1)
    return items.compactMap {
      if case .song(let place) = $0 { database.songs[place].track.id } else { nil }
    }
  }

  /// Sends an intent the way that the page's go.
  func submit(_ intent: RoomIntent) throws(Refusal) {
    let origin = IntentDispatcher.Origin(room: room, caller: caller, network: network)
    var refusal: Refusal?
    service.dispatcher.submit(intent, id: nil, from: origin) {
      if case .refused(let reason) = $0 { refusal = reason }
    }
    if let refusal { throw refusal }
  }

  func submit(_ intent: Intent) throws(Refusal) { try submit(.playback(intent)) }

  /// Runs `work` off the main loop, and answers with what `reply` makes of its result.
  func search<Value: Sendable>(
    then finish: @escaping Command.Finish, _ work: @escaping @Sendable (SongDatabase) -> Value,
    reply: @escaping @MainActor (Value) throws(Refusal) -> Reply
  ) throws(Refusal) {
    try libraryRights.checkBrowsing()
    service.songs.search(for: requester, work) { result in
      finish(Result { () throws(Refusal) in try reply(result.get()) })
    }
  }
}
