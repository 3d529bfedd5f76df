-- What a bot was asked or overheard, and what it did about it.
CREATE TABLE questions (
    row      INTEGER PRIMARY KEY AUTOINCREMENT,
    surface  TEXT NOT NULL,
    key      TEXT NOT NULL,
    thread   TEXT NOT NULL,
    asked    INTEGER NOT NULL,
    version  INTEGER NOT NULL,
    origin   TEXT NOT NULL,
    -- NULL while it is being worked on.
    decision TEXT,
    spoke    INTEGER NOT NULL DEFAULT 0,
    reply    TEXT,
    -- Without secrets. Kept for a while, so that a button can ask it again.
    text     TEXT,
    UNIQUE (surface, key)
) STRICT;
CREATE INDEX questions_by_thread ON questions (surface, thread) WHERE spoke;
CREATE INDEX questions_by_time ON questions (asked);
CREATE INDEX questions_unfinished ON questions (surface) WHERE decision IS NULL;
CREATE INDEX questions_with_text ON questions (asked) WHERE text IS NOT NULL;

CREATE TABLE votes (
    case_id  TEXT NOT NULL,
    voter    BLOB NOT NULL,
    helped   INTEGER NOT NULL,
    time     INTEGER NOT NULL,
    question INTEGER REFERENCES questions ON DELETE SET NULL,
    PRIMARY KEY (case_id, voter)
) STRICT, WITHOUT ROWID;
