-- A database as format 4 wrote it. Never edit it: every later version must open it.
-- The room is f6zyt2mk93.
PRAGMA application_id = 1416983657;
PRAGMA user_version = 4;
BEGIN TRANSACTION;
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
INSERT INTO "episode_files" VALUES('ep-k6mb1jpnecwy','jegjth3jpgxxqcy1',480621,480621,NULL,NULL,1,1798216715,'','',1440000,48000,4.77504670619964599609e-01,-6.45000000000000195399e+00,1024,X'ED00000000000000ED00060000000000');
CREATE TABLE episode_marks (
  room TEXT NOT NULL, episode TEXT NOT NULL, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_played INTEGER NOT NULL, serial INTEGER NOT NULL,
  PRIMARY KEY (room, episode)
) WITHOUT ROWID;
INSERT INTO "episode_marks" VALUES('f6zyt2mk93','ep-k6mb1jpnecwy',8467200000,705600000,0,1);
INSERT INTO "episode_marks" VALUES('f6zyt2mk93','ep-mqwzan1jnyxq',0,1,1,2);
CREATE TABLE episode_orders (podcast TEXT PRIMARY KEY, episodes TEXT NOT NULL);
INSERT INTO "episode_orders" VALUES('bkjnfw3j8nxr','ep-mqwzan1jnyxq
ep-k6mb1jpnecwy');
CREATE TABLE episodes (
  id TEXT PRIMARY KEY, podcast TEXT NOT NULL, key TEXT NOT NULL, title TEXT NOT NULL,
  published INTEGER, duration INTEGER NOT NULL, timescale INTEGER NOT NULL, audio TEXT,
  picture TEXT, chapters_address TEXT, chapters TEXT NOT NULL, description_hash TEXT NOT NULL,
  description TEXT NOT NULL
);
INSERT INTO "episodes" VALUES('ep-k6mb1jpnecwy','bkjnfw3j8nxr','3018cd19bf898cd6','Old',1609487880,42336000000,705600000,'http://127.0.0.1:34041/a.mp3',NULL,NULL,'5000  Rain','a2391p70jhzk18w','<p>Owls</p>');
INSERT INTO "episodes" VALUES('ep-mqwzan1jnyxq','bkjnfw3j8nxr','3741f519c32ac391','New',1609574280,0,0,'http://127.0.0.1:34041/a.mp3',NULL,NULL,'','3g42rwwmtvm8sfs','');
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F7372762F6D75736963',X'2F7372762F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('eqaawrg7qh',0,1,'gt80xpmvvhfm7g','library',1798216714);
INSERT INTO "history" VALUES('f6zyt2mk93',0,1,'ep-k6mb1jpnecwy','admin',1798216714);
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
INSERT INTO "podcasts" VALUES('bkjnfw3j8nxr','http://127.0.0.1:34041/feed','Field Notes','t6vhqbry5ch8mmtw4e3srrpfzx','',NULL,'"1"',NULL,1798216714,0,NULL);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('eqaawrg7qh',0,1,'gt80xpmvvhfm7g','library');
INSERT INTO "queue_entries" VALUES('eqaawrg7qh',1,2,'gt80xpmvvhfm7g','library');
INSERT INTO "queue_entries" VALUES('eqaawrg7qh',2,3,'gt80xpmvvhfm7g','library');
INSERT INTO "queue_entries" VALUES('eqaawrg7qh',3,4,'gt80xpmvvhfm7g','library');
INSERT INTO "queue_entries" VALUES('f6zyt2mk93',0,1,'ep-k6mb1jpnecwy','admin');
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
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('eqaawrg7qh','Listening room',1,'rk9rxj6d11vwr2xdmydxv4xhg4','6kecgr2de8x7tqkm2jg1t49qfr','5xgsa5wg20reqcvctnf317fsv4',1,1,'off',4,1,568285644,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0);
INSERT INTO "rooms" VALUES('f6zyt2mk93','Test room',0,'rpej9wx13fsaqmxmdhqeybx71c','e2h2ea582pcc9hwq25z4sm8cen','ekh88dfkjemp33435j0q9zynd0',1,0,'off',1,1,8467200000,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.5);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'2B3AC6E3D932F3656EA9B2DDB7F8DEFBCB9D0FD7B0B27161B05A19AED9911B4B');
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
INSERT INTO "tracks" VALUES('gt80xpmvvhfm7g','One.mp3','One','',NULL,NULL,NULL,NULL,NULL,NULL,'',96000,48000,'500 Dusk','rxc09a8zdt5pce8',0,X'2F7372762F6D75736963',X'4F6E652E6D7033',35748,1798216714417267070,1798216714417267070,'am21vxxxwx682zc',NULL,NULL,NULL,NULL,4.75059539079666137695e-01,-6.45000000000000195399e+00,1024,X'240C000000000000','Recorded live','0');
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
COMMIT;
