-- The page and the address that a run was started from, so that it opens as it was left.
ALTER TABLE jobs ADD COLUMN view TEXT; -- JSON: {page, query}

-- The variables that a search offered as parameters, and that someone turned down.
CREATE TABLE declined_variables (
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL, -- of the source
    variables TEXT NOT NULL, -- JSON: their names
    PRIMARY KEY (workspace, name)
) STRICT;
