-- +goose Up
-- Times are Unix milliseconds. Columns marked JSON hold the chat type of the same name.

CREATE TABLE sessions (
    id              TEXT PRIMARY KEY,
    title           TEXT NOT NULL,
    folder          TEXT NOT NULL,
    provider        TEXT NOT NULL,
    model           TEXT NOT NULL,
    effort          TEXT NOT NULL,
    permission_mode TEXT NOT NULL,
    cli_session_id  TEXT NOT NULL,
    tip             TEXT NOT NULL,
    grants          TEXT NOT NULL, -- JSON
    context         TEXT NOT NULL, -- JSON
    spend_usd       REAL NOT NULL,
    aside_spend_usd REAL NOT NULL,
    status          TEXT NOT NULL,
    archived        INTEGER NOT NULL,
    unread          INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT;

CREATE TABLE conversation_messages (
    seq                INTEGER PRIMARY KEY AUTOINCREMENT,
    id                 TEXT NOT NULL UNIQUE,
    session_id         TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    sidechain_group_id TEXT NULL,
    turn_id            TEXT NOT NULL,
    parent_id          TEXT NOT NULL,
    role               TEXT NOT NULL,
    kind               TEXT NOT NULL,
    state              TEXT NOT NULL,
    from_peer          INTEGER NOT NULL,
    created_at         INTEGER NOT NULL,
    attachments        TEXT NULL, -- JSON
    content            TEXT NOT NULL,
    aside              TEXT NULL, -- JSON
    tool               TEXT NULL  -- JSON
) STRICT;
CREATE INDEX messages_by_session ON conversation_messages (session_id);
CREATE INDEX messages_by_group ON conversation_messages (session_id, sidechain_group_id);
CREATE INDEX messages_running ON conversation_messages (seq) WHERE state = 'running';
CREATE INDEX messages_with_attachments ON conversation_messages (session_id) WHERE attachments IS NOT NULL;

-- The rowid is the message's seq.
CREATE VIRTUAL TABLE message_search USING fts5 (
    words, tokenize = 'unicode61 remove_diacritics 2', prefix = '2 3', columnsize = 0
);
INSERT INTO message_search (message_search, rank) VALUES ('secure-delete', 1);

-- +goose StatementBegin
CREATE TRIGGER message_search_delete AFTER DELETE ON conversation_messages
WHEN old.kind = 'text'
BEGIN
    DELETE FROM message_search WHERE rowid = old.seq;
END;
-- +goose StatementEnd

-- The imported messages that are not in message_search yet.
CREATE TABLE search_backlog (
    seq INTEGER PRIMARY KEY REFERENCES conversation_messages (seq) ON DELETE CASCADE
) STRICT;

CREATE TABLE attachments (
    id         TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    name       TEXT NOT NULL,
    media_type TEXT NOT NULL,
    tokens     INTEGER NOT NULL,
    data       BLOB NOT NULL
) STRICT;
CREATE INDEX attachments_by_session ON attachments (session_id);

CREATE TABLE drafts (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    draft      TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE queued_messages (
    seq         INTEGER PRIMARY KEY,
    id          TEXT NOT NULL UNIQUE,
    session_id  TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    content     TEXT NOT NULL,
    attachments TEXT NULL, -- JSON
    from_peer   INTEGER NOT NULL,
    due_at      INTEGER NOT NULL,
    held        INTEGER NOT NULL
) STRICT;

-- How much of the engine's own transcript a session has accounted for.
CREATE TABLE bookmarks (
    session_id     TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    cli_session_id TEXT NOT NULL,
    path           TEXT NOT NULL,
    size           INTEGER NOT NULL
) STRICT;

-- The conversations that began in Asides, which are never offered for import. An imported session
-- has its conversation from the start; any other gets one by a change.
CREATE TABLE own_conversations (
    cli_session_id TEXT PRIMARY KEY
) STRICT;

-- +goose StatementBegin
CREATE TRIGGER own_conversation AFTER UPDATE OF cli_session_id ON sessions
WHEN new.cli_session_id != old.cli_session_id
BEGIN
    INSERT INTO own_conversations VALUES (new.cli_session_id) ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd

CREATE TABLE trusted_folders (
    folder TEXT PRIMARY KEY
) STRICT;

CREATE TABLE preferences (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT;
