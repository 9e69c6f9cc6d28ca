-- What is known to be on an Algorand chain. It is outside the journal, since no undo changes a chain.
-- It holds no text of a note, and no hash of one: `revision` and `updated` say which wording was published.
CREATE TABLE publication (
    scope INTEGER NOT NULL REFERENCES scope,
    key_digest INTEGER NOT NULL,
    permanent INTEGER NOT NULL,
    ledger TEXT NOT NULL,  -- a hash of the network and the account
    note INTEGER REFERENCES note ON DELETE SET NULL,
    revision INTEGER,  -- NULL if the chain has other words than the note
    updated INTEGER,
    asset INTEGER,
    transaction_id TEXT,  -- NULL from sending until it is confirmed
    time INTEGER NOT NULL,
    destroyed INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (scope, key_digest, permanent)
) WITHOUT ROWID;
CREATE INDEX publication_note ON publication (note, scope);
