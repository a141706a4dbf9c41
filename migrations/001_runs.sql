-- Times are milliseconds since 1970. Columns whose comment says JSON hold JSON text.

CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    login TEXT UNIQUE, -- case-folded; a student's is NAME@CLASS
    password TEXT, -- hashed with Argon2id
    class INTEGER REFERENCES workspaces ON DELETE CASCADE -- a student's account goes with the class
) STRICT;

-- Everything that people store belongs to a workspace. A class is a workspace whose admins are also admins of each
-- student's own, and whose students are its viewers.
CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    is_class INTEGER NOT NULL DEFAULT 0,
    class INTEGER REFERENCES workspaces ON DELETE CASCADE
) STRICT;

CREATE TABLE members (
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    role TEXT NOT NULL CHECK (role IN ('viewer', 'member', 'admin')),
    PRIMARY KEY (person, workspace)
) STRICT;

-- Person 1 owns the server, and workspace 1 is theirs.
INSERT INTO people (id, name) VALUES (1, 'Owner');
INSERT INTO workspaces (id, name) VALUES (1, 'My workspace');
INSERT INTO members (workspace, person, role) VALUES (1, 1, 'admin');

-- Only a token's hash is kept. The kinds are:
--   link        the one that the server prints as it starts
--   browser     a cookie
--   api         for scripts, which work in `workspace` unless they name another
--   result      lets its holder read `job`, and nothing else
--   invitation  lets its holder join `workspace` as `role`, which may be 'student'
CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    name TEXT,
    workspace INTEGER REFERENCES workspaces ON DELETE CASCADE,
    role TEXT,
    job TEXT REFERENCES jobs ON DELETE CASCADE,
    created INTEGER NOT NULL,
    expires INTEGER
) STRICT;
CREATE INDEX tokens_by_job ON tokens (job);

-- Sources' bytes, in the form that engine/base/bundle.c describes. They stay while a version or a job refers to them.
CREATE TABLE bundles (
    hash TEXT PRIMARY KEY,
    packed BLOB NOT NULL
) STRICT;

-- The library: every saved version of every named source.
CREATE TABLE versions (
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    number INTEGER NOT NULL,
    bundle TEXT NOT NULL REFERENCES bundles,
    person INTEGER REFERENCES people ON DELETE SET NULL,
    created INTEGER NOT NULL,
    PRIMARY KEY (workspace, name, number)
) STRICT;
CREATE INDEX versions_by_bundle ON versions (bundle);

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person INTEGER REFERENCES people ON DELETE SET NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    options TEXT NOT NULL, -- JSON
    engine TEXT NOT NULL, -- the version of the code that made its rows
    state TEXT NOT NULL,
    outcome TEXT NOT NULL DEFAULT '{}', -- JSON: done, total, cached, seconds, notes, error
    result TEXT, -- JSON
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX jobs_by_workspace ON jobs (workspace, created);

CREATE TABLE job_sources (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    version INTEGER, -- in the library, if it came from there
    bundle TEXT NOT NULL REFERENCES bundles,
    PRIMARY KEY (job, position)
) STRICT;
CREATE INDEX job_sources_by_bundle ON job_sources (bundle);

-- The rows of one batch's rule, from row 0 with no gaps. Jobs that ask for the same rule share a series through its key.
-- A series whose rows might come out otherwise another time has no key. It stays while a step refers to it.
CREATE TABLE series (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT UNIQUE,
    row_count INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE chunks (
    series INTEGER NOT NULL REFERENCES series ON DELETE CASCADE,
    first_row INTEGER NOT NULL,
    row_count INTEGER NOT NULL,
    notes TEXT, -- JSON: failures and kept pictures
    metrics BLOB NOT NULL, -- little-endian doubles, a column after another
    PRIMARY KEY (series, first_row)
) STRICT;

-- Each batch that a job has asked for, in order. Those that people can plot also keep what is needed to read them.
CREATE TABLE steps (
    job TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    rule TEXT NOT NULL, -- a hash of the source and the batch
    series INTEGER NOT NULL REFERENCES series,
    shown TEXT, -- JSON: name, description, batch, repeatable
    bundle TEXT REFERENCES bundles,
    PRIMARY KEY (job, position)
) STRICT;
CREATE INDEX steps_by_series ON steps (series);
CREATE INDEX steps_by_bundle ON steps (bundle);

-- Samples that someone chose to keep. They hold their own pictures, and so outlast their runs and their sources.
CREATE TABLE kept_samples (
    id TEXT PRIMARY KEY,
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    person INTEGER REFERENCES people ON DELETE SET NULL,
    source TEXT NOT NULL,
    sample TEXT NOT NULL, -- JSON: seed, name, parameters, metrics, picture
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX kept_samples_by_workspace ON kept_samples (workspace, created);
