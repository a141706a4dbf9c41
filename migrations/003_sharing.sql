-- A view that several people look at together. Who is there is kept only in memory.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person INTEGER REFERENCES people ON DELETE SET NULL,
    view TEXT NOT NULL, -- JSON: the page and its query, and which browser last moved them
    updated INTEGER NOT NULL
) STRICT;

-- The workers' time that each person has had, by day since 1970 (UTC).
CREATE TABLE compute (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    day INTEGER NOT NULL,
    milliseconds INTEGER NOT NULL,
    PRIMARY KEY (person, day)
) STRICT;
