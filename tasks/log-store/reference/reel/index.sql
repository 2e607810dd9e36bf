PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA temp_store = MEMORY;
BEGIN;
CREATE TABLE IF NOT EXISTS logs (
    id INTEGER PRIMARY KEY, name TEXT UNIQUE,
    start DEFAULT 0, next DEFAULT 0, count DEFAULT 0, stored DEFAULT 0,
    latest_at DEFAULT 0,
    horizon DEFAULT 0 -- `next` at the latest compaction
);
CREATE TABLE IF NOT EXISTS segments (
    id INTEGER PRIMARY KEY AUTOINCREMENT, length DEFAULT 0, live DEFAULT 0, sealed DEFAULT 0
);
CREATE TABLE IF NOT EXISTS records (log, offset, key, at, deletion, size, segment, position);
CREATE UNIQUE INDEX IF NOT EXISTS by_offset ON records (log, offset);
CREATE INDEX IF NOT EXISTS by_key ON records (log, key, offset) WHERE key IS NOT NULL;
CREATE INDEX IF NOT EXISTS by_segment ON records (segment);
-- Where each log ended at each time. Compaction leaves this alone.
CREATE TABLE IF NOT EXISTS moments (log, at, next, PRIMARY KEY (log, at)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS marks (log, name, offset, PRIMARY KEY (log, name));
CREATE TABLE IF NOT EXISTS pins (log, name, upto, PRIMARY KEY (log, name));

CREATE TRIGGER IF NOT EXISTS record_added AFTER INSERT ON records BEGIN
    UPDATE logs SET count = count + 1, stored = stored + new.size WHERE id = new.log;
    UPDATE segments SET live = live + new.size WHERE id = new.segment;
END;
CREATE TRIGGER IF NOT EXISTS record_moved AFTER UPDATE OF segment ON records BEGIN
    UPDATE segments SET live = live + new.size WHERE id = new.segment;
END;
CREATE TRIGGER IF NOT EXISTS record_removed AFTER DELETE ON records BEGIN
    UPDATE logs SET count = count - 1, stored = stored - old.size WHERE id = old.log;
    UPDATE segments SET live = live - old.size WHERE id = old.segment;
END;
COMMIT;
