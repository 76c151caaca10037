-- A database as format 1 wrote it. Never edit it: every later version must open it.
-- Ada's device token is c0rmmnkj3mz1vb1g418j3xwfjh.
PRAGMA application_id = 1416983657;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO settings VALUES('admin_token_hash',X'90674ef992fd68eb1d35ae8c2a7887dd42675fbc23cf62fd7c7b06eb270ef74b');
CREATE TABLE rooms (
  id TEXT PRIMARY KEY, name TEXT NOT NULL, is_first INTEGER NOT NULL,
  listen_key TEXT NOT NULL, dj_key TEXT NOT NULL, host_key TEXT NOT NULL,
  levelling INTEGER NOT NULL, guest_uploads INTEGER NOT NULL, repeat TEXT NOT NULL,
  last_entry INTEGER NOT NULL, entry INTEGER, position INTEGER NOT NULL,
  timescale INTEGER NOT NULL, is_playing INTEGER NOT NULL, is_queue_end INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO rooms VALUES('9rddjhsfzf','Listening room',1,'egtwxvavkycas3bmxy68wjdtq7','84azxexfcgfckz9pm827s31fhf','kq13tt9p9wf9518x57nhvv9fzg',1,0,'all',2,1,42336000,705600000,0,0);
INSERT INTO rooms VALUES('j3wc113bsx','Test room',0,'7xrm0ybfhgz81wje6p9e8jx3hf','7x3y7mba8x4cfhjg5vne98k5qe','4xkrtrthg39vzp00rjcd7dhv8t',0,0,'off',2,1,1058400000,705600000,0,0);
CREATE TABLE queue_entries (
  room TEXT NOT NULL, place INTEGER NOT NULL, entry INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (room, place)
) WITHOUT ROWID;
INSERT INTO queue_entries VALUES('9rddjhsfzf',0,1,'7qffd96ngfc62g');
INSERT INTO queue_entries VALUES('9rddjhsfzf',1,2,'jg5fre2x891a8k');
INSERT INTO queue_entries VALUES('j3wc113bsx',0,1,'7qffd96ngfc62g');
INSERT INTO queue_entries VALUES('j3wc113bsx',1,2,'jg5fre2x891a8k');
CREATE TABLE devices (
  id INTEGER PRIMARY KEY, token_hash BLOB NOT NULL, name TEXT NOT NULL,
  is_speaker INTEGER NOT NULL, delay_ns INTEGER NOT NULL, channel TEXT NOT NULL,
  volume REAL NOT NULL, last_seen INTEGER NOT NULL
);
INSERT INTO devices VALUES(1,X'4fa26ab28dd5b10531f20953bacfdcfeb0242744b5ed8cbf45100a01d8aa7ebd','Ada',0,230000000,'stereo',1.0,1798195383);
CREATE TABLE roles (
  device INTEGER NOT NULL, room TEXT NOT NULL, role TEXT NOT NULL, PRIMARY KEY (device, room)
) WITHOUT ROWID;
INSERT INTO roles VALUES(1,'j3wc113bsx','dj');
CREATE TABLE speakers (
  identity_hash BLOB PRIMARY KEY, device INTEGER NOT NULL, is_decided INTEGER NOT NULL,
  room TEXT
) WITHOUT ROWID;
CREATE TABLE folders (given BLOB PRIMARY KEY, resolved BLOB NOT NULL) WITHOUT ROWID;
INSERT INTO folders VALUES(X'2f6d75736963',X'2f6d75736963');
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
INSERT INTO tracks VALUES('7qffd96ngfc62g','Zoë/1.mp3','One','Zoë','Live',NULL,'06g5fwjqshty5x',NULL,NULL,NULL,'',96000,48000,'','69nyn5dznyzy7hv',0,X'2f6d75736963',X'5a6fc3ab2f312e6d7033',32924,1798195383657667091,1798195383657667091,'1325gfdxt26cfng',NULL,NULL,NULL,NULL,0.47505953907966613769,-6.4500000000000019539,1024,X'1c01000000000000');
INSERT INTO tracks VALUES('jg5fre2x891a8k','Zoë/2 it’s.flac','Two','',NULL,NULL,NULL,NULL,NULL,NULL,'',48000,48000,'','zaynyyvdyz68g7s',0,X'2f6d75736963',X'5a6fc3ab2f32206974e28099732e666c6163',70665,1798195383809667086,1798195383809667086,'wb926nvqdvr3254',NULL,NULL,NULL,NULL,0.5,-6.050000000000003375,0,X'');
CREATE TABLE waveforms (track TEXT PRIMARY KEY, peaks BLOB NOT NULL);
INSERT INTO waveforms VALUES('7qffd96ngfc62g',X'7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a7a');
INSERT INTO waveforms VALUES('jg5fre2x891a8k',X'8080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080808080');
CREATE TABLE skips (
  location BLOB PRIMARY KEY, name TEXT NOT NULL, reason TEXT, touched INTEGER NOT NULL
);
INSERT INTO skips VALUES(X'2f6d757369632f6261642e6d7033','bad.mp3','it is not audio in a known format',1798195383817667085);
CREATE TABLE playlists (id TEXT PRIMARY KEY, name TEXT NOT NULL, owner TEXT);
INSERT INTO playlists VALUES('cwtcd82z0cnc','Kept','j3wc113bsx');
CREATE TABLE playlist_entries (
  playlist TEXT NOT NULL, place INTEGER NOT NULL, track TEXT NOT NULL,
  PRIMARY KEY (playlist, place)
) WITHOUT ROWID;
INSERT INTO playlist_entries VALUES('cwtcd82z0cnc',0,'7qffd96ngfc62g');
INSERT INTO playlist_entries VALUES('cwtcd82z0cnc',1,'jg5fre2x891a8k');
COMMIT;
