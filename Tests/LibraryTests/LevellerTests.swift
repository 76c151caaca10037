import Core
import Glibc
import Library
import Media
import Testing

@Suite struct LevellerTests {
  var catalog = Catalog()
  var leveller = Leveller()

  mutating func add(_ id: String, loudness: Double?, peak: Double = 0.1, number: Int? = nil) {
    var added = file(id) {
      $0.number = number
      $0.albumID = number.map { _ in "album" }
    }
    if let loudness {
      added.adopt(
        Analysis(
          duration: MediaTime(.seconds(60)), loudness: loudness, peak: peak, index: SeekIndex()))
    }
    catalog.put(SharedFile(added))
  }

  func queue(_ ids: [String]) -> Queue {
    Queue(limit: 9, entries: zip(1..., ids).map { QueueEntry(id: EntryID($0), track: TrackID($1)) })
  }

  func decibels(_ ids: String...) -> [Int] {
    let queue = queue(ids)
    var leveller = Leveller()
    return queue.entries.map {
      Int(
        (20 * log10(leveller.gain(seeking: $0, heard: [], queue: queue, catalog: catalog)))
          .rounded())
    }
  }

  @Test mutating func tracksMeetInLoudnessButNeverClip() {
    add("loud", loudness: -8, peak: 1)
    add("quiet", loudness: -20)
    add("peaky", loudness: -20, peak: 0.7)
    add("faint", loudness: -60)
    add("unknown", loudness: nil)
    #expect(decibels("loud", "quiet", "peaky", "faint", "unknown") == [-6, 6, 2, 12, 0])
  }

  @Test mutating func anAlbumInOrderKeepsItsOwnBalance() {
    add("one", loudness: -10, number: 1)
    add("two", loudness: -20, number: 2)
    #expect(decibels("one", "two") == [-1, -1])
    #expect(decibels("two", "one") == [6, -4])
  }

  @Test mutating func analysisThatEndsMidAlbumMovesNothingThatIsPlaying() {
    for (id, number) in [("one", 1), ("two", 2)] { add(id, loudness: nil, number: number) }
    let queue = queue(["one", "two"])
    let first = queue.entries[0]
    let second = queue.entries[1]
    #expect(leveller.gain(seeking: first, heard: [], queue: queue, catalog: catalog) == 1)
    for (id, number) in [("one", 1), ("two", 2)] { add(id, loudness: -8, number: number) }
    #expect(leveller.gain(seeking: first, heard: [first.id], queue: queue, catalog: catalog) == 1)
    #expect(
      leveller.gain(following: second, heard: [first.id], queue: queue, catalog: catalog) == 1)
    #expect(leveller.gain(seeking: first, heard: [second.id], queue: queue, catalog: catalog) < 0.6)
  }

  @Test func whatIsPlayingIsAnalysedFirstAndThenWhatIsQueued() {
    var pending = AnalysisQueue()
    let ids = "abcde".map { TrackID(String($0)) }
    for id in ids { pending.add(id) }
    pending.prioritise([ids[2]])
    pending.prioritiseUrgently([ids[4], ids[3]])
    var order = ""
    while let id = pending.next(onlyUrgent: false) {
      order += id.text
      pending.remove(id)
    }
    #expect(order == "edcab" && pending.count == 0)
  }
}
