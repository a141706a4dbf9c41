-- An API token that can only serve as one program has its name here, or '' until it first connects.
ALTER TABLE tokens ADD COLUMN program TEXT;
