package tests

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

// echoing answers each of the words with "Re" and the word.
func echoing(t testing.TB, words ...string) *rig {
	r := newRig(t)
	for _, word := range words {
		r.Model.On(word, model.Say("Re "+word))
	}
	return r
}

// exchanges is the story of turns with an echoing model.
func exchanges(words ...string) string {
	var lines []string
	for _, word := range words {
		lines = append(lines, "operator: "+word, "agent: Re "+word)
	}
	return strings.Join(lines, "\n")
}

func TestListHasTheUsersSessionsAndNoneOfOurs(t *testing.T) {
	r := newRig(t, onboard)
	wantEqual(t, "the sessions of a new user", len(r.conversations()), 0)
	r.turn("Ours")
	r.ask("An aside")
	r.turn("/clear")
	r.turn("Ours again")
	must(t, r.DeleteSession(r.id))
	r.id = r.newSession("claude").ID
	r.terminal().say("/cost")
	r.terminal().say("/cost").say("Fix\nthe lexer")
	r.terminal().say("Anything", "--name", "Named by hand")
	typed := r.terminal()
	typed.chat("Typed in a terminal")()
	// These two share one folder of transcripts.
	for _, name := range []string{"日本語", "про"} {
		c := r.terminal()
		c.folder = filepath.Dir(r.write(name+"/file", ""))
		c.say("In " + name)
	}
	r.write(filepath.Join(filepath.Dir(typed.path()), "00000000-0000-4000-8000-000000000000.jsonl"), "\x00garbage")

	var listed []string
	for _, c := range r.conversations() {
		listed = append(listed, filepath.Base(c.Folder)+": "+c.Title)
		if time.Since(time.UnixMilli(c.UpdatedAt)) > time.Hour || c.Bytes == 0 || c.SessionID != "" {
			t.Errorf("listed %+v", c)
		}
	}
	wantEqual(t, "the list", strings.Join(listed, "\n"),
		"про: In про\n日本語: In 日本語\nproject: Typed in a terminal\nproject: Named by hand\nproject: Fix the lexer")

	session := typed.bring()
	wantEqual(t, "the session of an imported one", r.conversations()[2].SessionID, session.ID)
	wantEqual(t, "the session of a second import", typed.bring().ID, session.ID)
	must(t, r.DeleteSession(session.ID))
	wantEqual(t, "the session after Delete", r.conversations()[2].SessionID, "")
	for _, id := range []string{"*", "../" + typed.id, "00000000-0000-4000-8000-000000000000"} {
		_, err := r.Imports.Import(id)
		wantRefusal(t, err, "no longer has")
	}
}

func TestImportShowsTheConversationAsTheAgentHasIt(t *testing.T) {
	r := echoing(t, "abandoned", "kept", "afterwards")
	file := r.write(filepath.Join(r.Project, "a.txt"), "one\ntwo\n")
	calls := model.Reply{Thinking: "Hmm.", Text: "Looking."}
	for _, call := range []model.Reply{
		model.Call("Bash", "command", "sleep 0.2; ls"), model.Call("Read", "file_path", file), model.Call("Read", "file_path", file+".bak"),
	} {
		calls.Tools = append(calls.Tools, call.Tools...)
	}
	r.Model.On("parallel", calls, model.Call("Edit", "file_path", file, "old_string", "two", "new_string", "2"), model.Say("Edited."))
	r.Model.On("delegate", model.Call("Agent", "description", "Scout", "prompt", "subtask", "run_in_background", false), model.Say("Delegated."))
	r.Model.On("subtask", model.Call("Bash", "command", "echo sub"), model.Say("Scouted."))
	r.Model.On("refused", model.Reply{Status: 403, Error: "no"})
	c := r.terminal().say("parallel").say("delegate")
	fork := c.tip()
	c.say("abandoned").say("kept", "--resume-session-at", fork).say("/compact").say("afterwards").say("refused")
	c.bring()
	story := regexp.MustCompile(`(notice: Switched.*\n)*failure: .*`).ReplaceAllString(r.story(), "failure")
	wantEqual(t, "the story", story, strings.Join([]string{
		"operator: parallel", "thinking: Hmm.", "agent: Looking.", "Bash done: sleep 0.2; ls", "Read done: a.txt", "Read failed: a.txt.bak",
		"Edit done: a.txt", "agent: Edited.",
		"operator: delegate", "Agent done: Scout", "  Bash done: echo sub", "  agent: Scouted.", "agent: Delegated.",
		exchanges("kept"), "notice: The conversation was compacted…", "operator: /compact", "notice: Compacted (ctrl+o to see full…",
		exchanges("afterwards"), "operator: refused", "failure",
	}, "\n"))
	wantIn(t, r.call("Edit").Tool.Edits[0].Patch, "-two\n+2")
	wantEqual(t, "the output of the slow call", r.rows()[3].Tool.Output, "a.txt")
	wantEqual(t, "the subagent's parent", r.rowWith("Scouted.").ParentID, r.call("Agent").ID)
	hits, err := r.Store.Search("afterwards", 10)
	must(t, err)
	wantEqual(t, "hits", len(hits), 2)
}

func TestImportKeepsPastedImages(t *testing.T) {
	r := newRig(t)
	const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
	r.terminal().say(`{"type":"user","message":{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png",`+
		`"data":"`+png+`"}},{"type":"text","text":"What is this?"}]}}`, "--input-format=stream-json", "--output-format=stream-json", "--verbose").bring()
	r.restart()
	files, err := r.Store.Files(chat.IDs(r.rowWith("What is this?").Attachments))
	must(t, err)
	wantEqual(t, "the image", base64.StdEncoding.EncodeToString(files[0].Data), png)
}

func TestImportReadsPastDamage(t *testing.T) {
	r := echoing(t, "first", "second", "third")
	c := r.terminal().say("first").say("second").say("third")
	whole := c.text()
	answer := regexp.MustCompile(`(?m)^\{"parentUuid.*"Re second".*\n`).FindString(whole)
	lost := "operator: first\nagent: Re first\noperator: second\nnotice: An entry of the transcript is…\n" + exchanges("third")
	for name, damage := range map[string]struct{ text, story string }{
		"unknown types": {
			strings.Replace(whole, answer, answer+`{"type":"hologram","x":[1]}`+"\n[]\nnot json\n\n", 1) +
				`{"type":"hologram","uuid":"h","parentUuid":null,"message":7}` + "\n",
			exchanges("first", "second", "third"),
		},
		"a half-written last line": {whole + answer[:len(answer)/2], exchanges("first", "second", "third")},
		"a torn line":              {strings.Replace(whole, answer, answer[:len(answer)/2]+"\n", 1), lost},
		"a line beyond the limit":  {strings.Replace(whole, answer, strings.Replace(answer, "Re second", strings.Repeat("long ", 8<<20), 1), 1), lost},
		"a line of 15 MB": {
			strings.Replace(whole, answer, strings.Replace(answer, `"type":"assistant"`, `"x":"`+strings.Repeat("y", 15<<20)+`","type":"assistant"`, 1), 1),
			exchanges("first", "second", "third"),
		},
	} {
		c.edit(func(string) string { return damage.text })
		c.bring()
		wantEqual(t, "the story with "+name, r.story(), damage.story)
		must(t, r.DeleteSession(r.id))
	}
}

func TestImportAnAsideAndDeleteLeaveTheTranscriptAlone(t *testing.T) {
	r := echoing(t, "remember")
	c := r.terminal()
	c.folder = filepath.Dir(r.write("déjà vu 日本/file", ""))
	before := c.say("remember").text()
	was, err := os.Stat(c.path())
	must(t, err)

	wantEqual(t, "the folder", c.bring().Project, c.folder)
	wantRefusal(t, r.Asides.Ask(r.question("too soon")), "Trust this folder")
	wantRefusal(t, r.Sessions.Send(r.id, "too soon", nil, 0), "Trust this folder")
	must(t, r.Sessions.Trust(r.id))
	r.View(r.id, true)
	r.ask("what was it")
	wantIn(t, r.request("what was it").Body, "Re remember")
	must(t, r.DeleteSession(r.id))

	now, err := os.Stat(c.path())
	must(t, err)
	wantEqual(t, "the transcript is the same", c.text() == before && now.ModTime().Equal(was.ModTime()), true)
	wantEqual(t, "the files with the aside", len(r.filesWith("what was it")), 0)
}

func TestSessionOfAFolderThatIsGoneCanBeRead(t *testing.T) {
	r := echoing(t, "first")
	c := r.terminal()
	c.folder = filepath.Dir(r.write("gone/file", ""))
	c.say("first")
	must(t, os.RemoveAll(c.folder))
	c.bring()
	r.wantStory(exchanges("first"))
	must(t, r.Sessions.Trust(r.id))
	wantRefusal(t, r.Sessions.Send(r.id, "more", nil, 0), "no longer exists")
}

func TestEstimateOfAnImportedSessionIsWithinATenthOfTheBill(t *testing.T) {
	long := "Start " + filler(20_000)
	for name, scenario := range map[string]struct {
		history func(*rig, *terminal)
		warm    bool
	}{
		"interactive":      {func(_ *rig, c *terminal) { c.say(long).chat("Typed")() }, true},
		"still open":       {func(_ *rig, c *terminal) { c.chat("Typed") }, true},
		"from -p":          {func(_ *rig, c *terminal) { c.say(long) }, false},
		"on to -p":         {func(_ *rig, c *terminal) { c.chat("Typed")(); c.say(long) }, true},
		"another model":    {func(_ *rig, c *terminal) { c.say(long, "--model=sonnet", "--effort=low") }, false},
		"just compacted":   {func(_ *rig, c *terminal) { c.say(long).say("Second").say("/compact") }, false},
		"typed, compacted": {func(_ *rig, c *terminal) { c.chat("Typed")(); c.say(long).say("/compact") }, false},
		"interrupted":      {func(_ *rig, c *terminal) { c.say("Short").interrupt(filler(4000)) }, false},
		"caught up":        {func(_ *rig, c *terminal) { c.say("Short").bring(); c.say(long) }, false},
		"yesterday's": {func(r *rig, c *terminal) {
			c.chat("Typed")()
			yesterday := time.Now().UTC().Add(-24 * time.Hour).Format(time.DateOnly)
			c.edit(func(text string) string {
				return regexp.MustCompile(`"timestamp":"[\d-]+`).ReplaceAllString(text, `"timestamp":"`+yesterday)
			})
			r.Model.Forget()
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c := r.terminal()
			scenario.history(r, c)
			c.bring()
			estimate := r.estimate("the question")
			report := r.ask("the question")[0].Aside
			t.Logf("estimate %.5f (%s), bill %.5f, %+v", *estimate.USD, estimate.Reason, r.bill("the question", false), report.Usage)
			wantEqual(t, "warm", estimate.WarmUntil > 0, scenario.warm)
			// Where the app is unsure of the cache, the bill is near one of its two figures.
			quoted := *estimate.USD
			if estimate.LowUSD != nil && report.Usage.CacheRead > report.Usage.Prompt()/2 {
				quoted = *estimate.LowUSD
			}
			wantQuote(t, quoted, r.bill("the question", false))
		})
	}
}

// lengthen repeats a transcript's first turn until it has so many, each following the last.
func (c *terminal) lengthen(turns int) {
	prompt := regexp.MustCompile(`(?m)^\{"parentUuid":null.*\n`).FindString(c.text())
	id := regexp.MustCompile(`"uuid":"[^"]+"`).FindString(prompt)
	var more strings.Builder
	for i, parent := 0, c.tip(); i < turns; i++ {
		more.WriteString(strings.NewReplacer(`"parentUuid":null`, `"parentUuid":"`+parent+`"`, id, fmt.Sprintf(`"uuid":"%d"`, i)).Replace(prompt))
		parent = fmt.Sprint(i)
	}
	c.edit(func(text string) string { return text + more.String() })
}
