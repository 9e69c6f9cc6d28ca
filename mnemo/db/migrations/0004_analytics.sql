-- Messages, and active notes, by the quarter of an hour in which they were written. Every time zone's hours are made of
-- whole quarters. Slot 0 starts on Monday, 1 January 1900, UTC.
CREATE TABLE activity (
    scope INTEGER NOT NULL,
    slot INTEGER NOT NULL,
    notes INTEGER NOT NULL,
    messages INTEGER NOT NULL,
    PRIMARY KEY (scope, slot)
) WITHOUT ROWID;

INSERT INTO activity
SELECT scope, (time + 2208988800000) / 900000, sum(is_note), sum(NOT is_note) FROM (
    SELECT scope, created AS time, 1 AS is_note FROM note WHERE state = 'active'
    UNION ALL SELECT scope, time, 0 FROM message WHERE time IS NOT NULL
) GROUP BY 1, 2;

CREATE TRIGGER activity_message_insert AFTER INSERT ON message WHEN new.time IS NOT NULL BEGIN
    INSERT INTO activity VALUES (new.scope, (new.time + 2208988800000) / 900000, 0, 1)
    ON CONFLICT (scope, slot) DO UPDATE SET messages = messages + 1;
END;
CREATE TRIGGER activity_message_delete AFTER DELETE ON message BEGIN
    UPDATE activity SET messages = messages - 1 WHERE scope = old.scope AND slot = (old.time + 2208988800000) / 900000;
END;

CREATE TRIGGER activity_note_insert AFTER INSERT ON note WHEN new.state = 'active' BEGIN
    INSERT INTO activity VALUES (new.scope, (new.created + 2208988800000) / 900000, 1, 0)
    ON CONFLICT (scope, slot) DO UPDATE SET notes = notes + 1;
END;
CREATE TRIGGER activity_note_update AFTER UPDATE OF state, created ON note BEGIN
    UPDATE activity SET notes = notes - 1
    WHERE old.state = 'active' AND scope = old.scope AND slot = (old.created + 2208988800000) / 900000;
    INSERT INTO activity SELECT new.scope, (new.created + 2208988800000) / 900000, 1, 0 WHERE new.state = 'active'
    ON CONFLICT (scope, slot) DO UPDATE SET notes = notes + 1;
END;
CREATE TRIGGER activity_note_delete AFTER DELETE ON note WHEN old.state = 'active' BEGIN
    UPDATE activity SET notes = notes - 1 WHERE scope = old.scope AND slot = (old.created + 2208988800000) / 900000;
END;

-- An erase leaves no sign of when something was said.
CREATE TRIGGER activity_emptied AFTER UPDATE ON activity WHEN new.notes = 0 AND new.messages = 0 BEGIN
    DELETE FROM activity WHERE scope = new.scope AND slot = new.slot;
END;
