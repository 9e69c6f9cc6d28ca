-- What the hook has put in a conversation that is still going on. It holds no text.
CREATE TABLE briefing (
    scope INTEGER NOT NULL REFERENCES scope,
    conversation INTEGER NOT NULL,  -- its identity
    time INTEGER NOT NULL,
    given TEXT NOT NULL,  -- JSON: the revision of each ref
    lost_up_to INTEGER NOT NULL,  -- the last of its own messages that the agent no longer sees
    asked INTEGER,  -- a hash of the command that waits to be confirmed
    PRIMARY KEY (scope, conversation)
) WITHOUT ROWID;

-- Where reading goes on in a transcript that is still growing.
CREATE TABLE bookmark (
    scope INTEGER NOT NULL REFERENCES scope,
    path INTEGER NOT NULL,  -- a hash
    time INTEGER NOT NULL,
    stamp TEXT NOT NULL,
    offset INTEGER NOT NULL,
    landmark INTEGER NOT NULL,  -- a hash of the bytes there, which tells a file that was rewritten
    PRIMARY KEY (scope, path)
) WITHOUT ROWID;
