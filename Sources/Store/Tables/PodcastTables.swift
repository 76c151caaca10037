import Core
import Feeds
import Library
import Media
import Posix

/// Podcasts, their episodes, and the episodes' downloaded files.
struct PodcastTables {
  let sql: SQLite

  func loadCatalog() throws(Failure) -> PodcastCatalog {
    var catalog = PodcastCatalog()
    try sql.each(
      """
      SELECT id, address, title, secret, description, picture, entity_tag, last_modified, checked,
        not_before, problem, other_addresses, is_serial FROM podcasts
      """
    ) { row in
      var podcast = Podcast(
        id: row.text(), address: row.text(), title: row.text(), secret: row.text())
      podcast.description = row.text()
      podcast.picture = row.optional { $0.text() }
      podcast.entityTag = row.optional { $0.text() }
      podcast.lastModified = row.optional { $0.text() }
      podcast.checked = row.integer()
      podcast.notBefore = row.integer()
      podcast.problem = row.optional { $0.text() }
      podcast.otherAddresses = row.lines()
      podcast.isSerial = row.flag()
      catalog.podcasts[podcast.id] = podcast
    }
    var episodes: [String: Episode] = [:]
    try sql.each(
      """
      SELECT id, podcast, key, title, published, duration, timescale, audio, picture,
        chapters_address, chapters, alias, season, number, transcript_address,
        description_hash FROM episodes
      """
    ) { row in
      let id = row.text()
      let podcast = row.text()
      episodes[id] = Episode(
        id: TrackID(id), podcast: podcast, item: Self.item(&row), descriptionHash: row.text())
    }
    try sql.each("SELECT podcast, episodes FROM episode_orders") { row in
      let podcast = row.text()
      catalog.merge(row.lines().compactMap { episodes[$0] }, into: podcast, limit: .max)
    }
    return catalog
  }

  func save(_ podcast: Podcast?, as id: String) throws(Failure) {
    guard let podcast else {
      try sql.run("DELETE FROM episode_orders WHERE podcast = ?", id)
      return try sql.run("DELETE FROM podcasts WHERE id = ?", id)
    }
    try sql.run(
      "REPLACE INTO podcasts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id, podcast.address,
      podcast.title,
      podcast.secret, podcast.description, podcast.picture, podcast.entityTag, podcast.lastModified,
      podcast.checked, podcast.notBefore, podcast.problem,
      podcast.otherAddresses.joined(separator: "\n"), podcast.isSerial)
  }

  func save(order: [TrackID], of podcast: String) throws(Failure) {
    try sql.run(
      "REPLACE INTO episode_orders VALUES (?, ?)", podcast,
      order.map(\.text).joined(separator: "\n"))
  }

  func save(_ described: (episode: Episode, description: String)?, as id: TrackID) throws(Failure) {
    guard let (episode, description) = described else {
      return try sql.run("DELETE FROM episodes WHERE id = ?", id.text)
    }
    let item = episode.item
    let chapters = item.chapters.map {
      "\($0.start.ticks(perSecond: 1000) ?? 0) \($0.picture ?? "") \($0.title)"
    }
    try sql.run(
      "REPLACE INTO episodes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id.text,
      episode.podcast, item.key,
      item.title, item.published, Int(item.duration.value), Int(item.duration.timescale),
      item.audio, item.picture,
      item.chaptersAddress, chapters.joined(separator: "\n"), episode.descriptionHash, description,
      item.alias, item.season, item.number, item.transcriptAddress)
  }

  func description(of id: TrackID) throws(Failure) -> String? {
    try sql.first("SELECT description FROM episodes WHERE id = ?", id.text) { $0.text() }
  }

  func loadFiles() throws(Failure) -> [TrackID: CachedEpisode] {
    var files: [TrackID: CachedEpisode] = [:]
    try sql.each(
      """
      SELECT episode, name, bytes, total, entity_tag, last_modified, is_complete, used, pictured_chapters,
        chapters, duration, timescale, peak, loudness, index_step, index_offsets FROM episode_files
      """
    ) { row in
      let id = TrackID(row.text())
      var file = CachedEpisode(name: row.text())
      file.bytes = row.integer()
      file.total = row.optional { $0.integer() }
      file.entityTag = row.optional { $0.text() }
      file.lastModified = row.optional { $0.text() }
      file.isComplete = row.flag()
      file.used = row.integer()
      file.chapters = row.chapters()
      let duration = row.mediaTime()
      file.analysis = row.analysis(duration: duration)
      files[id] = file
    }
    return files
  }

  func save(_ file: CachedEpisode?, of id: TrackID) throws(Failure) {
    let analysis = file?.analysis
    if analysis == nil { try sql.run("DELETE FROM waveforms WHERE track = ?", id.text) }
    guard let file else {
      return try sql.run("DELETE FROM episode_files WHERE episode = ?", id.text)
    }
    try sql.run(
      "REPLACE INTO episode_files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id.text,
      file.name,
      file.bytes, file.total, file.entityTag, file.lastModified, file.isComplete, file.used,
      file.chapters.picturedText, file.chapters.text, analysis.map { Int($0.duration.value) },
      analysis.map { Int($0.duration.timescale) }, analysis?.peak, analysis?.loudness,
      analysis?.index.step,
      analysis?.index.blob)
  }

  private static func item(_ row: inout Row) -> FeedItem {
    var item = FeedItem(
      key: row.text(), title: row.text(), published: row.optional { $0.integer() },
      duration: row.mediaTime(),
      audio: row.optional { $0.text() }, picture: row.optional { $0.text() }, description: "",
      chaptersAddress: row.optional { $0.text() },
      chapters: row.lines().map { line in
        let (start, rest) = line.firstWordAndRest
        let (picture, title) = rest.firstWordAndRest
        return FeedChapter(
          title: title, start: MediaTime(value: Int64(start) ?? 0, timescale: 1000),
          picture: picture.isEmpty ? nil : picture)
      })
    item.alias = row.optional { $0.text() }
    item.season = row.optional { $0.integer() }
    item.number = row.optional { $0.integer() }
    item.transcriptAddress = row.optional { $0.text() }
    return item
  }
}
