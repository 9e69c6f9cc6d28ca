-- What search keeps in memory about a run of a table's rows, packed so that it loads at once. See db/blocks.py.
-- Any change to one of the rows deletes their block, so a block never outlives what it was made from.
CREATE TABLE block (
    source TEXT NOT NULL,
    number INTEGER NOT NULL,
    scope INTEGER NOT NULL,
    head BLOB NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (source, number, scope)
);
-- An archive's messages get ids that were reserved for them, below those of messages that arrive meanwhile.
CREATE TRIGGER message_block_insert AFTER INSERT ON message BEGIN
    DELETE FROM block WHERE source = 'message' AND number = (new.id - 1) / 8192;
END;
CREATE TRIGGER message_block_update AFTER UPDATE ON message BEGIN
    DELETE FROM block WHERE source = 'message' AND number = (old.id - 1) / 8192;
END;
CREATE TRIGGER message_block_delete AFTER DELETE ON message BEGIN
    DELETE FROM block WHERE source = 'message' AND number = (old.id - 1) / 8192;
END;
CREATE TRIGGER message_vector_block AFTER DELETE ON message_vector BEGIN
    DELETE FROM block WHERE source = 'message_vector' AND number = (old.id - 1) / 8192;
END;
CREATE TRIGGER note_vector_block AFTER DELETE ON note_vector BEGIN
    DELETE FROM block WHERE source = 'note_vector' AND number = (old.id - 1) / 8192;
END;

-- It changes with anything that decides which notes a search covers. Random, so that a rollback cannot repeat one.
INSERT INTO fact VALUES ('note_epoch', 0);
CREATE TRIGGER note_epoch_insert AFTER INSERT ON note BEGIN
    UPDATE fact SET value = random() WHERE name = 'note_epoch';
END;
CREATE TRIGGER note_epoch_update AFTER UPDATE OF channel, state, text, key, topic, updated ON note BEGIN
    UPDATE fact SET value = random() WHERE name = 'note_epoch';
END;
CREATE TRIGGER note_epoch_delete AFTER DELETE ON note BEGIN
    UPDATE fact SET value = random() WHERE name = 'note_epoch';
END;
CREATE TRIGGER note_epoch_rename AFTER UPDATE OF name ON channel BEGIN
    UPDATE fact SET value = random() WHERE name = 'note_epoch';
END;
