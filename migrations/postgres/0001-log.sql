-- A shared log. {schema} is its schema's name. docs/internals/log-format.md describes each column and the hash chain.
CREATE SCHEMA IF NOT EXISTS {schema};

CREATE TABLE {schema}.state (format integer NOT NULL, revision bigint NOT NULL);
INSERT INTO {schema}.state VALUES (1, 0);

CREATE TABLE {schema}.events (
  seq            bigint PRIMARY KEY,
  id             text NOT NULL,
  type           text NOT NULL,
  version        integer NOT NULL,
  time           text NOT NULL,
  actor          text NOT NULL,
  session        text,
  retry_key      text,
  data           text NOT NULL,
  content_digest text,
  hash           text NOT NULL,
  previous_hash  text
);

-- Erased content keeps only its length.
CREATE TABLE {schema}.contents (seq bigint PRIMARY KEY, salt bytea, bytes bytea, length integer NOT NULL);

CREATE TABLE {schema}.presence (
  subject    text,
  name       text,
  value      text NOT NULL,
  expires_at bigint NOT NULL,
  revision   bigint NOT NULL,
  PRIMARY KEY (subject, name)
);
CREATE INDEX ON {schema}.presence (revision);
CREATE INDEX ON {schema}.presence (expires_at);

CREATE FUNCTION {schema}.refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE 'the log is immutable: % on % is refused', TG_OP, TG_TABLE_NAME;
END $$;

CREATE FUNCTION {schema}.require_next() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF NEW.seq = 1 OR EXISTS (SELECT FROM {schema}.events WHERE seq = NEW.seq - 1 AND hash = NEW.previous_hash) THEN
    RETURN NEW;
  END IF;
  RAISE 'the log is immutable: events can only be appended';
END $$;

CREATE TRIGGER only_append BEFORE INSERT ON {schema}.events FOR EACH ROW EXECUTE FUNCTION {schema}.require_next();
CREATE TRIGGER never_change BEFORE UPDATE OR DELETE OR TRUNCATE ON {schema}.events EXECUTE FUNCTION {schema}.refuse();
CREATE TRIGGER never_delete BEFORE DELETE OR TRUNCATE ON {schema}.contents EXECUTE FUNCTION {schema}.refuse();
CREATE TRIGGER only_erase BEFORE UPDATE ON {schema}.contents FOR EACH ROW
WHEN (NEW.seq != OLD.seq OR NEW.length != OLD.length OR NEW.salt IS NOT NULL OR NEW.bytes IS NOT NULL)
EXECUTE FUNCTION {schema}.refuse();

CREATE FUNCTION {schema}.now() RETURNS bigint LANGUAGE sql
AS $$ SELECT floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint $$;

-- STABLE, so that all of a page is from one snapshot.
CREATE FUNCTION {schema}.pull(after_seq bigint, after_revision bigint, most_events integer, most_bytes integer)
RETURNS json LANGUAGE plpgsql STABLE AS $$
DECLARE
  head bigint := coalesce((SELECT max(seq) FROM {schema}.events), 0);
  kept {schema}.state := (SELECT state FROM {schema}.state);
  records json := '[]';
  facts json := '[]';
BEGIN
  IF head > after_seq THEN
    SELECT json_agg(record ORDER BY seq) INTO records FROM (
      SELECT (event).*, encode(salt, 'hex') AS salt, convert_from(bytes, 'UTF8') AS content,
             CASE WHEN bytes IS NULL THEN length END AS erased_bytes
      FROM (
        SELECT event, salt, bytes, length,
               sum(octet_length(data) + coalesce(length, 0))
                 OVER (ORDER BY event.seq ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS bytes_before
        FROM {schema}.events AS event
        LEFT JOIN LATERAL (SELECT * FROM {schema}.contents WHERE seq = event.seq LIMIT 1) AS content ON true
        WHERE event.seq > after_seq AND event.seq <= after_seq + most_events
      ) AS sized WHERE coalesce(bytes_before, 0) < most_bytes
    ) AS record;
  END IF;
  IF kept.revision > after_revision THEN
    SELECT coalesce(json_agg(presence), '[]') INTO facts FROM {schema}.presence WHERE revision > after_revision;
  END IF;
  RETURN json_build_object(
    'format', kept.format, 'now', {schema}.now(), 'head', head, 'records', records, 'facts', facts,
    'hash', (SELECT hash FROM {schema}.events WHERE seq = after_seq));
END $$;

-- Lock 1 is the turn, which only keeps writers in line. Lock 2 guards the head, and is never held between statements.
CREATE FUNCTION {schema}.append(records json, has_turn boolean) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
  record record;
  head record;
  is_first boolean := true;
BEGIN
  IF NOT has_turn AND NOT pg_try_advisory_xact_lock_shared(hashtext('{schema}'), 1) THEN
    RETURN false;
  END IF;
  IF current_setting('synchronous_commit') = 'off' THEN
    SET LOCAL synchronous_commit = on;
  END IF;
  PERFORM pg_advisory_xact_lock(hashtext('{schema}'), 2);
  SELECT seq, hash INTO head FROM {schema}.events ORDER BY seq DESC LIMIT 1;

  FOR record IN SELECT * FROM json_to_recordset(records) AS (
    seq bigint, id text, type text, version integer, time text, actor text, session text, retry_key text, data text,
    content_digest text, hash text, previous_hash text, salt text, content text, erased_bytes integer)
  LOOP
    IF is_first AND head.hash IS DISTINCT FROM record.previous_hash THEN
      -- A repeat writes something too, so that its answer waits for the synchronous standby as the first did.
      UPDATE {schema}.state SET format = format
      WHERE EXISTS (SELECT FROM {schema}.events WHERE seq = (records -> -1 ->> 'seq')::bigint AND hash = records -> -1 ->> 'hash');
      RETURN FOUND;
    END IF;
    is_first := false;
    INSERT INTO {schema}.events VALUES (
      record.seq, record.id, record.type, record.version, record.time, record.actor, record.session, record.retry_key,
      record.data, record.content_digest, record.hash, record.previous_hash);
    IF record.content_digest IS NOT NULL THEN
      INSERT INTO {schema}.contents VALUES (
        record.seq, decode(record.salt, 'hex'), convert_to(record.content, 'UTF8'),
        coalesce(record.erased_bytes, octet_length(record.content)));
    END IF;
    IF record.type = 'content.redacted' THEN
      UPDATE {schema}.contents SET salt = NULL, bytes = NULL
      WHERE seq = ANY (ARRAY(SELECT json_array_elements_text(record.data::json -> 'seqs')::bigint));
    END IF;
  END LOOP;
  PERFORM pg_notify('{schema}', record.seq::text);
  RETURN true;
END $$;

-- The lock on the state's row makes revisions commit in their order.
CREATE FUNCTION {schema}.note(facts json) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
  now bigint := {schema}.now();
  next_revision bigint;
BEGIN
  SET LOCAL synchronous_commit = off;
  UPDATE {schema}.state SET revision = greatest(revision + 1, now) RETURNING revision INTO next_revision;
  DELETE FROM {schema}.presence WHERE expires_at < now;
  INSERT INTO {schema}.presence
  SELECT subject, name, value, now + lifetime_ms, next_revision
  FROM json_to_recordset(facts) AS (subject text, name text, value text, lifetime_ms bigint)
  ON CONFLICT (subject, name) DO UPDATE
  SET value = excluded.value, expires_at = excluded.expires_at, revision = excluded.revision;
END $$;
