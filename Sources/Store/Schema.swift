import Posix

/// The database's format. `user_version` counts the migrations that it has been through.
enum Schema {
  /// "Tuti" in ASCII.
  private static let applicationID = 0x5475_7469

  /// The migrations, in order. Never edit one that has been released: add another.
  private static let migrations = [
    rooms + library, parties, descriptions, podcasts, badges, streamKeys,
    drives + linkedQueues + guestUploads, filing + serials, live, trackStats + screens,
    house + sendspin,
  ]

  static var newest: Int { migrations.count }

  /// Says which version the database has, without changing it. 0 is an empty one.
  static func version(of database: SQLite) throws(Failure) -> Int {
    let owner = try database.first("PRAGMA application_id") { $0.integer() }
    let tables = try database.first("SELECT count(*) FROM sqlite_master") { $0.integer() }
    guard owner == applicationID || tables == 0 else { throw Failure("it is not Tutti's database") }
    return try max(database.first("PRAGMA user_version") { $0.integer() } ?? 0, 0)
  }

  /// As `version`, but it throws for one that is newer than this program.
  static func knownVersion(of database: SQLite) throws(Failure) -> Int {
    let version = try version(of: database)
    guard version <= newest else {
      throw Failure(
        "it has the newer schema \(version), and this Tutti knows only \(migrations.count): "
          + "upgrade Tutti, or restore a backup")
    }
    return version
  }

  static func migrate(_ database: SQLite) throws(Failure) {
    let version = try knownVersion(of: database)
    try database.script("PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16777216")
    for (index, migration) in migrations.enumerated().dropFirst(version) {
      try database.transaction { () throws(Failure) in
        try database.script(migration)
        try database.script(
          "PRAGMA application_id = \(applicationID); PRAGMA user_version = \(index + 1)")
      }
    }
  }

  // A media time is a value and a timescale. Dates are seconds since 1970, and files' times are
  // nanoseconds.
  private static let rooms = """
    CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE rooms (
      id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
      listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
      levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
      last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
      timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE queue_entries (
      room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
      PRIMARY KEY (room, place)
    ) WITHOUT ROWID;
    CREATE TABLE devices (
      id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
      is_speaker INTEGER NOT NULL, delay_ns INTEGER NOT NULL, channel TEXT NOT NULL,
      volume REAL NOT NULL, last_seen INTEGER NOT NULL
    );
    CREATE TABLE roles (
      device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, PRIMARY KEY (device, room)
    ) WITHOUT ROWID;
    CREATE TABLE speakers (
      identity_hash BLOB PRIMARY KEY, device INTEGER NOT NULL, is_decided INTEGER NOT NULL,
      room TEXT
    ) WITHOUT ROWID;

    """

  // Paths are blobs, as they need not be UTF-8. Artists, genres and chapters have a line each.
  private static let library = """
    CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE tracks (
      id TEXT PRIMARY KEY, path TEXT NOT NULL, title TEXT NOT NULL, artists TEXT NOT NULL,
      album TEXT, album_artist TEXT, album_id TEXT, disc INTEGER, number INTEGER, year INTEGER,
      genres TEXT NOT NULL, duration INTEGER NOT NULL, timescale INTEGER NOT NULL,
      chapters TEXT NOT NULL, picture_key TEXT NOT NULL, has_embedded_cover INTEGER NOT NULL,
      folder BLOB NOT NULL, name BLOB NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
      touched INTEGER NOT NULL, fingerprint TEXT NOT NULL, picture BLOB, picture_modified INTEGER,
      missing_since INTEGER, owner TEXT, peak REAL, loudness REAL, index_step INTEGER,
      index_offsets BLOB
    );
    CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
    CREATE TABLE skips (
      location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
    );
    CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
    CREATE TABLE playlist_entries (
      playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
      PRIMARY KEY (playlist, place)
    ) WITHOUT ROWID;
    """

  // An author is a device's id, the role of a key, or "library". Lists have a space between items.
  private static let parties = """
    ALTER TABLE rooms ADD crossfade_ns INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD volume REAL NOT NULL DEFAULT 1;
    ALTER TABLE rooms ADD autoplay INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD mode TEXT NOT NULL DEFAULT 'djs';
    ALTER TABLE rooms ADD requests INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD skip_votes INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD is_locked INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD line TEXT NOT NULL DEFAULT '';
    ALTER TABLE rooms ADD last_request INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD expires INTEGER;
    UPDATE rooms SET autoplay = is_first;
    ALTER TABLE queue_entries ADD author TEXT;
    ALTER TABLE devices ADD allows_remote INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE roles ADD admission TEXT NOT NULL DEFAULT 'member';
    ALTER TABLE roles ADD is_muted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE roles ADD link_hash BLOB;
    CREATE TABLE requests (
      room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
      voters TEXT NOT NULL, PRIMARY KEY (room, id)
    );
    CREATE TABLE history (
      room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
      author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
    ) WITHOUT ROWID;
    """

  // `pictured_chapters` lists the indices of chapters with pictures. Zeroing `touched` makes the
  // next scan read the tags again.
  private static let descriptions = """
    ALTER TABLE tracks ADD description TEXT;
    ALTER TABLE tracks ADD pictured_chapters TEXT NOT NULL DEFAULT '';
    UPDATE tracks SET touched = 0 WHERE owner IS NULL;
    """

  // An episode's chapters have a line each: milliseconds, picture and title, with a space between.
  private static let podcasts = """
    ALTER TABLE rooms ADD speed REAL NOT NULL DEFAULT 1;
    CREATE TABLE podcasts (
      id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL, secret TEXT NOT NULL,
      description TEXT NOT NULL, picture TEXT, entity_tag TEXT, last_modified TEXT,
      checked INTEGER NOT NULL, not_before INTEGER NOT NULL, problem TEXT
    );
    CREATE TABLE episode_orders (podcast TEXT PRIMARY KEY, episodes TEXT NOT NULL);
    CREATE TABLE episodes (
      id TEXT PRIMARY KEY, podcast TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL,
      published INTEGER, duration INTEGER NOT NULL, timescale INTEGER NOT NULL, audio TEXT,
      picture TEXT, chapters_address TEXT, chapters TEXT NOT NULL, description_hash TEXT NOT NULL,
      description TEXT NOT NULL
    );
    CREATE TABLE episode_files (
      episode TEXT PRIMARY KEY, name TEXT NOT NULL, bytes INTEGER NOT NULL, total INTEGER,
      entity_tag TEXT, last_modified TEXT, is_complete INTEGER NOT NULL, used INTEGER NOT NULL,
      pictured_chapters TEXT NOT NULL, chapters TEXT NOT NULL, duration INTEGER, timescale INTEGER,
      peak REAL, loudness REAL, index_step INTEGER, index_offsets BLOB
    );
    CREATE TABLE episode_marks (
      room TEXT NOT NULL, episode TEXT NOT NULL, position INTEGER NOT NULL,
      timescale INTEGER NOT NULL, is_played INTEGER NOT NULL, serial INTEGER NOT NULL,
      PRIMARY KEY (room, episode)
    ) WITHOUT ROWID;
    """

  private static let badges = """
    CREATE TABLE badges (
      device INTEGER NOT NULL, badge TEXT NOT NULL, count INTEGER NOT NULL,
      PRIMARY KEY (device, badge)
    ) WITHOUT ROWID;
    """

  private static let streamKeys = """
    ALTER TABLE rooms ADD stream_key TEXT NOT NULL DEFAULT '';
    UPDATE rooms SET stream_key = lower(hex(randomblob(16)));
    """

  // An earlier analysis may have stopped at a read error. A track without an `audio_hash` is analysed
  // again, and so is an episode without a `peak`.
  private static let drives = """
    CREATE TABLE mount_points (location BLOB PRIMARY KEY) WITHOUT ROWID;
    ALTER TABLE tracks ADD digest TEXT;
    ALTER TABLE tracks ADD audio_hash INTEGER;
    UPDATE episode_files SET peak = NULL;
    ALTER TABLE podcasts ADD other_addresses TEXT NOT NULL DEFAULT '';

    """

  // `PositionsFile` explains the rooms' new columns.
  private static let linkedQueues = """
    ALTER TABLE rooms ADD run INTEGER;
    ALTER TABLE rooms ADD taken_at INTEGER;
    ALTER TABLE queue_entries RENAME TO placed_entries;
    CREATE TABLE queue_entries (
      room TEXT NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
      previous INTEGER, PRIMARY KEY (room, entry)
    ) WITHOUT ROWID;
    INSERT INTO queue_entries
      SELECT room, entry, track, author, lag(entry) OVER (PARTITION BY room ORDER BY place)
      FROM placed_entries;
    DROP TABLE placed_entries;

    """

  private static let guestUploads = """
    ALTER TABLE rooms ADD queue_guest_uploads INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE requests ADD needs_approval INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tracks ADD guest_uploader TEXT;
    """

  // Zeroing `touched` and forgetting the skips makes the next scan read every file again. `credits` has
  // a line for each artist: name, sort name and MusicBrainz id, with a tab between.
  private static let filing = """
    ALTER TABLE tracks ADD side TEXT;
    ALTER TABLE tracks ADD folder_version INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tracks ADD credits TEXT NOT NULL DEFAULT '';
    ALTER TABLE tracks ADD album_sort TEXT;
    ALTER TABLE tracks ADD release_id TEXT;
    ALTER TABLE tracks ADD is_compilation INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tracks ADD is_split INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tracks ADD whole TEXT;
    ALTER TABLE tracks ADD section_start INTEGER;
    ALTER TABLE tracks ADD section_end INTEGER;
    UPDATE tracks SET touched = 0 WHERE owner IS NULL;
    DELETE FROM skips;

    """

  // Without its validators, each feed is read whole at its next refresh.
  private static let serials = """
    ALTER TABLE podcasts ADD is_serial INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE episodes ADD alias TEXT;
    ALTER TABLE episodes ADD season INTEGER;
    ALTER TABLE episodes ADD number INTEGER;
    UPDATE podcasts SET entity_tag = NULL, last_modified = NULL;
    """

  private static let live = """
    ALTER TABLE rooms ADD live_delay_ns INTEGER NOT NULL DEFAULT 1000000000;
    ALTER TABLE rooms ADD input TEXT;
    ALTER TABLE history ADD title TEXT;
    CREATE TABLE stations (id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL);
    """

  // A known track counts as added when its file was last written.
  private static let trackStats = """
    CREATE TABLE track_stats (
      track TEXT PRIMARY KEY, added INTEGER NOT NULL, plays INTEGER NOT NULL,
      last_played INTEGER NOT NULL, is_favourite INTEGER NOT NULL,
      is_on_favourite_album INTEGER NOT NULL
    ) WITHOUT ROWID;
    INSERT INTO track_stats
      SELECT id, modified / 1000000000, 0, 0, 0, 0 FROM tracks WHERE owner IS NULL;

    """

  // Each feed is read whole at its next refresh, for its transcripts.
  private static let screens = """
    ALTER TABLE rooms ADD tv_chat INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE rooms ADD lights INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE episodes ADD transcript_address TEXT;
    UPDATE podcasts SET entity_tag = NULL, last_modified = NULL;
    """

  // `sleep` is null with no timer, 0 for the end of the track, or else the date of its end. Lists have
  // a space between items.
  private static let house = """
    ALTER TABLE rooms ADD max_volume REAL NOT NULL DEFAULT 1;
    ALTER TABLE rooms ADD leader TEXT;
    ALTER TABLE rooms ADD sleep INTEGER;
    ALTER TABLE roles ADD household_hash BLOB;
    CREATE TABLE household_links (
      id TEXT PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, rooms TEXT NOT NULL
    );
    CREATE TABLE alarms (
      id TEXT PRIMARY KEY, room TEXT NOT NULL, minute INTEGER NOT NULL, days TEXT NOT NULL,
      time_zone TEXT, music_kind TEXT NOT NULL, music_id TEXT NOT NULL, music_name TEXT NOT NULL,
      shuffles INTEGER NOT NULL, volume REAL NOT NULL, duration INTEGER,
      is_enabled INTEGER NOT NULL, last_due INTEGER
    );
    """

  private static let sendspin = """
    CREATE TABLE sendspin_pairings (public_key BLOB PRIMARY KEY, psk BLOB NOT NULL);
    CREATE TABLE sendspin_dialled (name TEXT PRIMARY KEY);
    """
}
