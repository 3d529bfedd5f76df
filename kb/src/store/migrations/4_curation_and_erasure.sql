-- By the thread's own id, so that a correction outlasts the thread's being deleted and stored again.
CREATE TABLE corrections (
    source  INTEGER NOT NULL REFERENCES sources,
    thread  TEXT NOT NULL,
    problem TEXT NOT NULL,
    kind    TEXT NOT NULL,
    data    TEXT NOT NULL,
    UNIQUE (source, thread, problem, kind)
) STRICT;

CREATE TABLE notices (
    row     INTEGER PRIMARY KEY AUTOINCREMENT,
    expires INTEGER NOT NULL,
    data    TEXT NOT NULL
) STRICT;

-- Hashes of erased authors' names, and of the ids of their posts.
CREATE TABLE author_tombstones (
    digest BLOB PRIMARY KEY
) STRICT, WITHOUT ROWID;
