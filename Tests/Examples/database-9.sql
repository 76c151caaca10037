-- Format 9. Its room is kb5yx8zpcy, which has played a station, and has an input and a live delay of 3 s.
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
, alias TEXT, season INTEGER, number INTEGER);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F6D75736963',X'2F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, title TEXT, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('f9nw7dzpa3',0,1,'xfq417ym7trzmj','library',1798699212,NULL);
INSERT INTO "history" VALUES('f9nw7dzpa3',1,2,'xfq417ym7trzmj','library',1798699214,NULL);
INSERT INTO "history" VALUES('kb5yx8zpcy',0,1,'live-57ygxtvr19','admin',1798699213,'Night Radio');
CREATE TABLE mount_points (location BLOB PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE playlist_entries (
  playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (playlist, place)
) WITHOUT ROWID;
CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
CREATE TABLE podcasts (
  id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL, secret TEXT NOT NULL,
  description TEXT NOT NULL, picture TEXT, entity_tag TEXT, last_modified TEXT,
  checked INTEGER NOT NULL, not_before INTEGER NOT NULL, problem TEXT
, other_addresses TEXT NOT NULL DEFAULT '', is_serial INTEGER NOT NULL DEFAULT 0);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  previous INTEGER, PRIMARY KEY (room, entry)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',1,'xfq417ym7trzmj','library',NULL);
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',2,'xfq417ym7trzmj','library',1);
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',3,'xfq417ym7trzmj','library',2);
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',4,'xfq417ym7trzmj','library',3);
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',5,'xfq417ym7trzmj','library',4);
INSERT INTO "queue_entries" VALUES('f9nw7dzpa3',6,'xfq417ym7trzmj','library',5);
INSERT INTO "queue_entries" VALUES('kb5yx8zpcy',1,'live-57ygxtvr19','admin',NULL);
CREATE TABLE requests (
  room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
  voters TEXT NOT NULL, needs_approval INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (room, id)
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
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1, stream_key TEXT NOT NULL DEFAULT '', run INTEGER, taken_at INTEGER, queue_guest_uploads INTEGER NOT NULL DEFAULT 0, live_delay_ns INTEGER NOT NULL DEFAULT 1000000000, input TEXT) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('f9nw7dzpa3','Listening room',1,'e69cb2wngy3173fvsd6zsnfh1j','6kkhm8zpd376rbrgggjc37gw58','b13tyg93kfcdwsm7aaccjkw45e',1,1,'off',6,2,838715518,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0,'jwrqj9n4s5rmdrq5pppzdb8y16',1775998002376330474,3528682038,0,1000000000,NULL);
INSERT INTO "rooms" VALUES('kb5yx8zpcy','Test room',0,'g3hr3ejvpx6sjzzz59dgr7zxgm','x0sa5h5w61tfzmpa9bqb7mbh2n','hs3a0w08c2t1sv77vj5147fvav',1,0,'off',1,1,2612586900,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.0,'exrtmggpw960xxx7t4gs5vq0bc',1775998002376330474,2013898805,0,3000000000,'Phono');
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'DD72C162E193F61C8861852C191078B97C9D8BF4B62B8DBF45A0DBCBA6D245A8');
INSERT INTO "settings" VALUES('last_start',1798699211);
CREATE TABLE skips (
  location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
);
CREATE TABLE speakers (
  identity_hash BLOB PRIMARY KEY, device INTEGER NOT NULL, is_decided INTEGER NOT NULL,
  room TEXT
) WITHOUT ROWID;
CREATE TABLE stations (id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL);
INSERT INTO "stations" VALUES('live-57ygxtvr19','http://radio.invalid/night','Night Radio');
CREATE TABLE tracks (
  id TEXT PRIMARY KEY, path TEXT NOT NULL, title TEXT NOT NULL, artists TEXT NOT NULL,
  album TEXT, album_artist TEXT, album_id TEXT, disc INTEGER, number INTEGER, year INTEGER,
  genres TEXT NOT NULL, duration INTEGER NOT NULL, timescale INTEGER NOT NULL,
  chapters TEXT NOT NULL, picture_key TEXT NOT NULL, has_embedded_cover INTEGER NOT NULL,
  folder BLOB NOT NULL, name BLOB NOT NULL, size INTEGER NOT NULL, modified INTEGER NOT NULL,
  touched INTEGER NOT NULL, fingerprint TEXT NOT NULL, picture BLOB, picture_modified INTEGER,
  missing_since INTEGER, owner TEXT, peak REAL, loudness REAL, index_step INTEGER,
  index_offsets BLOB
, description TEXT, pictured_chapters TEXT NOT NULL DEFAULT '', digest TEXT, audio_hash INTEGER, guest_uploader TEXT, side TEXT, folder_version INTEGER NOT NULL DEFAULT 0, credits TEXT NOT NULL DEFAULT '', album_sort TEXT, release_id TEXT, is_compilation INTEGER NOT NULL DEFAULT 0, is_split INTEGER NOT NULL DEFAULT 0, whole TEXT, section_start INTEGER, section_end INTEGER);
INSERT INTO "tracks" VALUES('xfq417ym7trzmj','tides.flac','tides','',NULL,NULL,NULL,NULL,NULL,NULL,'',96000,48000,'','gj3cv87znrnn0te',0,X'2F6D75736963',X'74696465732E666C6163',131398,1798699211343159890,1798699211343159890,'a7xbadzy1e3fd1y',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'','0qfwm77h1n5f2ny',-4327213098947945058,NULL,NULL,0,'',NULL,NULL,0,0,NULL,NULL,NULL);
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO "waveforms" VALUES('xfq417ym7trzmj',X'80808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
COMMIT;
PRAGMA application_id = 1416983657;
PRAGMA user_version = 9;
