package store

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jmoiron/sqlx"

	"github.com/asides-app/asides/backend/chat"
)

const (
	hitColumns    = `session_id, id, seq, sidechain_group_id, content, created_at`
	excerptLength = 140
)

func hitFields(h *chat.Hit) []any {
	return []any{&h.SessionID, &h.MessageID, &h.Seq, nullable{&h.SidechainGroupID}, &h.Excerpt, &h.CreatedAt}
}

func searchable(m *chat.Message) bool { return m.Kind == chat.Text && m.State != chat.Running }

// index makes finished text searchable.
func index(tx *sqlx.Tx, messages []*chat.Message) error {
	for _, m := range messages {
		if !searchable(m) {
			continue
		}
		words := spaced(m.Text) + innerWords(m.Text)
		if _, err := tx.Exec(`INSERT OR REPLACE INTO message_search (rowid, words) VALUES (?, ?)`, m.Seq, words); err != nil {
			return err
		}
	}
	return nil
}

// unspaced reports whether a character belongs to a script that runs its words together.
func unspaced(r rune) bool {
	return r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// spaced makes a token of each character of such scripts, so that a phrase query finds any run of them.
func spaced(text string) string {
	if !strings.ContainsFunc(text, unspaced) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unspaced(r) {
			out.WriteString(" " + string(r) + " ")
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// innerWords lists the tails of camel-case names, so that "row" finds buildRows.
func innerWords(text string) string {
	const longest = 40
	var out strings.Builder
	for i := 1; i+1 < len(text); i++ {
		if !isLower(text[i-1]) || !isUpper(text[i]) || !isLower(text[i+1]) {
			continue
		}
		end := i + 1
		for end < min(len(text), i+longest) && (isLower(text[end]) || isUpper(text[end])) {
			end++
		}
		out.WriteString(" " + text[i:end])
	}
	return out.String()
}

func isLower(c byte) bool { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// Search finds the newest messages in which every word of the query begins a word.
func (s *Store) Search(query string, limit int) ([]chat.Hit, error) {
	var phrases, patterns []string
	for word := range strings.FieldsSeq(strings.ToValidUTF8(strings.ReplaceAll(query, "\x00", " "), " ")) {
		word = strings.TrimFunc(word, func(r rune) bool { return !isWord(r) && !unicode.IsMark(r) })
		if word == "" {
			continue
		}
		phrase := `"` + strings.ReplaceAll(spaced(word), `"`, `""`) + `"`
		// A prefix of one character would merge a large part of the index.
		tail := word[len(strings.TrimRightFunc(word, func(r rune) bool { return isWord(r) && !unspaced(r) })):]
		if utf8.RuneCountInString(tail) > 1 {
			phrase += "*"
		}
		phrases, patterns = append(phrases, phrase), append(patterns, regexp.QuoteMeta(word))
	}
	if len(phrases) == 0 {
		return []chat.Hit{}, nil
	}
	hits, err := list(s, "search", hitFields, `SELECT `+hitColumns+` FROM conversation_messages WHERE seq IN (
		SELECT rowid FROM message_search WHERE message_search MATCH ? ORDER BY rowid DESC LIMIT ?)
		AND (SELECT status FROM sessions WHERE sessions.id = session_id) != ? ORDER BY seq DESC`,
		strings.Join(phrases, " "), limit, hidden)
	wanted := regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
	for i := range hits {
		hits[i].Excerpt = excerpt(hits[i].Excerpt, wanted)
	}
	return hits, err
}

// excerpt is one line of text that starts shortly before the first match.
func excerpt(text string, wanted *regexp.Regexp) string {
	const lead = 30
	if at := wanted.FindStringIndex(text); at != nil && at[0] > lead {
		text = "…" + strings.ToValidUTF8(text[at[0]-lead:], "")
	}
	return chat.Headline(text, excerptLength)
}
