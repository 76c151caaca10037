-- A database as format 2 wrote it. Never edit it: every later version must open it.
-- In room w4zhmz6gea, Ada's device token is w4x768ztdbvpgk7qm6h0g8eck5, and Bo's is 0a70jc4axgx3gb9a5vher9jgtq.
PRAGMA application_id = 1416983657;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE devices (
  id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
  is_speaker INTEGER NOT NULL, delay_ns INTEGER NOT NULL, channel TEXT NOT NULL,
  volume REAL NOT NULL, last_seen INTEGER NOT NULL
, allows_remote INTEGER NOT NULL DEFAULT 1);
INSERT INTO "devices" VALUES(1,X'48913CA1E009A74ED383873063E1C15F318E8C947D46FBF59F1EA9EDAA53D5C5','Ada',0,0,'stereo',1.0,1798213139,0);
INSERT INTO "devices" VALUES(2,X'72D5C6CDE59AF1E52191F8CFA693B793982E745B4BAFCD6CEB0A107D44B3A6CD','Bo',0,0,'stereo',1.0,1798213139,1);
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "folders" VALUES(X'2F7372762F6D75736963',X'2F7372762F6D75736963');
CREATE TABLE history (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  author TEXT, date INTEGER NOT NULL, PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "history" VALUES('gr10astmvt',0,1,'nmkemdyfm6qw52','library',1798213139);
INSERT INTO "history" VALUES('w4zhmz6gea',0,1,'nmkemdyfm6qw52','1',1798213139);
CREATE TABLE playlist_entries (
  playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (playlist, place)
) WITHOUT ROWID;
CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL, author TEXT,
  PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO "queue_entries" VALUES('gr10astmvt',0,1,'nmkemdyfm6qw52','library');
INSERT INTO "queue_entries" VALUES('gr10astmvt',1,2,'gmvmbx5kqj2q09','library');
INSERT INTO "queue_entries" VALUES('w4zhmz6gea',0,1,'nmkemdyfm6qw52','1');
INSERT INTO "queue_entries" VALUES('w4zhmz6gea',1,2,'gmvmbx5kqj2q09','1');
CREATE TABLE requests (
  room TEXT NOT NULL, id INTEGER NOT NULL, track TEXT NOT NULL, author TEXT NOT NULL,
  voters TEXT NOT NULL, PRIMARY KEY (room, id)
);
INSERT INTO "requests" VALUES('w4zhmz6gea',1,'gmvmbx5kqj2q09','1','1');
CREATE TABLE roles (
  device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, admission TEXT NOT NULL DEFAULT 'member', is_muted INTEGER NOT NULL DEFAULT 0, link_hash BLOB, PRIMARY KEY (device, room)
) WITHOUT ROWID;
INSERT INTO "roles" VALUES(1,'w4zhmz6gea','dj','member',1,X'3F0824ED4269C9886B41DEE92D0B4E091B3DA89AAB24998AE26ABD7C909DF0E7');
INSERT INTO "roles" VALUES(2,'w4zhmz6gea','listener','banned',0,X'24CF4F6846B29DC003B9101CA3AB22A146A034F439D9D9395C2B193909226AA8');
CREATE TABLE rooms (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
  listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
  levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
  last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
, crossfade_ns INTEGER NOT NULL DEFAULT 0, volume REAL NOT NULL DEFAULT 1, autoplay INTEGER NOT NULL DEFAULT 0, mode TEXT NOT NULL DEFAULT 'djs', requests INTEGER NOT NULL DEFAULT 0, skip_votes INTEGER NOT NULL DEFAULT 0, is_locked INTEGER NOT NULL DEFAULT 0, line TEXT NOT NULL DEFAULT '', last_request INTEGER NOT NULL DEFAULT 0, expires INTEGER) WITHOUT ROWID;
INSERT INTO "rooms" VALUES('gr10astmvt','Listening room',1,'gg5sc6j8khm04a2s41gen2gpg4','cbacd7y1g67cjpbp87tgj8mgp2','zfxcrdd22x81s3701scfknr5bb',1,1,'off',2,1,389517144,705600000,1,0,0,1.0,1,'djs',1,0,0,'',0,NULL);
INSERT INTO "rooms" VALUES('w4zhmz6gea','Test room',0,'w03mvra7955rpxnxbftrrsq4am','yz06zd3dqv8mm4bh8e01etjck4','922kteajcc3416w1fdc5mfhd9t',1,0,'off',2,1,0,705600000,0,0,3000000000,0.5,0,'line',1,0,1,'1',1,NULL);
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO "settings" VALUES('admin_token_hash',X'58FFB80E0CF97FD40055AA1A5BF066A33A491A55C95B3363CBD62473BB109BFA');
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
);
INSERT INTO "tracks" VALUES('nmkemdyfm6qw52','One.flac','One','',NULL,NULL,NULL,NULL,NULL,NULL,'',960000,48000,'','4hd7kjyfbc3sjbp',0,X'2F7372762F6D75736963',X'4F6E652E666C6163',1256798,1798213138797197334,1798213138797197334,'6kqvm6p1qzm2zf8',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'');
INSERT INTO "tracks" VALUES('gmvmbx5kqj2q09','Two.flac','Two','',NULL,NULL,NULL,NULL,NULL,NULL,'',960000,48000,'','49ytm08wnn98qew',0,X'2F7372762F6D75736963',X'54776F2E666C6163',1256798,1798213139101197340,1798213139101197340,'khjhtxb3dd327hf',NULL,NULL,NULL,NULL,0.5,-6.05000000000000337507e+00,0,X'');
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
COMMIT;
