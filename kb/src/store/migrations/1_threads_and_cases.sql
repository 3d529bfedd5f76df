CREATE TABLE settings (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- Ties a search index to the database that it was derived from.
INSERT INTO settings VALUES ('base_id', lower(hex(randomblob(16))));

CREATE TABLE sources (
    row      INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL UNIQUE,
    audience TEXT NOT NULL CHECK (audience IN ('public', 'staff'))
) STRICT;

CREATE TABLE threads (
    row          INTEGER PRIMARY KEY AUTOINCREMENT,
    source       INTEGER NOT NULL REFERENCES sources,
    id           TEXT NOT NULL,
    digest       BLOB NOT NULL,
    posts        INTEGER NOT NULL,
    distilled_by TEXT NOT NULL,
    data         TEXT NOT NULL,
    UNIQUE (source, id)
) STRICT;
CREATE INDEX threads_by_distiller ON threads (distilled_by);

-- A thread with internal posts is distilled twice, into 'staff' and 'public' cases. Any other gives 'whole' ones.
-- Rows are never changed or reused, so a hit in a stale index finds either what was indexed or nothing.
CREATE TABLE cases (
    row     INTEGER PRIMARY KEY AUTOINCREMENT,
    id      TEXT NOT NULL,
    source  INTEGER NOT NULL,
    thread  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    view    TEXT NOT NULL CHECK (view IN ('whole', 'staff', 'public')),
    outcome TEXT NOT NULL,
    created INTEGER,
    -- The fingerprint of its leading error, if that is a telling one.
    error   TEXT,
    data    TEXT NOT NULL
) STRICT;
CREATE INDEX cases_by_error ON cases (error, created) WHERE error IS NOT NULL;
CREATE INDEX cases_by_id ON cases (id);
CREATE INDEX cases_by_time ON cases (created);
CREATE INDEX cases_by_thread ON cases (thread);

-- Kept up by triggers, so that counting costs the same in a base of any size.
-- `what` is 'threads', 'posts' or an outcome. Cases are counted as staff see them.
CREATE TABLE totals (
    source INTEGER NOT NULL,
    what   TEXT NOT NULL,
    total  INTEGER NOT NULL,
    PRIMARY KEY (source, what)
) STRICT, WITHOUT ROWID;
CREATE TRIGGER thread_added AFTER INSERT ON threads BEGIN
    INSERT INTO totals VALUES (new.source, 'threads', 1), (new.source, 'posts', new.posts)
    ON CONFLICT DO UPDATE SET total = total + excluded.total;
END;
CREATE TRIGGER thread_changed AFTER UPDATE OF posts ON threads BEGIN
    UPDATE totals SET total = total + new.posts - old.posts WHERE source = new.source AND what = 'posts';
END;
CREATE TRIGGER thread_deleted AFTER DELETE ON threads BEGIN
    UPDATE totals SET total = total - iif(what = 'posts', old.posts, 1)
    WHERE source = old.source AND what IN ('threads', 'posts');
END;
CREATE TRIGGER case_added AFTER INSERT ON cases WHEN new.view != 'public' BEGIN
    INSERT INTO totals VALUES (new.source, new.outcome, 1) ON CONFLICT DO UPDATE SET total = total + 1;
END;
CREATE TRIGGER case_deleted AFTER DELETE ON cases WHEN old.view != 'public' BEGIN
    UPDATE totals SET total = total - 1 WHERE source = old.source AND what = old.outcome;
END;

CREATE TABLE case_aliases (
    old TEXT PRIMARY KEY,
    new TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX case_aliases_by_new ON case_aliases (new);

-- Hashes by which a later message finds the thread that it belongs to.
CREATE TABLE links (
    link   INTEGER NOT NULL,
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    PRIMARY KEY (link, thread)
) STRICT, WITHOUT ROWID;
CREATE INDEX links_by_thread ON links (thread);

CREATE TABLE tombstones (
    digest BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The latest change of each thread, also of a deleted one. The search index records the last one that it holds.
CREATE TABLE changes (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    thread INTEGER NOT NULL UNIQUE
) STRICT;
