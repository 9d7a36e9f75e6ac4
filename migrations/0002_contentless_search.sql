-- +goose Up
-- The search index keeps no copy of the text, and leaves deleted words for Store.Purge to merge away.

DROP TRIGGER message_search_delete;
ALTER TABLE message_search RENAME TO old_search;

-- The rowid is the message's seq.
CREATE VIRTUAL TABLE message_search USING fts5 (
    words, tokenize = 'unicode61 remove_diacritics 2', prefix = '2 3', content = '', contentless_delete = 1
);
INSERT INTO message_search (rowid, words) SELECT rowid, words FROM old_search;
DROP TABLE old_search;

-- +goose StatementBegin
CREATE TRIGGER message_search_delete AFTER DELETE ON conversation_messages
WHEN old.kind = 'text'
BEGIN
    DELETE FROM message_search WHERE rowid = old.seq;
END;
-- +goose StatementEnd
