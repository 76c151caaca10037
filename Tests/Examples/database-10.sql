-- Format 10. Its one track has been played once, and is a favourite.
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
INSERT INTO "devices" VALUES(1,X'D63DD4C631D9A8D6BD75F6CF4533F6FFF2A776608F6DA90F1B463409960B6ABF','Breezy Piano',0,0,'stereo',1.0,1798712331,1);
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
INSERT INTO "history" VALUES('7ke2pwmean',0,1,'9vv9mf8bdnnqhy','admin',1798712331,NULL);
INSERT INTO "history" VALUES('h8j6ns3eer',0,1,'9vv9mf8bdnnqhy','library',1798712331,NULL);
INSERT INTO "history" VALUES('h8j6ns3eer',1,2,'9vv9mf8bdnnqhy','library',1798712335,NULL);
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
INSERT INTO "queue_entries" VALUES('7ke2pwmean',1,'9vv9mf8bdnnqhy','admin',NULL);
INSERT INTO "queue_entries" VALUES('h8j6ns3eer',1,'9vv9mf8bdnnqhy','library',NULL);
INSERT INTO "queue_entries" VALUES('h8j6ns3eer',2,'9vv9mf8bdnnqhy','library',1);
INSERT INTO "queue_entries" VALUES('h8j6ns3eer',3,'9vv9mf8bdnnqhy','library',2);
INSERT INTO "queue_entries" VALUES('h8j6ns3eer',4,'9vv9mf8bdnnqhy','library',3);
CREATE TABLE requests (
  room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
  voters TEXT NOT NULL, needs_approval INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (room, id)
);
CREATE TABLE roles (
  device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, admission TEXT NOT NULL DEFAULT 'member', is_muted INTEGER NOT NULL DEFAULT 0, link_hash BLOB, PRIMARY KEY (device, room)
) WITHOUT ROWID;
INSERT INTO "roles" VALUES(1,'7ke2pwmean','listener','member',0,X'243CE686CA9DD6742564241E51A51EC38EB58C251A95DC39DC8F28B6CAA8768F');
CREATE TABLE rooms (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
  listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
  levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
  last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER, speed REAL NOT NULL DEFAULT 1, stream_key TEXT NOT NULL DEFAULT '', run INTEGER, taken_at INTEGER, queue_guest_uploads INTEGER NOT NULL DEFAULT 0, live_delay_ns INTEGER NOT NULL DEFAULT 1000000000, input TEXT, tv_chat INTEGER NOT NULL DEFAULT 0, lights INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('7ke2pwmean','Test room',0,'jvme3wd69t3v7h1jfrtmjtk7fq','9zsap8dwck09fsv0bqkb91vbcp','x25kejnpe2myf2y8zq19yc2rxg',1,0,'off',1,1,2003904000,705600000,0,0,0,1.0,0,'djs',0,0,0,'',0,NULL,1.0,'ernht0qcw0m62fjm2vrcbe53ak',8775602186645829157,3030423390,0,1000000000,NULL,0,0);
INSERT INTO "rooms" VALUES('h8j6ns3eer','Listening room',1,'qyeb4kpr3hwgw9kmdht247ftqr','7cjpn1w8jd3cqdgmzjvw4afsxn','3z6r3wdecw9qew4k01gqje0zmm',1,1,'off',4,2,589827316,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL,1.0,'g7hdyft6xw7abc5seth3zwrd9r',8775602186645829157,5035945078,0,1000000000,NULL,0,0);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'A926E0F459FB975D6E8CDA117E4CCCF5AC48AD2D5C810CDD41F9CB3B9E7739A5');
INSERT INTO "settings" VALUES('last_start',1798712331);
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
INSERT INTO "track_stats" VALUES('9vv9mf8bdnnqhy',1798712330,1,1798712334,1,0);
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
INSERT INTO "tracks" VALUES('9vv9mf8bdnnqhy','tides.flac','tides','','Sea',NULL,'rj0b1bxqxqdcdg',NULL,NULL,NULL,'',192000,48000,'','3z6gen5fe0yrmx4',0,X'2F6D75736963',X'74696465732E666C6163',254035,1798712330919237848,1798712330919237848,'yd7dd8vhktd3psa',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'',NULL,'','8vcb09r0pb1q8gx',5682298192081651559,NULL,NULL,0,'',NULL,NULL,0,0,NULL,NULL,NULL);
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO "waveforms" VALUES('9vv9mf8bdnnqhy',X'8080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
COMMIT;
PRAGMA application_id = 1416983657;
PRAGMA user_version = 10;
