-- A database as format 6 wrote it. Never edit it: every later version must open it.
-- The test room's stream is at /stream/avfhy3yg5c/0wbcb6tzdptyn2mce07bjhg9p4.mp3
PRAGMA application_id = 1416983657;
PRAGMA user_version = 6;
BEGIN TRANSACTION;
CREATE TABLE badges (
  device INTEGER NOT NULL, badge TEXT NOT NULL, count INTEGER NOT NULL,
  PRIMARY KEY (device, badge)
) WITHOUT ROWID;
CREATE TABLE devices (
  id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
  is_speaker INTEGER NOT NULL, delay_ns INTEGER NOT NULL, channel TEXT NOT NULL,
  volume REAL NOT NULL, last_seen INTEGER NOT NULL
, allows_remote INTEGER NOT NULL DEFAULT 1);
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
CREATE TABLE episode_orders (podcast TEXT PRIMARY KEY, episodes TEXT NOT NULL);
CREATE TABLE episodes (
  id TEXT PRIMARY KEY, podcast TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL,
  published INTEGER, duration INTEGER NOT NULL, timescale INTEGER NOT NULL, audio TEXT,
  picture TEXT, chapters_address TEXT, chapters TEXT NOT NULL, description_hash TEXT NOT NULL,
  description TEXT NOT NULL
);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F6D75736963',X'2F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('6df7nazbt8',0,1,'p4mge5d8r305rb','library',1798597517);
CREATE TABLE playlist_entries (
  playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (playlist, place)
) WITHOUT ROWID;
CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
CREATE TABLE podcasts (
  id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL, secret TEXT NOT NULL,
  description TEXT NOT NULL, picture TEXT, entity_tag TEXT, last_modified TEXT,
  checked INTEGER NOT NULL, not_before INTEGER NOT NULL, problem TEXT
);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('6df7nazbt8',0,1,'p4mge5d8r305rb','library');
INSERT INTO "queue_entries" VALUES('avfhy3yg5c',0,1,'p4mge5d8r305rb','admin');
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
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1, stream_key TEXT NOT NULL DEFAULT '') WITHOUT ROWID;
INSERT INTO "rooms" VALUES('6df7nazbt8','Listening room',1,'xwf8ddb8q5jc1p8nnzmvcd4qee','bh5bjxf05ws6tnph9ednrsdcs2','78v01dapwmy4wvf09ws8kh005b',1,1,'off',1,1,344198,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0,'85ba81zg1pjapxxwzzvq1emafs');
INSERT INTO "rooms" VALUES('avfhy3yg5c','Test room',0,'6cr5t5tzqv4g336q12c6hth6vw','sax63nfgnjwv6dstsz0vygpev1','fyjm0p5ckmdpn78m2rgkcnrxjf',1,0,'off',1,1,0,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.0,'0wbcb6tzdptyn2mce07bjhg9p4');
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'085E17715A91998F94E68A42CE9E8248FF692CE77572AC3762B5B3609B9ADC78');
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
INSERT INTO "tracks" VALUES('p4mge5d8r305rb','00.mp3','Probe 0','',NULL,NULL,NULL,NULL,NULL,NULL,'',88200,44100,'','61f6w7rj64z4eyj',0,X'2F6D75736963',X'30302E6D7033',26216,1798597516913403416,1798597516920889312,'0bwkc6h1j5ccrvw',NULL,NULL,NULL,NULL,6.35909676551818847656e-01,-1.38121181792033826947e+01,1024,X'0E02000000000000',NULL,'');
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO "waveforms" VALUES('p4mge5d8r305rb',X'4C5F6E684E696654756452517D6C6F6C4F485551644E5A52715A4E56576A865D535B545E4D5B5A5167595D59A358545F75624D5E5B4B5D5450654D636359585E554F544E61586E5B5E5A5F594E54557549525E74564E7761606560605B566657565A6751');
COMMIT;
