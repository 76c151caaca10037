import Audio
import Core
import Crypto
package import Posix
package import Rooms
package import Runtime

/// One named pipe. While it has sound, it takes over the rooms that have chosen it.
@MainActor
package final class PipeInput {
  private static let checkInterval = TimeSpan.milliseconds(250)
  nonisolated private static let maxCovers = 16

  private let setting: PipeSetting
  private let items: LiveItems
  private let rooms: RoomRegistry
  nonisolated private let scheduler: any Scheduler
  private var item: LiveItem?
  /// It may come before the sound does.
  private var title = LiveBuffer.Title()
  private lazy var timer = scheduler.makeTimer { [unowned self] in offerToRooms() }

  package init(
    _ setting: PipeSetting, items: LiveItems, rooms: RoomRegistry, scheduler: any Scheduler
  ) {
    self.setting = setting
    self.items = items
    self.rooms = rooms
    self.scheduler = scheduler
  }

  /// Opens the pipe and its metadata pipe, and reads them for the life of the process.
  package func start() throws(Failure) {
    try Failure.explaining("cannot open the input \(setting.path.text.quoted)") {
      () throws(Failure) in
      nonisolated(unsafe) let sound = try NamedPipe(setting.path)
      try Thread.start { self.readSound(from: sound) }
    }
    // The pipe's folder may belong to a player that has no metadata.
    guard let opened = try? NamedPipe(Path(bytes: setting.path.bytes + ".metadata".utf8)) else {
      return
    }
    nonisolated(unsafe) let metadata = opened
    try Thread.start { [folder = items.folder] in
      self.readMetadata(from: metadata, keepingCoversIn: folder)
    }
  }

  /// A run of sound has begun.
  func begin(_ buffer: LiveBuffer) {
    let item = LiveItem(kind: .input, name: setting.name, buffer: buffer)
    self.item = item
    if title != LiveBuffer.Title() { buffer.setTitle(title) }
    items.add(item)
    offerToRooms()
  }

  private func offerToRooms() {
    guard let item, !item.buffer.hasEnded else {
      if item != nil { title = LiveBuffer.Title() }
      self.item = nil
      return
    }
    var next = Self.checkInterval
    for room in rooms.all where room.model.options.input == setting.name && isFree(room, for: item)
    {
      let wait = items.wait(for: item, in: room)
      if wait == .zero {
        room.startLive(item.id, by: nil)
      } else {
        next = min(next, max(wait, .milliseconds(10)))
      }
    }
    timer.fire(after: next)
  }

  /// A DJ's source comes before an input, and so do a quiz and a group.
  private func isFree(_ room: RoomController, for item: LiveItem) -> Bool {
    let live = room.model.live
    let holder = live.entry.flatMap { items.running[$0.track] }
    let isHeld = holder.map { $0.kind == .source || !$0.buffer.hasEnded } ?? false
    return !isHeld && !room.model.quiz.isOn && room.leader == nil && live.dismissed != item.id
  }

  private func changeTitle(_ change: (inout LiveBuffer.Title) -> Void) {
    change(&title)
    item?.buffer.setTitle(title)
  }

  nonisolated private func readSound(from pipe: NamedPipe) {
    var reader = PipeReader(setting) { [self] buffer in scheduler.post { self.begin(buffer) } }
    while true {
      let event = pipe.next(upTo: reader.bytesPerRead)
      Thread.sleep(nanoseconds: reader.handle(event, now: scheduler.now).nanoseconds)
    }
  }

  nonisolated private func readMetadata(from pipe: NamedPipe, keepingCoversIn folder: Path) {
    var metadata = PipeMetadata()
    var covers: [Path] = []
    while true {
      let updates: [PipeMetadata.Update] =
        switch pipe.next(upTo: 64 * 1024) {
        case .bytes(let bytes): metadata.read(bytes)
        case .writerLeft: metadata.writerLeft()
        case .idle: []
        }
      for update in updates {
        switch update {
        case .title(let artist, let text):
          let new = LiveBuffer.Title(artist: artist, text: text)
          scheduler.post {
            self.changeTitle {
              $0 = LiveBuffer.Title(artist: new.artist, title: new.title, cover: $0.cover)
            }
          }
        case .cover(let bytes):
          let file = folder / Secret.text(length: 12)
          let isSaved = !bytes.isEmpty && (try? File.replace(file, with: bytes)) != nil
          covers.append(file)
          if covers.count > Self.maxCovers { File.remove(covers.removeFirst()) }
          scheduler.post { self.changeTitle { $0.cover = isSaved ? file : nil } }
        }
        // A writer that floods the pipe must not flood the main loop.
        Thread.sleep(nanoseconds: 10_000_000)
      }
    }
  }
}
