-- The cases that checks of a source have found. They hold for every version of its name.
CREATE TABLE known_cases (
    workspace INTEGER NOT NULL REFERENCES workspaces ON DELETE CASCADE,
    name TEXT NOT NULL,
    cases TEXT NOT NULL, -- JSON, as engine/model/known_cases.h describes
    PRIMARY KEY (workspace, name)
) STRICT;
