-- Where each source's sync and notes stand, as JSON.
CREATE TABLE source_state (
    source INTEGER NOT NULL REFERENCES sources,
    key    TEXT NOT NULL,
    value  TEXT NOT NULL,
    PRIMARY KEY (source, key)
) STRICT, WITHOUT ROWID;

-- What a sync has stored of a service, so that the next fetches only what differs.
CREATE TABLE synced_items (
    source  INTEGER NOT NULL REFERENCES sources,
    id      TEXT NOT NULL,
    version TEXT NOT NULL,
    thread  TEXT,
    PRIMARY KEY (source, id)
) STRICT, WITHOUT ROWID;

-- Tickets that a webhook or a poll said to look at.
CREATE TABLE inbox (
    source     INTEGER NOT NULL REFERENCES sources,
    ticket     TEXT NOT NULL,
    deliveries INTEGER NOT NULL DEFAULT 1,
    attempts   INTEGER NOT NULL DEFAULT 0,
    not_before INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (source, ticket)
) STRICT, WITHOUT ROWID;
