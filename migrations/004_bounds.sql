-- The unannotated variables that someone accepted as parameters, with their names and bounds. They hold for the source
-- with exactly this hash, and are offered again for later versions of its name.
CREATE TABLE bounds (
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    hash TEXT NOT NULL, -- of the source as it was written, with nothing exposed
    name TEXT NOT NULL,
    exposed TEXT NOT NULL, -- in the form that engine/base/exposure.h describes
    accepted INTEGER NOT NULL,
    PRIMARY KEY (workspace, hash, name)
) STRICT;
