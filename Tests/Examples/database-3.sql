-- A database as format 3 wrote it. Never edit it: every later version must open it.
-- The track is v5xmvm6sy11ad8.
PRAGMA application_id = 1416983657;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE devices (
  id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
  is_speaker INTEGER NOT NULL, delay_ns INTEGER NOT NULL, channel TEXT NOT NULL,
  volume REAL NOT NULL, last_seen INTEGER NOT NULL
, allows_remote INTEGER NOT NULL DEFAULT 1);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F7372762F6D75736963',X'2F7372762F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('ce76k17kwj',0,1,'v5xmvm6sy11ad8','library',1798216779);
CREATE TABLE playlist_entries (
  playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (playlist, place)
) WITHOUT ROWID;
CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('ce76k17kwj',0,1,'v5xmvm6sy11ad8','library');
INSERT INTO "queue_entries" VALUES('wt7n5nhp9k',0,1,'v5xmvm6sy11ad8','admin');
CREATE TABLE requests (
  room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
  voters TEXT NOT NULL, PRIMARY KEY (room, id)
);
CREATE TABLE roles (
  device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, admission TEXT NOT NULL DEFAULT 'member', is_muted INTEGER NOT NULL DEFAULT 0, link_hash BLOB, PRIMARY KEY (device, room)
) WITHOUT ROWID;
CREATE TABLE rooms (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
  listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
  levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
  last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('ce76k17kwj','Listening room',1,'97t1grt9vfyhxb6pct7qad5r57','k97vd43cjafm8fkw994jxc4jxc','dm66grbm1a7bp70861jyfp7bj9',1,1,'off',1,1,10670768,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL);
INSERT INTO "rooms" VALUES('wt7n5nhp9k','Test room',0,'0jzpy395ax6gwdn4sz30w0a67f','b5d8knw66kzh5qhksgrdh6ne07','9kbnvsxngfqtsatkptyqxv0xrp',1,0,'off',1,1,0,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'C4B58BA4F2D3B7BFA1F9A6400C28C7CC09B68C5A0D0F54794CEBE50D103D40E1');
CREATE TABLE skips (
  location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
);
CREATE TABLE speakers (
  identity_hash BLOB PRIMARY KEY, device INTEGER NOT NULL, is_decided INTEGER NOT NULL,
  room TEXT
) WITHOUT ROWID;
CREATE TABLE tracks (
  id TEXT PRIMARY KEY, path TEXT NOT NULL, title TEXT NOT NULL, artists TEXT NOT NULL,
  album TEXT, album_artist TEXT, album_id TEXT, disc INTEGER, number INTEGER, year INTEGER,
  genres TEXT NOT NULL, duration INTEGER NOT NULL, timescale INTEGER NOT NULL,
  chapters TEXT NOT NULL, picture_key TEXT NOT NULL, has_embedded_cover INTEGER NOT NULL,
  folder BLOB NOT NULL, name BLOB NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  touched INTEGER NOT NULL, fingerprint TEXT NOT NULL, picture BLOB, picture_modified INTEGER,
  missing_since INTEGER, owner TEXT, peak REAL, loudness REAL, index_step INTEGER,
  index_offsets BLOB
, description TEXT, pictured_chapters TEXT NOT NULL DEFAULT '');
INSERT INTO "tracks" VALUES('v5xmvm6sy11ad8','One.mp3','One','',NULL,NULL,NULL,NULL,NULL,NULL,'',96000,48000,'500 Dusk','chd65py2dnjwdwz',0,X'2F7372762F6D75736963',X'4F6E652E6D7033',35748,1798216779057268330,1798216779057268330,'am21vxxxwx682zc',NULL,NULL,NULL,NULL,4.75059539079666137695e-01,-6.45000000000000195399e+00,1024,X'240C000000000000','Recorded live','0');
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
COMMIT;
