-- Times are milliseconds since the epoch. AUTOINCREMENT keeps an id from ever naming a second thing.
-- In an encrypted channel, the fields that db/sealing.py lists are blobs. Triggers keep those out of every index.

CREATE TABLE agent (
    name TEXT PRIMARY KEY,
    enabled INTEGER NOT NULL DEFAULT 1,
    public INTEGER NOT NULL DEFAULT 0,
    sharing INTEGER NOT NULL DEFAULT 1,
    auto_accept INTEGER NOT NULL DEFAULT 0,
    off_since INTEGER
) WITHOUT ROWID;

CREATE TABLE scope (
    id INTEGER PRIMARY KEY,
    agent TEXT NOT NULL REFERENCES agent,
    user TEXT NOT NULL,  -- empty for the agent's shared memory
    rules TEXT NOT NULL DEFAULT '{}',  -- from the last channels.yaml that could be read
    rules_stamp TEXT NOT NULL DEFAULT '',
    rules_problem TEXT,
    active_channel INTEGER REFERENCES channel ON DELETE SET NULL,
    wrapped_key TEXT,
    in_keyring INTEGER NOT NULL DEFAULT 0,
    unsettled INTEGER NOT NULL DEFAULT 0,  -- some rows wait for the key, to be encrypted or decrypted
    chain_head TEXT NOT NULL DEFAULT '',
    UNIQUE (agent, user)
);

-- A pause holds for its user with every agent, unless it is only the time for which this agent was switched off.
CREATE TABLE pause (
    scope INTEGER NOT NULL REFERENCES scope,
    since INTEGER NOT NULL,
    until INTEGER,
    agent_only INTEGER NOT NULL DEFAULT 0
);

-- Single values about the whole store. An epoch counts the changes that make a process reload what it keeps in memory.
CREATE TABLE fact (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
INSERT INTO fact VALUES
    ('message_epoch', 0), ('sealed_epoch', 0), ('restore_epoch', 0), ('embedding_model', NULL), ('purges_due', 0);

CREATE TABLE job (
    scope INTEGER NOT NULL REFERENCES scope,
    name TEXT NOT NULL,
    finished INTEGER,
    failed INTEGER,
    failure TEXT,
    progress TEXT,
    input_tokens INTEGER NOT NULL DEFAULT 0,  -- of a language model, in all
    output_tokens INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (scope, name)
) WITHOUT ROWID;

CREATE TABLE channel (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    name TEXT NOT NULL,
    description TEXT NOT NULL DEFAULT '',
    keywords TEXT NOT NULL DEFAULT '[]',
    retention_days INTEGER,
    privacy TEXT NOT NULL DEFAULT 'normal',
    purpose TEXT,
    archived INTEGER NOT NULL DEFAULT 0,
    merged_into INTEGER REFERENCES channel,
    priority INTEGER NOT NULL DEFAULT 0,
    auto_archive INTEGER NOT NULL DEFAULT 1,
    auto_accept INTEGER NOT NULL DEFAULT 0,
    backup INTEGER NOT NULL DEFAULT 1,
    encrypted INTEGER NOT NULL DEFAULT 0,
    style TEXT NOT NULL DEFAULT '',
    learn_style INTEGER NOT NULL DEFAULT 1,
    capture TEXT NOT NULL DEFAULT '[]',
    share_with TEXT NOT NULL DEFAULT '[]',
    style_preferences TEXT NOT NULL DEFAULT '{}',
    learning TEXT NOT NULL DEFAULT '{}',
    global_learning TEXT NOT NULL DEFAULT '{}',
    UNIQUE (scope, name)
);

CREATE TABLE conversation (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    channel INTEGER NOT NULL REFERENCES channel,
    origin TEXT NOT NULL,
    name TEXT NOT NULL,
    identity INTEGER NOT NULL,
    title TEXT,
    private INTEGER NOT NULL DEFAULT 0,
    guest TEXT,
    UNIQUE (scope, identity)
);
CREATE INDEX conversation_private ON conversation (scope) WHERE private;
CREATE INDEX conversation_channel ON conversation (channel);

CREATE TABLE message (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    conversation INTEGER NOT NULL REFERENCES conversation,
    position INTEGER NOT NULL,
    identity INTEGER NOT NULL,
    name TEXT,
    role TEXT NOT NULL,
    speaker TEXT,
    time INTEGER,
    length INTEGER NOT NULL,
    traits INTEGER NOT NULL,  -- core/traits.py
    text TEXT NOT NULL,
    terms TEXT,
    UNIQUE (scope, identity),
    UNIQUE (conversation, position)
);
-- All that the ranker keeps in memory, so that loading it reads no text.
CREATE INDEX message_outline ON message (scope, id, conversation, time, length, traits, speaker);
CREATE INDEX message_time ON message (scope, time);

CREATE TABLE conversation_count (
    conversation INTEGER PRIMARY KEY REFERENCES conversation ON DELETE CASCADE,
    messages INTEGER NOT NULL,
    characters INTEGER NOT NULL,
    first INTEGER,  -- the times that its messages have spanned
    last INTEGER
);
CREATE TRIGGER conversation_count_insert AFTER INSERT ON message BEGIN
    INSERT INTO conversation_count VALUES (new.conversation, 1, new.length, new.time, new.time)
    ON CONFLICT (conversation) DO UPDATE SET messages = messages + 1, characters = characters + new.length,
        first = coalesce(min(first, new.time), first, new.time), last = coalesce(max(last, new.time), last, new.time);
END;
CREATE TRIGGER conversation_count_update AFTER UPDATE OF length ON message BEGIN
    UPDATE conversation_count SET characters = characters + new.length - old.length WHERE conversation = new.conversation;
END;
CREATE TRIGGER conversation_count_delete AFTER DELETE ON message BEGIN
    UPDATE conversation_count SET messages = messages - 1, characters = characters - old.length
    WHERE conversation = old.conversation;
    UPDATE fact SET value = value + 1 WHERE name = 'message_epoch';
END;

-- The distiller's work list.
CREATE TABLE undistilled (message INTEGER PRIMARY KEY REFERENCES message ON DELETE CASCADE);
CREATE TRIGGER message_due AFTER INSERT ON message WHEN new.role = 'user' AND typeof(new.text) = 'text' BEGIN
    INSERT INTO undistilled VALUES (new.id);
END;

CREATE TABLE note (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    channel INTEGER NOT NULL REFERENCES channel,
    state TEXT NOT NULL DEFAULT 'active',
    state_reason TEXT,
    key TEXT,
    topic TEXT NOT NULL,
    tier TEXT NOT NULL,
    pinned INTEGER NOT NULL,
    importance REAL NOT NULL,
    author TEXT NOT NULL,
    routed TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 1,
    fingerprint INTEGER NOT NULL,
    import_identity INTEGER,
    created INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    touched INTEGER NOT NULL,  -- retention runs from here, or from `recalled` if that is later
    recalled INTEGER NOT NULL DEFAULT 0,
    uses INTEGER NOT NULL DEFAULT 0,
    retention_days INTEGER,  -- from a condition, instead of its channel's; 0 is forever
    vouched INTEGER NOT NULL,
    successor INTEGER,
    salt TEXT,  -- of a permanent note's hash, so that an erased text cannot be guessed from the chain
    text TEXT NOT NULL,
    terms TEXT
);
-- One index for each order. The channel comes last, so that one index serves all channels and any single one.
CREATE INDEX note_newest ON note (scope, state, pinned DESC, updated DESC, id DESC, channel);
CREATE INDEX note_oldest ON note (scope, state, updated, id, channel);
CREATE INDEX note_text ON note (scope, state, lower(substr(text, 1, 32)), id, channel);
CREATE INDEX note_key_order ON note (scope, state, key IS NULL, key, id, channel);
CREATE INDEX note_topic ON note (scope, state, topic, pinned DESC, updated DESC, id DESC, channel);
CREATE INDEX note_key ON note (scope, key, state) WHERE key IS NOT NULL;
CREATE INDEX note_fingerprint ON note (scope, fingerprint);
CREATE INDEX note_import ON note (scope, import_identity) WHERE import_identity IS NOT NULL;
CREATE INDEX note_unvouched ON note (scope, state) WHERE NOT vouched;

-- Each link hashes the one before it, and either a permanent note's text or, with no content, its removal.
CREATE TABLE link (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    note INTEGER NOT NULL,
    content TEXT NOT NULL,
    hash TEXT NOT NULL
);

-- How each note stood when consolidation last looked at it.
CREATE TABLE tidied (
    note INTEGER PRIMARY KEY REFERENCES note ON DELETE CASCADE,
    revision INTEGER NOT NULL,
    channel INTEGER NOT NULL
);

-- Counts kept by triggers, so that the sidebar costs the same at any size.
CREATE TABLE note_count (
    scope INTEGER NOT NULL,
    channel INTEGER NOT NULL REFERENCES channel ON DELETE CASCADE,
    state TEXT NOT NULL,
    topic TEXT NOT NULL,
    notes INTEGER NOT NULL,
    PRIMARY KEY (channel, state, topic)
) WITHOUT ROWID;
CREATE TRIGGER note_count_insert AFTER INSERT ON note BEGIN
    INSERT INTO note_count VALUES (new.scope, new.channel, new.state, new.topic, 1)
    ON CONFLICT (channel, state, topic) DO UPDATE SET notes = notes + 1;
END;
CREATE TRIGGER note_count_update AFTER UPDATE OF channel, state, topic ON note BEGIN
    UPDATE note_count SET notes = notes - 1 WHERE channel = old.channel AND state = old.state AND topic = old.topic;
    INSERT INTO note_count VALUES (new.scope, new.channel, new.state, new.topic, 1)
    ON CONFLICT (channel, state, topic) DO UPDATE SET notes = notes + 1;
END;
CREATE TRIGGER note_count_delete AFTER DELETE ON note BEGIN
    UPDATE note_count SET notes = notes - 1 WHERE channel = old.channel AND state = old.state AND topic = old.topic;
END;

-- `message` is no foreign key: a note outlives its source, and then says that the source is gone.
CREATE TABLE note_source (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note INTEGER NOT NULL REFERENCES note ON DELETE CASCADE,
    message INTEGER NOT NULL,
    UNIQUE (note, message)
);
CREATE INDEX note_source_message ON note_source (message);

CREATE TABLE revision (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    note INTEGER NOT NULL REFERENCES note ON DELETE CASCADE,
    number INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    replaced INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX revision_note ON revision (note);
CREATE INDEX revision_fingerprint ON revision (fingerprint);

CREATE TABLE proposal (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    decision TEXT NOT NULL DEFAULT 'waiting',
    note INTEGER REFERENCES note ON DELETE SET NULL,  -- what accepting it made
    kind TEXT NOT NULL,
    author TEXT NOT NULL,
    replaces INTEGER REFERENCES note ON DELETE CASCADE,
    about INTEGER REFERENCES note ON DELETE CASCADE,
    reason TEXT,
    details TEXT NOT NULL,
    key TEXT,
    topic TEXT NOT NULL,
    importance REAL NOT NULL,
    confidence REAL NOT NULL,
    fingerprint INTEGER NOT NULL,
    said INTEGER NOT NULL,
    skipped INTEGER NOT NULL DEFAULT 0,  -- how far back in the queue it was sent
    text TEXT NOT NULL,
    UNIQUE (scope, fingerprint)
);
CREATE INDEX proposal_queue ON proposal (scope, decision, skipped, importance * confidence DESC, id);
CREATE INDEX proposal_key ON proposal (scope, key) WHERE key IS NOT NULL;
CREATE INDEX proposal_note ON proposal (note) WHERE note IS NOT NULL;
CREATE INDEX proposal_replaces ON proposal (replaces) WHERE replaces IS NOT NULL;
CREATE INDEX proposal_about ON proposal (about) WHERE about IS NOT NULL;

CREATE TABLE proposal_source (
    proposal INTEGER NOT NULL REFERENCES proposal ON DELETE CASCADE,
    message INTEGER NOT NULL REFERENCES message ON DELETE CASCADE,
    PRIMARY KEY (proposal, message)
) WITHOUT ROWID;
CREATE INDEX proposal_source_message ON proposal_source (message);

-- Hashes of what was erased, made private or settled, so that it is not imported, distilled or consolidated again.
CREATE TABLE tombstone (
    scope INTEGER NOT NULL REFERENCES scope,
    digest INTEGER NOT NULL,
    PRIMARY KEY (scope, digest)
) WITHOUT ROWID;

-- Files that need not be read again until they change.
CREATE TABLE seen_file (
    scope INTEGER NOT NULL REFERENCES scope,
    work TEXT NOT NULL,
    path INTEGER NOT NULL,  -- a hash
    stamp TEXT NOT NULL,
    PRIMARY KEY (scope, work, path)
) WITHOUT ROWID;

-- What an edit of a Markdown file replaced, for undo.
CREATE TABLE document_edit (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    path TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL
);

CREATE TABLE change (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    summary TEXT NOT NULL,
    time INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    automatic INTEGER NOT NULL DEFAULT 0,
    final INTEGER NOT NULL DEFAULT 0,
    work TEXT NOT NULL DEFAULT '',
    linked INTEGER  -- its other half, in shared memory
);
CREATE INDEX change_scope ON change (scope);

-- The inverse of a change: each value that it replaced. An empty `field` means that it made the row.
CREATE TABLE inverse (
    change INTEGER NOT NULL REFERENCES change ON DELETE CASCADE,
    table_name TEXT NOT NULL,
    field TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    value,
    PRIMARY KEY (change, table_name, field, row_id)
) WITHOUT ROWID;
CREATE INDEX inverse_row ON inverse (row_id, table_name);

CREATE VIEW note_in_clear AS SELECT id, text, terms, key FROM note WHERE typeof(text) = 'text';
CREATE VIRTUAL TABLE note_words USING fts5 (
    text, terms, key, content = note_in_clear, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TRIGGER note_words_insert AFTER INSERT ON note BEGIN
    INSERT INTO note_words (rowid, text, terms, key) SELECT new.id, new.text, new.terms, new.key WHERE typeof(new.text) = 'text';
END;
CREATE TRIGGER note_words_update AFTER UPDATE OF text, terms, key ON note BEGIN
    INSERT INTO note_words (note_words, rowid, text, terms, key)
    SELECT 'delete', old.id, old.text, old.terms, old.key WHERE typeof(old.text) = 'text';
    INSERT INTO note_words (rowid, text, terms, key) SELECT new.id, new.text, new.terms, new.key WHERE typeof(new.text) = 'text';
END;
CREATE TRIGGER note_words_delete AFTER DELETE ON note BEGIN
    INSERT INTO note_words (note_words, rowid, text, terms, key)
    SELECT 'delete', old.id, old.text, old.terms, old.key WHERE typeof(old.text) = 'text';
END;

CREATE VIEW message_in_clear AS SELECT id, text, terms FROM message WHERE typeof(text) = 'text';
CREATE VIRTUAL TABLE message_words USING fts5 (
    text, terms, content = message_in_clear, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TRIGGER message_words_insert AFTER INSERT ON message BEGIN
    INSERT INTO message_words (rowid, text, terms) SELECT new.id, new.text, new.terms WHERE typeof(new.text) = 'text';
END;
CREATE TRIGGER message_words_update AFTER UPDATE OF text, terms ON message BEGIN
    INSERT INTO message_words (message_words, rowid, text, terms)
    SELECT 'delete', old.id, old.text, old.terms WHERE typeof(old.text) = 'text';
    INSERT INTO message_words (rowid, text, terms) SELECT new.id, new.text, new.terms WHERE typeof(new.text) = 'text';
END;
CREATE TRIGGER message_words_delete AFTER DELETE ON message BEGIN
    INSERT INTO message_words (message_words, rowid, text, terms)
    SELECT 'delete', old.id, old.text, old.terms WHERE typeof(old.text) = 'text';
END;

CREATE VIRTUAL TABLE proposal_words USING fts5 (
    text, content = proposal, content_rowid = id,
    tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* Co M*'"
);
CREATE TRIGGER proposal_words_insert AFTER INSERT ON proposal BEGIN
    INSERT INTO proposal_words (rowid, text) VALUES (new.id, new.text);
END;
CREATE TRIGGER proposal_words_delete AFTER DELETE ON proposal BEGIN
    INSERT INTO proposal_words (proposal_words, rowid, text) VALUES ('delete', old.id, old.text);
END;

-- Encrypted text is indexed in memory, once it is unlocked.
CREATE INDEX note_sealed_rows ON note (scope, id) WHERE typeof(text) = 'blob';
CREATE INDEX message_sealed_rows ON message (scope, id) WHERE typeof(text) = 'blob';
CREATE TRIGGER note_sealed_delete AFTER DELETE ON note WHEN typeof(old.text) = 'blob' BEGIN
    UPDATE fact SET value = value + 1 WHERE name = 'sealed_epoch';
END;
CREATE TRIGGER message_sealed_delete AFTER DELETE ON message WHEN typeof(old.text) = 'blob' BEGIN
    UPDATE fact SET value = value + 1 WHERE name = 'sealed_epoch';
END;
CREATE TRIGGER note_sealed AFTER UPDATE OF text, key ON note WHEN 'blob' IN (typeof(old.text), typeof(new.text)) BEGIN
    UPDATE fact SET value = value + 1 WHERE name = 'sealed_epoch';
END;
CREATE TRIGGER message_sealed AFTER UPDATE OF text ON message WHEN 'blob' IN (typeof(old.text), typeof(new.text)) BEGIN
    UPDATE fact SET value = value + 1 WHERE name IN ('sealed_epoch', 'message_epoch');
END;

-- A vector for each piece of a text, all from the model that `fact` names, and the texts that still lack theirs.
CREATE TABLE note_vector (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL,
    owner INTEGER NOT NULL REFERENCES note ON DELETE CASCADE,
    vector BLOB NOT NULL
);
CREATE INDEX note_vector_owner ON note_vector (owner);
CREATE TABLE note_unembedded (owner INTEGER PRIMARY KEY REFERENCES note ON DELETE CASCADE);
CREATE TRIGGER note_vector_insert AFTER INSERT ON note WHEN typeof(new.text) = 'text' BEGIN
    INSERT INTO note_unembedded VALUES (new.id);
END;
CREATE TRIGGER note_vector_update AFTER UPDATE OF text ON note BEGIN
    DELETE FROM note_vector WHERE owner = new.id;
    DELETE FROM note_unembedded WHERE owner = new.id;
    INSERT INTO note_unembedded SELECT new.id WHERE typeof(new.text) = 'text';
END;

CREATE TABLE message_vector (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL,
    owner INTEGER NOT NULL REFERENCES message ON DELETE CASCADE,
    vector BLOB NOT NULL
);
CREATE INDEX message_vector_owner ON message_vector (owner);
CREATE TABLE message_unembedded (owner INTEGER PRIMARY KEY REFERENCES message ON DELETE CASCADE);
CREATE TRIGGER message_vector_insert AFTER INSERT ON message WHEN typeof(new.text) = 'text' BEGIN
    INSERT INTO message_unembedded VALUES (new.id);
END;
CREATE TRIGGER message_vector_update AFTER UPDATE OF text ON message BEGIN
    DELETE FROM message_vector WHERE owner = new.id;
    DELETE FROM message_unembedded WHERE owner = new.id;
    INSERT INTO message_unembedded SELECT new.id WHERE typeof(new.text) = 'text';
END;

-- Fixed statistics. They tell the planner that a scope or a state narrows nothing, so plans do not change with size.
ANALYZE sqlite_master;
INSERT INTO sqlite_stat1 VALUES
    ('note', 'note_newest', '100000 100000 50000 50000 1 1 1'),
    ('note', 'note_oldest', '100000 100000 50000 1 1 1'),
    ('note', 'note_text', '100000 100000 50000 1 1 1'),
    ('note', 'note_key_order', '100000 100000 50000 25000 1 1 1'),
    ('note', 'note_topic', '100000 100000 50000 5000 5000 1 1 1'),
    ('note', 'note_key', '50000 50000 1 1'),
    ('note', 'note_fingerprint', '100000 100000 1'),
    ('note', 'note_import', '50000 50000 1'),
    ('note', 'note_unvouched', '500 500 500'),
    ('note', 'note_sealed_rows', '1000 1000 1'),
    ('message', 'message_sealed_rows', '1000 1000 1'),
    ('message', 'sqlite_autoindex_message_1', '1000000 1000000 1'),
    ('message', 'sqlite_autoindex_message_2', '1000000 100 1'),
    ('message', 'message_outline', '1000000 1000000 1 1 1 1 1 1'),
    ('message', 'message_time', '1000000 1000000 1'),
    ('conversation', 'sqlite_autoindex_conversation_1', '10000 10000 1'),
    ('proposal', 'sqlite_autoindex_proposal_1', '10000 10000 1'),
    ('proposal', 'proposal_queue', '10000 10000 3000 3000 100 1'),
    ('proposal', 'proposal_key', '1000 1000 2'),
    ('tombstone', 'tombstone', '10000 10000 1'),
    ('inverse', 'inverse', '1000000 10000 5000 2000 1'),
    ('inverse', 'inverse_row', '1000000 4 2');
ANALYZE sqlite_master;
