-- What a language model has picked from a thread, as numbers. `prompt` is a hash of the model's name and of all that it
-- was sent, and `transcript` of the sentences that the numbers refer to. `data` is NULL if the reply could not be used.
CREATE TABLE selections (
    thread     INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    prompt     TEXT NOT NULL,
    transcript TEXT NOT NULL,
    data       TEXT,
    -- Whether the thread's cases are made from it. Otherwise it only saves asking again.
    is_used    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (thread, prompt)
) STRICT, WITHOUT ROWID;

-- The threads that are off the queue, for as long as their `digest` and the `reader`, a hash of the settings, stay the same.
CREATE TABLE refined_threads (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    digest BLOB NOT NULL,
    reader TEXT NOT NULL
) STRICT;
