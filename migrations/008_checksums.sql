-- XXH3 of a chunk's place, notes and metrics. Chunks that an earlier release stored have none.
ALTER TABLE chunks ADD COLUMN checksum INTEGER;
