-- The log. docs/internals/log-format.md describes each column and the hash chain.
CREATE TABLE events (
  seq            INTEGER PRIMARY KEY,
  id             TEXT NOT NULL,
  type           TEXT NOT NULL,
  version        INTEGER NOT NULL,
  time           TEXT NOT NULL,
  actor          TEXT NOT NULL,
  session        TEXT,
  retry_key      TEXT,
  data           TEXT NOT NULL,
  content_digest TEXT,
  hash           TEXT NOT NULL
) STRICT;

CREATE UNIQUE INDEX events_by_retry_key ON events (actor, retry_key) WHERE retry_key IS NOT NULL;

-- INSERT OR REPLACE deletes without firing delete triggers, so both ways to collide are refused here.
CREATE TRIGGER events_only_append BEFORE INSERT ON events
WHEN NEW.seq != coalesce((SELECT max(seq) FROM events), 0) + 1
  OR EXISTS (SELECT 1 FROM events WHERE actor = NEW.actor AND retry_key = NEW.retry_key)
BEGIN SELECT RAISE(ABORT, 'the log is immutable: events can only be appended'); END;

CREATE TRIGGER events_never_update BEFORE UPDATE ON events
BEGIN SELECT RAISE(ABORT, 'the log is immutable: events cannot be changed'); END;

CREATE TRIGGER events_never_delete BEFORE DELETE ON events
BEGIN SELECT RAISE(ABORT, 'the log is immutable: events cannot be deleted'); END;

-- An event's prose, kept apart so that it can be erased while the chain still verifies.
CREATE TABLE contents (
  seq   INTEGER PRIMARY KEY,
  salt  BLOB NOT NULL,
  bytes BLOB NOT NULL
) STRICT;

CREATE TRIGGER contents_only_append BEFORE INSERT ON contents
WHEN EXISTS (SELECT 1 FROM contents WHERE seq = NEW.seq)
BEGIN SELECT RAISE(ABORT, 'the log is immutable: content cannot be replaced'); END;

-- Zeros of the same length overwrite the text in place; a deleted row can leave copies in its page.
CREATE TRIGGER contents_only_erase BEFORE UPDATE ON contents
WHEN NEW.seq != OLD.seq
  OR NEW.salt != zeroblob(length(OLD.salt))
  OR NEW.bytes != zeroblob(length(OLD.bytes))
BEGIN SELECT RAISE(ABORT, 'the log is immutable: content can only be erased'); END;

CREATE TRIGGER contents_never_delete BEFORE DELETE ON contents
BEGIN SELECT RAISE(ABORT, 'the log is immutable: content cannot be deleted'); END;

-- Which version of each projection the live tables hold, and who is rebuilding them.
CREATE TABLE projection_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE replay_lease (generation INTEGER NOT NULL, expires_at INTEGER NOT NULL) STRICT;
INSERT INTO replay_lease VALUES (0, 0);

-- Erased content of which the store's files may still hold traces.
CREATE TABLE unscrubbed (seq INTEGER PRIMARY KEY) STRICT;

-- The rest is neither log nor projection, and may be lost.
CREATE TABLE presence (
  subject    TEXT NOT NULL,
  name       TEXT NOT NULL,
  value      TEXT NOT NULL,
  expires_at INTEGER NOT NULL,
  revision   INTEGER NOT NULL,
  PRIMARY KEY (subject, name)
) STRICT, WITHOUT ROWID;

CREATE INDEX presence_by_revision ON presence (revision);
CREATE INDEX presence_by_expiry ON presence (expires_at);

CREATE TABLE recent_sends (
  id          TEXT NOT NULL,
  seq         INTEGER NOT NULL,
  events      INTEGER NOT NULL,
  fingerprint TEXT NOT NULL,
  time        INTEGER NOT NULL
) STRICT;

CREATE INDEX recent_sends_by_fingerprint ON recent_sends (fingerprint);
