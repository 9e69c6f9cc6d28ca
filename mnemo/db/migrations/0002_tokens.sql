-- Who may reach `mnemo serve`. A revoked token's row is deleted, and its id is never used again.
CREATE TABLE token (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    scope INTEGER NOT NULL REFERENCES scope,
    hash TEXT NOT NULL UNIQUE,  -- SHA-256; the secret itself is never stored
    guest TEXT,
    app TEXT,
    created INTEGER NOT NULL
);
