-- +goose Up
ALTER TABLE queued_messages ADD COLUMN editing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE queued_messages ADD COLUMN as_command INTEGER NOT NULL DEFAULT 0;

-- From here on seq alone orders a queue. The numbers are negative so that none meets an old one.
UPDATE queued_messages SET seq = -ranked.from_end
FROM (SELECT id, row_number() OVER (ORDER BY due_at DESC, seq DESC) AS from_end FROM queued_messages) AS ranked
WHERE ranked.id = queued_messages.id;

-- What a session shows and its agent has yet to be told, such as a restored history.
CREATE TABLE untold (
    session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    content    TEXT NOT NULL
) STRICT;
