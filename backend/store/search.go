package store

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jmoiron/sqlx"
	"golang.org/x/text/unicode/norm"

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
		if !beginsPart(text[i-1], text[i], text[i+1]) {
			continue
		}
		end := i + 1
		for end < min(len(text), i+longest) && (isLower(text[end]) || isUpper(text[end]) || isDigit(text[end])) {
			end++
		}
		out.WriteString(" " + text[i:end])
	}
	return out.String()
}

// beginsPart reports whether a letter begins a part of a name, as H and R do in parseHTTPResponse.
func beginsPart(before, letter, after byte) bool {
	if !isUpper(letter) {
		return false
	}
	if isLower(after) {
		return isLower(before) || isUpper(before) || isDigit(before)
	}
	return isLower(before) && isUpper(after)
}

// queueOldNames puts into the backlog, once, the messages with parts of names that earlier versions did not index.
func (s *Store) queueOldNames() error {
	const preference = "acronymsIndexed"
	var queued bool
	if err := s.Preference(preference, &queued); err != nil || queued {
		return err
	}
	seqs, err := list(s, "find names to index", func(seq *int64) []any { return []any{seq} }, `SELECT seq FROM conversation_messages
		WHERE kind = ? AND (content GLOB '*[A-Z0-9][A-Z][a-z]*' OR content GLOB '*[a-z][A-Z][A-Z]*')`, chat.Text)
	if err != nil {
		return err
	}
	err = s.exec("queue names to index", `INSERT OR IGNORE INTO search_backlog
		SELECT seq FROM conversation_messages WHERE seq IN (SELECT value FROM json_each(?))`, asJSON{seqs})
	if err != nil {
		return err
	}
	return s.SavePreference(preference, true)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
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
		phrases = append(phrases, phrase)
		patterns = append(patterns, regexp.QuoteMeta(withoutAccents(word)))
	}
	if len(phrases) == 0 {
		return []chat.Hit{}, nil
	}
	// An import stores old messages late, so the order is by time and not by seq.
	hits, err := list(s, "search", hitFields, `SELECT `+hitColumns+` FROM conversation_messages WHERE seq IN (
		SELECT seq FROM message_search(?) AS found CROSS JOIN conversation_messages ON seq = found.rowid
		WHERE session_id NOT IN (SELECT id FROM sessions WHERE status = ?) ORDER BY created_at DESC, seq DESC LIMIT ?)
		ORDER BY created_at DESC, seq DESC`,
		strings.Join(phrases, " "), hidden, limit)
	wanted := regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
	for i := range hits {
		hits[i].Excerpt = excerpt(hits[i].Excerpt, wanted)
	}
	return hits, err
}

// excerpt is one line of text that starts shortly before the first match.
func excerpt(text string, wanted *regexp.Regexp) string {
	const lead = 30
	plain := withoutAccents(text)
	if at := wanted.FindStringIndex(plain); at != nil {
		if skipped := utf8.RuneCountInString(plain[:at[0]]) - lead; skipped > 0 {
			text = "…" + string([]rune(text)[skipped:])
		}
	}
	return chat.Headline(text, excerptLength)
}

// withoutAccents drops the accents of Latin letters, as the index does, and keeps the number of characters.
func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Latin, r) {
			r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
		}
		return r
	}, text)
}
