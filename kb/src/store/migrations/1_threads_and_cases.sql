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
    thread  INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    view    TEXT NOT NULL CHECK (view IN ('whole', 'staff', 'public')),
    outcome TEXT NOT NULL,
    data    TEXT NOT NULL
) STRICT;
CREATE INDEX cases_by_id ON cases (id);
CREATE INDEX cases_by_thread ON cases (thread, view, outcome);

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
