package export

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"github.com/asides-app/asides/backend/chat"
)

var messages = map[string]string{
	"**Bold**, `a<b>` and 1 < 2!":                 "**Bold**, `a<b>` and 1 < 2!",
	"<script>alert(1)</script>":                   `\<script>alert(1)\</script>`,
	`Already \<b>, not \\<i>`:                     `Already \<b>, not \\\<i>`,
	"![x](https://example.com/pixel)":             `\![x](https://example.com/pixel)`,
	"```html\n<p>![x](y)</p>\n```\n<p>":           "```html\n<p>![x](y)</p>\n```\n\\<p>",
	"- item\n\n      <code>\n\n  <b>":             "- item\n\n      <code>\n\n  \\<b>",
	"Cut off:\n~~~~go\nif a<b {":                  "Cut off:\n~~~~go\nif a<b {\n~~~~",
	"`\n<p `":                                     "`\n\\<p `",
	"```":                                         "```\n```",
	"| a | b |\n|---|---|\n| `x | <img src=y>` |": "| a | b |\n|---|---|\n| `x | \\<img src=y>` |",
}

func TestMessagesKeepTheirMarkdownButNoHTMLOrImages(t *testing.T) {
	for message, want := range messages {
		if got := inert(message); got != want {
			t.Errorf("%q becomes %q, want %q", message, got, want)
		}
	}
}

func TestMessageThatWouldHoldUpTheParserIsPutInACodeBlock(t *testing.T) {
	for _, unit := range []string{"- ", "> ", "[a](", "[a]: b\n"} {
		message := "``` ````\n" + strings.Repeat(unit, 50_000) + "<b>"
		if got := inert(message); got != "`````text\n"+message+"\n`````" {
			t.Errorf("many of %q become %.40q", unit, got)
		}
	}
}

func FuzzMessageStaysTextAndInItsPlace(f *testing.F) {
	for message := range messages {
		f.Add(message)
	}
	viewer := goldmark.New(goldmark.WithExtensions(extension.Table))
	f.Fuzz(func(t *testing.T, message string) {
		var html strings.Builder
		if err := viewer.Convert([]byte(inert(message)+"\n\n## Next\n\n"+literal(message)), &html); err != nil {
			t.Fatal(err)
		}
		if shown := html.String(); strings.Contains(shown, "<!-- raw HTML") || strings.Contains(shown, "<img") || !strings.Contains(shown, "<h2>Next</h2>") {
			t.Errorf("%q is shown as %q", message, shown)
		}
	})
}

var tags = regexp.MustCompile(`</?p>|<br>`)

func FuzzTypedTextIsShownAsTyped(f *testing.F) {
	for _, typed := range []string{
		"Fix __init__.py and _a_ in snake_case", "# not a heading\n1. nor a list\n- nor this", "title\n===\n\n---", "a | b\n--- | ---", "a\n:-:",
		`C:\_x\ *2* ~~3~~ [4](5) <b> &amp; $6$`, "```\n> quote", "é_a_é",
	} {
		f.Add(typed)
	}
	viewer := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	f.Fuzz(func(t *testing.T, typed string) {
		if !utf8.ValidString(typed) || strings.Contains(typed, "\x00") {
			t.Skip("no keyboard types this")
		}
		var page strings.Builder
		if err := viewer.Convert([]byte(asTyped(typed)), &page); err != nil {
			t.Fatal(err)
		}
		shown := html.UnescapeString(tags.ReplaceAllString(page.String(), ""))
		if !slices.Equal(strings.Fields(shown), strings.Fields(typed)) {
			t.Errorf("%q is shown as %q", typed, page.String())
		}
	})
}

func TestFileNameSuitsEverySystem(t *testing.T) {
	for title, want := range map[string]string{"../Fix: the <lexer>?": "fix-the-lexer-", "接続の再利用": "接続の再利用-", "": "session-"} {
		if got := FileName(chat.Session{Title: title}, JSON); !strings.HasPrefix(got, want+"19") || !strings.HasSuffix(got, ".json") {
			t.Errorf("%q is saved as %q", title, got)
		}
	}
}
