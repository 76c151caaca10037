-- Format 11, with a group and an alarm. The household key is 02qfqhx689z32de54gvsbcqnn0.
BEGIN TRANSACTION;
CREATE TABLE alarms (
  id TEXT PRIMARY KEY, room TEXT NOT NULL, minute INTEGER NOT NULL, days TEXT NOT NULL,
  time_zone TEXT, music_kind TEXT NOT NULL, music_id TEXT NOT NULL, music_name TEXT NOT NULL,
  shuffles INTEGER NOT NULL, volume REAL NOT NULL, duration INTEGER,
  is_enabled INTEGER NOT NULL, last_due INTEGER
);
INSERT INTO "alarms" VALUES('0t9xwm','kd7ywkcqgp',405,'sat','Asia/Tokyo','album','4m74faffkf8188','Sea',0,0.5,NULL,0,NULL);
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
, alias TEXT, season INTEGER, number INTEGER, transcript_address TEXT);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F6D75736963',X'2F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, title TEXT, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('3vmwvfmxf5',0,1,'t6210z4jjmfje2','library',1798719308,NULL);
CREATE TABLE household_links (
  id TEXT PRIMARY KEY, key TEXT NOT NULL, name TEXT NOT NULL, rooms TEXT NOT NULL
);
INSERT INTO "household_links" VALUES('5ychjh','02qfqhx689z32de54gvsbcqnn0','Sam','fzymszcgx8 kd7ywkcqgp');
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
INSERT INTO "queue_entries" VALUES('3vmwvfmxf5',1,'t6210z4jjmfje2','library',NULL);
INSERT INTO "queue_entries" VALUES('fzymszcgx8',1,'t6210z4jjmfje2','admin',NULL);
INSERT INTO "queue_entries" VALUES('kd7ywkcqgp',1,'t6210z4jjmfje2','admin',NULL);
CREATE TABLE requests (
  room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
  voters TEXT NOT NULL, needs_approval INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (room, id)
);
CREATE TABLE roles (
  device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, admission TEXT NOT NULL DEFAULT 'member', is_muted INTEGER NOT NULL DEFAULT 0, link_hash BLOB, household_hash BLOB, PRIMARY KEY (device, room)
) WITHOUT ROWID;
CREATE TABLE rooms (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
  listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
  levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
  last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1, stream_key TEXT NOT NULL DEFAULT '', run INTEGER, taken_at INTEGER, queue_guest_uploads INTEGER NOT NULL DEFAULT 0, live_delay_ns INTEGER NOT NULL DEFAULT 1000000000, input TEXT, tv_chat INTEGER NOT NULL DEFAULT 0, lights INTEGER NOT NULL DEFAULT 0, max_volume REAL NOT NULL DEFAULT 1, leader TEXT, sleep INTEGER) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('3vmwvfmxf5','Listening room',1,'25qtnb4a0kxs2hq8xs6pdbt2t5','dr9fmy2mb14vf6nh33f3069z53','mzt3f1hf1nh25a32j3tx4np2qc',1,1,'off',1,1,42336000,705600000,0,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0,'1ttqnvtajxfek2qwm4gjah9g24',4956891192332759583,183969662,0,1000000000,NULL,0,0,1.0,NULL,NULL);
INSERT INTO "rooms" VALUES('fzymszcgx8','Kitchen',0,'ynbc4adkw89m938fgaavbjtw98','xqh7jxhajs6jg2df0cm6ktpv3r','7w6vpqdmghz00rv78xjvmfxd6e',1,0,'off',1,1,0,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.0,'h8jans96w32j00besx5ghceb07',4956891192332759583,180666747,0,1000000000,NULL,0,0,1.0,NULL,NULL);
INSERT INTO "rooms" VALUES('kd7ywkcqgp','Bath',0,'068vqd9g44sqygvaw8nmc1gsx7','m6fgwaveh4w8x5zpdg4b0qsqq7','1yzr2n59964fcrg4g3w5p0t9s6',1,0,'off',1,1,0,705600000,0,0,0,0.5,0,'djs',0,0,0,'',0,NULL,1.0,'znte1fxf20yphdx1nfaww4mgqj',4956891192332759583,182747474,0,1000000000,NULL,0,0,0.5,'fzymszcgx8',0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'FAAED3255D05B04E3D6236825234DEE5CD5C5C0369BC205E845DEDCE2EDAF80D');
INSERT INTO "settings" VALUES('last_start',1798719308);
CREATE TABLE skips (
  location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
);
CREATE TABLE speakers (
  identity_hash BLOB PRIMARY KEY, device INTEGER NOT NULL, is_decided INTEGER NOT NULL,
  room TEXT
) WITHOUT ROWID;
CREATE TABLE stations (id TEXT PRIMARY KEY, address TEXT NOT NULL, title TEXT NOT NULL);
CREATE TABLE track_stats (
  track TEXT PRIMARY KEY, added INTEGER NOT NULL, plays INTEGER NOT NULL,
  last_played INTEGER NOT NULL, is_favourite INTEGER NOT NULL,
  is_on_favourite_album INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO "track_stats" VALUES('t6210z4jjmfje2',1798719308,0,0,0,0);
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
INSERT INTO "tracks" VALUES('t6210z4jjmfje2','tides.flac','tides','','Sea',NULL,'4m74faffkf8188',NULL,NULL,NULL,'',48000,48000,'','ard6m7jfe15p9bq',0,X'2F6D75736963',X'74696465732E666C6163',70665,1798719308407279309,1798719308407279309,'p9fn83fqa72zvdf',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'','7e6km2as7cz85ey',3682576801818052465,NULL,NULL,0,'',NULL,NULL,0,0,NULL,NULL,NULL);
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO "waveforms" VALUES('t6210z4jjmfje2',X'8080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
CREATE TABLE sendspin_pairings (public_key BLOB PRIMARY KEY, psk BLOB NOT NULL);
CREATE TABLE sendspin_dialled (name TEXT PRIMARY KEY);
COMMIT;
PRAGMA application_id = 1416983657;
PRAGMA user_version = 11;
