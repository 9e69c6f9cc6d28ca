-- A few bits of the latest prompt: enough to tell its message from an earlier one, and too few to guess it by.
ALTER TABLE briefing ADD COLUMN prompt INTEGER;

-- The hook knows which prompt a tool call answers, and the MCP server, which saves the note, does not.
CREATE TABLE expected_note (
    scope INTEGER NOT NULL REFERENCES scope,
    fingerprint INTEGER NOT NULL,
    time INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES message ON DELETE CASCADE,
    PRIMARY KEY (scope, fingerprint)
) WITHOUT ROWID;
