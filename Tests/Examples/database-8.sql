-- Format 8. Its room is c7czezygmm, with the two tracks of a cue sheet. Its podcast is a serial.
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
INSERT INTO "episode_orders" VALUES('5xb2f5s5yvg7','ep-7vqrbfr51d0x
ep-veb14s47rzyp');
CREATE TABLE episodes (
  id TEXT PRIMARY KEY, podcast TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL,
  published INTEGER, duration INTEGER NOT NULL, timescale INTEGER NOT NULL, audio TEXT,
  picture TEXT, chapters_address TEXT, chapters TEXT NOT NULL, description_hash TEXT NOT NULL,
  description TEXT NOT NULL
, alias TEXT, season INTEGER, number INTEGER);
INSERT INTO "episodes" VALUES('ep-veb14s47rzyp','5xb2f5s5yvg7','cfc2baec14593ed7','Part 1',1610092680,0,0,NULL,NULL,NULL,'','3g42rwwmtvm8sfs','',NULL,3,1);
INSERT INTO "episodes" VALUES('ep-7vqrbfr51d0x','5xb2f5s5yvg7','cfc2bbec1459408a','Part 2',1610006280,0,0,NULL,NULL,NULL,'','3g42rwwmtvm8sfs','',NULL,3,2);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F6D75736963',X'2F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('mdsbrnxe3q',0,1,'cwq38pzh6dtw1s','library',1798696292);
INSERT INTO "history" VALUES('mdsbrnxe3q',1,2,'5ddnn1qjpzekd5','library',1798696293);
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
INSERT INTO "podcasts" VALUES('5xb2f5s5yvg7','http://radio.invalid/feed','Field Notes','wf0bgxa2y3w5rvseqemmbhvg7s','',NULL,NULL,NULL,1798696291,0,NULL,'',1);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  previous INTEGER, PRIMARY KEY (room, entry)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('c7czezygmm',1,'cwq38pzh6dtw1s','admin',NULL);
INSERT INTO "queue_entries" VALUES('c7czezygmm',2,'5ddnn1qjpzekd5','admin',1);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',1,'cwq38pzh6dtw1s','library',NULL);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',2,'5ddnn1qjpzekd5','library',1);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',3,'5ddnn1qjpzekd5','library',2);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',4,'5ddnn1qjpzekd5','library',3);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',5,'5ddnn1qjpzekd5','library',4);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',6,'5ddnn1qjpzekd5','library',5);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',7,'5ddnn1qjpzekd5','library',6);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',8,'5ddnn1qjpzekd5','library',7);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',9,'5ddnn1qjpzekd5','library',8);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',10,'5ddnn1qjpzekd5','library',9);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',11,'5ddnn1qjpzekd5','library',10);
INSERT INTO "queue_entries" VALUES('mdsbrnxe3q',12,'cwq38pzh6dtw1s','library',11);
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
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1, stream_key TEXT NOT NULL DEFAULT '', run INTEGER, taken_at INTEGER, queue_guest_uploads INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('c7czezygmm','Test room',0,'4rzgfya8hqyaxkq7kgm3tejrz5','686mrs0y525fwwzdf67zda2134','70n42byqwvf7dx8mszd9tjqg7c',1,0,'off',2,1,0,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.0,'7m5e0yx9ngr18zmwf2khrfejpr',1151868110774700213,285492499,0);
INSERT INTO "rooms" VALUES('mdsbrnxe3q','Listening room',1,'v1hrjtec35fv6g0sw2qvwrhybe','hpsd6qpmh6akbrppg1bgaecq55','vfvme7ge7kctgvvfd8k3enervr',1,1,'off',12,2,245056284,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0,'3d7qq3bqjbqfx1n9fadm3xak9v',1151868110774700213,1807323520,0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'92F4880E4FF15A87985DE355763DFDAF03C67A7BBF32490AD44BC58D483F1917');
INSERT INTO "settings" VALUES('last_start',1798696291);
CREATE TABLE skips (
  location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
);
INSERT INTO "skips" VALUES(X'2F6D757369632F74696465732E637565','tides.cue',NULL,107584334816889528);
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
, description TEXT, pictured_chapters TEXT NOT NULL DEFAULT '', digest TEXT, audio_hash INTEGER, guest_uploader TEXT, side TEXT, folder_version INTEGER NOT NULL DEFAULT 0, credits TEXT NOT NULL DEFAULT '', album_sort TEXT, release_id TEXT, is_compilation INTEGER NOT NULL DEFAULT 0, is_split INTEGER NOT NULL DEFAULT 0, whole TEXT, section_start INTEGER, section_end INTEGER);
INSERT INTO "tracks" VALUES('cwq38pzh6dtw1s','tides.flac','Ebb','Ada Fen','Tides',NULL,'zc3pz996g35kxj',NULL,1,NULL,'',57600,48000,'','br9bjr3pfh5x2s2',0,X'2F6D75736963',X'74696465732E666C6163',131474,1798696291495142540,1798696291495142540,'q8m9ka0yrxrjssv',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'',NULL,-5549694408797458557,NULL,NULL,107584334816889528,'Ada Fen	Fen, Ada	',NULL,NULL,1,0,'she9chstextrj9',0,846720000);
INSERT INTO "tracks" VALUES('5ddnn1qjpzekd5','tides.flac','Flow','Ada Fen','Tides',NULL,'zc3pz996g35kxj',NULL,2,NULL,'',38400,48000,'','qszt4ae3jv6vx3c',0,X'2F6D75736963',X'74696465732E666C6163',131474,1798696291495142540,1798696291495142540,'q8m9ka0yrxrjssv',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'',NULL,-6549653670163383419,NULL,NULL,107584334816889528,'Ada Fen	Fen, Ada	',NULL,NULL,1,0,'she9chstextrj9',846720000,NULL);
INSERT INTO "tracks" VALUES('she9chstextrj9','tides.flac','tides','Ada Fen',NULL,NULL,NULL,NULL,1,NULL,'',96000,48000,'','bxzxqx0dny5a4tm',0,X'2F6D75736963',X'74696465732E666C6163',131474,1798696291495142540,1798696291495142540,'q8m9ka0yrxrjssv',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'','2a321tnxdp4fqst',-4327213098947945058,NULL,'B',107584334816889528,'Ada Fen	Fen, Ada	',NULL,NULL,1,1,NULL,NULL,NULL);
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO "waveforms" VALUES('cwq38pzh6dtw1s',X'808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
INSERT INTO "waveforms" VALUES('5ddnn1qjpzekd5',X'80808080808080808080808080808080808080808080808080808080808080808080808080808080');
INSERT INTO "waveforms" VALUES('she9chstextrj9',X'80808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
COMMIT;
PRAGMA application_id = 1416983657;
PRAGMA user_version = 8;
