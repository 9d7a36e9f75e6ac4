-- +goose Up
-- folder is the session's project. The working folder is where its agent is now.
ALTER TABLE sessions ADD COLUMN working_folder TEXT NOT NULL DEFAULT '';
UPDATE sessions SET working_folder = context ->> 'workingFolder', context = json_remove(context, '$.workingFolder')
WHERE context ->> 'workingFolder' IS NOT NULL;

-- The columns are those of chat.Turn. The id is the turn_id of the turn's messages.
CREATE TABLE turns (
    seq            INTEGER PRIMARY KEY,
    session_id     TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    id             TEXT NOT NULL,
    cli_session_id TEXT NOT NULL,
    anchor         TEXT NOT NULL,
    checkpoint     TEXT NOT NULL DEFAULT '',
    superseded     INTEGER NOT NULL DEFAULT 0,
    UNIQUE (session_id, id)
) STRICT;

-- A message that was sent from Asides to Claude Code has the id of its entry, a version 4 UUID. No
-- other anchor was stored. Nor was a turn's conversation, so the session's present one stands for it.
INSERT OR IGNORE INTO turns (session_id, id, cli_session_id, anchor)
SELECT session_id, turn_id, cli_session_id, iif(
    message.id = turn_id AND length(turn_id) = 36 AND substr(turn_id, 15, 1) = '4' AND state != 'undelivered'
        AND provider IN ('claude', 'deepseek', 'kimi', 'glm', 'minimax', 'custom') AND substr(content, 1, 1) != '/',
    turn_id, '')
FROM conversation_messages AS message CROSS JOIN sessions ON sessions.id = session_id
WHERE turn_id != '' AND sidechain_group_id IS NULL ORDER BY seq;

-- The questions, answers and remarks of asides, without their steps.
CREATE INDEX aside_texts ON conversation_messages (session_id) WHERE sidechain_group_id IS NOT NULL AND kind != 'tool';

-- An aside's steps become rows. Their seq orders them within their aside, and says nothing about their place in the session.
INSERT INTO conversation_messages (id, session_id, sidechain_group_id, turn_id, parent_id, role, kind, state, from_peer, created_at, content, tool)
SELECT question.id || '/' || (step.value ->> 'id'), session_id, sidechain_group_id, '', '', 'agent', 'tool',
    step.value ->> 'state', 0, created_at, '', step.value -> 'tool'
FROM conversation_messages AS question INDEXED BY aside_texts, json_each(question.aside, '$.steps') AS step
WHERE sidechain_group_id IS NOT NULL AND kind != 'tool' ORDER BY seq, step.key;

UPDATE conversation_messages INDEXED BY aside_texts SET aside = json_remove(aside, '$.steps')
WHERE sidechain_group_id IS NOT NULL AND kind != 'tool' AND json_type(aside, '$.steps') IS NOT NULL;
