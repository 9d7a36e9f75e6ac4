package export

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	markup = regexp.MustCompile("[\\\\`*\\[\\]<>&~#|$]")
	// Only inside a word is an underscore no markup.
	underscores = regexp.MustCompile(`\b_+|_+\b`)
	// beginsBlock matches the start of a list item, a rule, or the underline of a heading or a table.
	beginsBlock = regexp.MustCompile(`^(\d*)([-+.)]( |$)|[-=:][-=: ]*$)`)
)

// literal is one line that shows as it is written.
func literal(line string) string {
	line = markup.ReplaceAllString(strings.Join(strings.Fields(line), " "), `\$0`)
	line = underscores.ReplaceAllStringFunc(line, func(run string) string { return strings.Repeat(`\_`, len(run)) })
	return beginsBlock.ReplaceAllString(line, `$1\$2`)
}

// asTyped is a text that shows as it is written, line by line.
func asTyped(text string) string {
	lines := strings.Split(strings.TrimSpace(lineEnds.Replace(text)), "\n")
	for i, line := range lines {
		lines[i] = literal(line)
		// Two spaces end a line inside a paragraph.
		if lines[i] != "" && i+1 < len(lines) && strings.TrimSpace(lines[i+1]) != "" {
			lines[i] += "  "
		}
	}
	return strings.Join(lines, "\n")
}

// aligned matches the spacing that only a code block keeps.
var aligned = regexp.MustCompile(`(?m)^[ \t]+\S|\S(\t|   )[ \t]*\S`)

// codeFinder knows no HTML, so it sees a text as a viewer will once its tags are escaped.
var codeFinder = parser.NewParser(
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100), util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300), util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500), util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700), util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200)),
	parser.WithParagraphTransformers(
		util.Prioritized(parser.LinkReferenceParagraphTransformer, 100), util.Prioritized(extension.NewTableParagraphTransformer(), 200),
	),
)

// active matches an escape, which is left alone, or the start of a tag or an image.
var active = regexp.MustCompile(`\\.|<[A-Za-z/!?]|!\[`)

func disarm(prose string) string {
	if !strings.Contains(prose, "<") && !strings.Contains(prose, "![") {
		return prose
	}
	return active.ReplaceAllStringFunc(prose, func(match string) string {
		if match[0] == '\\' {
			return match
		}
		return `\` + match
	})
}

var deeplyNested = regexp.MustCompile(`(?m)^([ \t]*(>|[-+*][ \t]|\d{1,9}[.)][ \t])){40}`)

// tangled reports whether a message has the shapes over which the parser's time grows with the square of their number.
func tangled(message string) bool {
	const mostLinks = 2000
	return strings.Count(message, "](")+strings.Count(message, "]:") > mostLinks || deeplyNested.MatchString(message)
}

// inert keeps a message's Markdown, but as the window does, shows its HTML as text and its images as
// links. It closes a code block that was left open, which would swallow the messages after it.
func inert(message string) string {
	if !strings.ContainsAny(message, "<!`~") {
		return message
	}
	message = lineEnds.Replace(message)
	if tangled(message) {
		return fenced("text", message)
	}
	// A paragraph put after the message is the last block, unless a fence has taken it in.
	source := []byte(message + "\n\n.")
	document := codeFinder.Parse(text.NewReader(source))
	var out strings.Builder
	done := 0
	keep := func(code text.Segment) {
		if done <= code.Start && code.Start < len(message) {
			out.WriteString(disarm(message[done:code.Start]))
			done = min(code.Stop, len(message))
			out.WriteString(message[code.Start:done])
		}
	}
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		// Only a span's first line is safe: a tag at the start of a later one would end the paragraph.
		if span, ok := node.FirstChild().(*ast.Text); ok && entering && node.Kind() == ast.KindCodeSpan {
			keep(span.Segment)
		} else if entering && node.IsRaw() && node.Type() == ast.TypeBlock {
			for i := range node.Lines().Len() {
				keep(node.Lines().At(i))
			}
		}
		return ast.WalkContinue, nil
	})
	out.WriteString(disarm(message[done:]))
	if open, ok := document.LastChild().(*ast.FencedCodeBlock); ok {
		before := string(source[:bytes.LastIndexByte(source[:open.Lines().At(0).Start], '\n')])
		out.WriteString("\n" + fenceMarks.FindString(before[strings.LastIndexByte(before, '\n')+1:]))
	}
	return out.String()
}

var fenceMarks = regexp.MustCompile("`{3,}|~{3,}")
