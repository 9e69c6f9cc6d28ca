-- What the import of an archive brought that the journal cannot hold. It goes when that change is undone.
CREATE TABLE adopted_tombstone (
    scope INTEGER NOT NULL,
    digest INTEGER NOT NULL,
    change INTEGER NOT NULL REFERENCES change ON DELETE CASCADE,
    PRIMARY KEY (scope, digest)
) WITHOUT ROWID;
CREATE INDEX adopted_tombstone_change ON adopted_tombstone (change);

CREATE TABLE adopted_key (
    scope INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES change ON DELETE CASCADE
);

-- Erasing the same text here, or giving the key a new passphrase, makes it the memory's own.
CREATE TRIGGER tombstone_owned BEFORE INSERT ON tombstone BEGIN
    DELETE FROM adopted_tombstone WHERE scope = new.scope AND digest = new.digest;
END;
CREATE TRIGGER key_owned AFTER UPDATE OF wrapped_key ON scope BEGIN
    DELETE FROM adopted_key WHERE scope = new.id;
END;

-- The key stays while anything needs it.
CREATE TRIGGER adoption_undone AFTER UPDATE OF undone ON change WHEN new.undone BEGIN
    DELETE FROM tombstone WHERE scope = new.scope
        AND digest IN (SELECT digest FROM adopted_tombstone WHERE change = new.id);
    DELETE FROM adopted_tombstone WHERE change = new.id;
    UPDATE scope SET wrapped_key = NULL, in_keyring = 0
    WHERE id IN (SELECT scope FROM adopted_key WHERE change = new.id)
        AND NOT EXISTS (SELECT 1 FROM channel WHERE scope = new.scope AND encrypted)
        AND NOT EXISTS (SELECT 1 FROM note WHERE scope = new.scope AND typeof(text) = 'blob')
        AND NOT EXISTS (SELECT 1 FROM message WHERE scope = new.scope AND typeof(text) = 'blob')
        AND NOT EXISTS (SELECT 1 FROM tombstone WHERE scope = new.scope AND typeof(digest) = 'blob');
    DELETE FROM adopted_key WHERE change = new.id;
END;
