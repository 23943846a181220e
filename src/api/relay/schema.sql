CREATE TABLE names (
  name TEXT PRIMARY KEY,
  sign_pub TEXT NOT NULL,
  box_pub TEXT NOT NULL,
  claim_ts INTEGER NOT NULL,
  registered_at REAL NOT NULL
) STRICT;

-- Kept for as long as an earlier claim could be replayed to bring the name back.
CREATE TABLE removals (
  name TEXT NOT NULL,
  sign_pub TEXT NOT NULL,
  ts INTEGER NOT NULL,
  PRIMARY KEY (name, sign_pub)
) STRICT;

-- There is no column for a sender, an IP address or a header.
CREATE TABLE mail (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL REFERENCES names ON DELETE CASCADE,
  received_at REAL NOT NULL,
  envelope TEXT NOT NULL
) STRICT;
CREATE INDEX mail_by_name ON mail (name);
CREATE INDEX mail_by_age ON mail (received_at);

-- A record is pending while it has a challenge, and live after.
CREATE TABLE directory (
  name TEXT PRIMARY KEY REFERENCES names ON DELETE CASCADE,
  sign_pub TEXT NOT NULL,
  box_pub TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  register_ts INTEGER NOT NULL,
  registered_at REAL NOT NULL,
  last_seen REAL NOT NULL,
  challenge_id TEXT,
  challenge TEXT
) STRICT;
CREATE INDEX directory_by_age ON directory (last_seen);
CREATE INDEX pending_by_age ON directory (last_seen) WHERE challenge IS NOT NULL;
