-- +goose Up
-- What an aside changed in its private view, a row for each file. A mode is Go's fs.FileMode.

CREATE TABLE aside_changes (
    question_id  TEXT NOT NULL REFERENCES conversation_messages (id) ON DELETE CASCADE,
    folder       TEXT NOT NULL,
    path         TEXT NOT NULL,
    raced        INTEGER NOT NULL,
    base_exists  INTEGER NOT NULL,
    base_mode    INTEGER NOT NULL,
    new_exists   INTEGER NOT NULL,
    new_mode     INTEGER NOT NULL,
    base_content BLOB NULL,
    new_content  BLOB NULL
) STRICT;
CREATE INDEX changes_by_question ON aside_changes (question_id);
