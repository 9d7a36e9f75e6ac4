package tests

import (
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/attach"
	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sample"
)

func TestMainThreadNeverLearnsOfAnAside(t *testing.T) {
	r := newRig(t)
	r.Model.On("PELICAN", model.Say("It is a WALRUS."))
	r.turn("Refactor the parser")
	before, main := r.session(), r.processes("--session-id")

	rows := r.ask("What is a PELICAN?")
	wantEqual(t, "rows", len(rows), 2)
	wantEqual(t, "answer", rows[1].Text, "It is a WALRUS.")
	wantEqual(t, "state", rows[0].State, chat.Done)
	asked := r.request("PELICAN")
	wantEqual(t, "the last text", asked.Prompt, "What is a PELICAN?")
	wantIn(t, asked.Body, "Refactor the parser", "Answer 1.", "side question")
	wantEqual(t, "tools", asked.Get("tools").Raw, r.request("Refactor").Get("tools").Raw)
	wantEqual(t, "conversation", r.session().ConversationID, before.ConversationID)
	if now := r.busyProcesses(); !maps.Equal(now, main) {
		t.Errorf("the processes were %v, and are %v", main, now)
	}

	r.turn("Carry on")
	wantOut(t, r.request("Carry on").Body, "PELICAN", "WALRUS", "side-question")
	r.restart()
	r.turn("After a restart")
	wantIn(t, r.request("After a restart").Body, "Refactor the parser", "Carry on")
	wantOut(t, r.request("After a restart").Body, "PELICAN", "WALRUS")
	if left := r.filesWith("PELICAN"); len(left) > 0 {
		t.Errorf("the aside is on disk in %q", left)
	}
}

func TestAsideRowsReachTheWindowInOrderWithTheirGroup(t *testing.T) {
	r := newRig(t)
	r.Model.On("why", model.Reply{Text: "Because of the grammar.", Gate: "end"})
	r.turn("Start")
	outcome := r.asking("why?")
	r.request("why?")
	group := r.aside("why?")[0].SidechainGroupID
	wantEqual(t, "the streaming answer", r.rowWith("grammar").State, chat.Running)
	r.Model.Release("end")
	must(t, outcome())

	var roles []chat.Role
	for i, event := range r.window.events() {
		wantEqual(t, "number", event.Number, int64(i+1))
		if event.Name == chat.OutputEvent && event.SidechainGroupID != nil {
			wantEqual(t, "group", *event.SidechainGroupID, group)
			roles = append(roles, event.Message.Role)
		}
	}
	if roles = slices.Compact(roles); !slices.Equal(roles, []chat.Role{chat.Operator, chat.Agent, chat.Operator}) {
		t.Errorf("the rows came as %v", roles)
	}
	if r.ask("again")[0].SidechainGroupID == group {
		t.Error("two asides share a group")
	}
}

func TestAsideWorksWhileTheMainTurnRuns(t *testing.T) {
	r := newRig(t)
	r.Model.On("Long job", model.Reply{Text: "Working on it.", Gate: "main"})
	r.send("Long job")
	r.ask("What are you doing?")
	wantIn(t, r.request("What are you doing?").Body, "Long job", "Do not continue")
	wantEqual(t, "status", r.session().Status, chat.Working)
	r.Model.Release("main")
	r.idle()
	wantEqual(t, "the main answer", r.rowWith("Working on it.").State, chat.Done)
}

func TestAsideHasItsParentsModelEffortModeAndGrants(t *testing.T) {
	r := newRig(t)
	r.configure(func(c *chat.Choices) { c.Model, c.Effort = "sonnet", "low" })
	r.Model.On("version", model.Call("Bash", "command", "perl -e 'print(6*7)'"), model.Say("Done."))
	r.send("main version")
	must(t, r.Sessions.Answer(r.id, chat.Decision{PromptID: r.prompt().Tool.Prompt.ID, Verdict: chat.AllowSession}))
	r.idle()
	r.configure(func(c *chat.Choices) { c.PermissionMode = "acceptEdits" })

	wantEqual(t, "output", r.steps(r.ask("side version")[0])[0].Tool.Output, "42")
	wantIn(t, r.request("side version").Model, "sonnet")
	wantEqual(t, "effort", r.request("side version").Get("output_config.effort").Str, "low")

	r.Model.On("write", model.Call("Write", "file_path", filepath.Join(r.Project, "notes.txt"), "content", "hi"), model.Say("Written."))
	wantEqual(t, "the changed files", r.changedFiles(r.ask("write notes")[0]), "notes.txt")
}

func TestAsidePromptAppearsInItsRail(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	for _, verdict := range []chat.Verdict{chat.Deny, chat.AllowOnce} {
		r.Model.On("touch", model.Call("Bash", "command", "touch made"), model.Say("Over."))
		outcome := r.asking("touch " + string(verdict))
		r.until("a prompt", func() bool { return r.session().AsidesWaiting == 1 })
		question := r.aside("touch " + string(verdict))[0]
		wantEqual(t, "main status", r.session().Status, chat.Idle)
		must(t, r.Asides.Answer(question.SidechainGroupID, chat.Decision{PromptID: r.steps(question)[0].Tool.Prompt.ID, Verdict: verdict}))
		must(t, outcome())
		ran := r.changedFiles(question) == "made"
		wantEqual(t, "whether the command ran", ran, verdict == chat.AllowOnce)
		wantEqual(t, "waiting", r.session().AsidesWaiting+r.session().AsidesRunning, 0)
	}
}

func TestStoppedAsideKeepsItsTextAndItsCost(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("slow", model.Reply{Text: "So far so good.", Gate: "never"})
	outcome := r.asking("slow one")
	r.Asides.Stop(r.rowWith("So far so good.").SidechainGroupID)
	must(t, outcome())
	rows := r.aside("slow one")
	wantEqual(t, "state", rows[0].State, chat.Stopped)
	wantEqual(t, "answer", rows[1].Text, "So far so good.")
	wantEqual(t, "cost", *rows[0].Aside.CostUSD, r.session().AsideSpendUSD)
	wantEqual(t, "forks", len(r.forks()), 0)
}

func TestSeveralAsidesRunAtOnce(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	r.Model.On("first", model.Reply{Text: "One.", Gate: "first"})
	r.Model.On("second", model.Say("Two."))
	outcome := r.asking("first")
	r.rowWith("One.")
	wantEqual(t, "the second answer", r.ask("second")[1].Text, "Two.")
	wantEqual(t, "running", r.session().AsidesRunning, 1)
	r.Model.Release("first")
	must(t, outcome())
	wantEqual(t, "the first answer", r.aside("first")[1].Text, "One.")
}

func TestFollowUpKnowsTheAsidesSinceTheLastMainMessage(t *testing.T) {
	r := newRig(t)
	r.Model.On("OTTER", model.Say("A HERON."))
	r.turn("Start")
	r.ask("What is an OTTER?")
	r.ask("And why?")
	wantIn(t, r.request("And why?").Body, "OTTER", "HERON")
	wantEqual(t, "the last text", r.request("And why?").Prompt, "And why?")
	r.turn("Carry on")
	r.ask("Something new")
	wantOut(t, r.request("Something new").Body, "OTTER", "HERON")
}

const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="

func (r *rig) attach(name string, data []byte) string {
	r.t.Helper()
	attachment, err := r.Attach(r.id, func() (chat.File, error) { return attach.New(name, data) })
	must(r.t, err)
	return attachment.ID
}

func (r *rig) attachAll(word string) []string {
	png, _ := base64.StdEncoding.DecodeString(pixel)
	return []string{r.attach("dot.png", png), r.attach("paper.pdf", sample.PDF(1)), r.attach("notes.txt", []byte(word))}
}

func TestAttachmentsReachTheModelFromMainMessagesAndAsidesAlike(t *testing.T) {
	r := newRig(t)
	r.turn("Look", r.attachAll("MAINFILE")...)
	must(t, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "And these?", AttachmentIDs: r.attachAll("SIDEFILE")}))
	r.turn("Next")
	for text, want := range map[string]int{"Look": 1, "And these?": 2, "Next": 1} {
		body := r.request(text).Body
		wantEqual(t, "images in "+text, strings.Count(body, `"type":"image"`), want)
		wantEqual(t, "documents in "+text, strings.Count(body, `"type":"document"`), want)
		wantEqual(t, "text files in "+text, strings.Count(body, "MAINFILE")+strings.Count(body, "SIDEFILE"), want)
	}
	if left := r.filesWith("SIDEFILE"); len(left) > 0 {
		t.Errorf("the attachment is on disk in %q", left)
	}
}

func TestContinueAsNewSessionLeavesTheParentUnchanged(t *testing.T) {
	r := newRig(t)
	r.Model.On("BADGER", model.Say("A STOAT."))
	r.turn("Start", r.attachAll("MAINFILE")...)
	r.ask("Unrelated FERRET")
	r.turn("Second")
	group := r.ask("What is a BADGER?")[0].SidechainGroupID
	r.turn("Said later")
	parent, parentRows, requests := r.session(), len(r.rows()), len(r.Model.Requests())

	child, err := r.Sessions.Continue(r.id, group)
	must(t, err)
	wantEqual(t, "requests", len(r.Model.Requests()), requests)
	wantEqual(t, "the parent's rows", len(r.rows()), parentRows)
	r.turn("In the parent")
	wantOut(t, r.request("In the parent").Body, "BADGER", "STOAT")
	wantEqual(t, "the parent's conversation", r.session().ConversationID, parent.ConversationID)

	must(t, r.DeleteSession(parent.ID))
	r.id = child.ID
	r.ask("Straight away")
	wantIn(t, r.request("Straight away").Body, "Second", "BADGER", "STOAT")
	r.restart()
	r.turn("In the child")
	wantIn(t, r.request("In the child").Body, "Second", "BADGER", "STOAT", `"type":"image"`)
	wantOut(t, r.request("In the child").Body, "Said later", "FERRET", "earlier-conversation")
	wantEqual(t, "the copied answer's group", r.rowWith("STOAT").SidechainGroupID, "")
	files, err := r.Store.Files(chat.IDs(r.rows()[0].Attachments))
	must(t, err)
	wantEqual(t, "the copied file", string(files[2].Data), "MAINFILE")
	wantOut(t, r.dump(), "Said later", "FERRET")
	r.until("the copy to be searchable", func() bool {
		hits, err := r.Store.Search("badger", 10)
		return err == nil && len(hits) == 1
	})
}

func TestDeletedAsideLeavesNoRowFileOrSearchEntry(t *testing.T) {
	r := newRig(t)
	r.turn("Start")
	files := r.attachAll("MARMOTFILE")
	must(t, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "marmot facts", AttachmentIDs: files}))
	hits, err := r.Store.Search("marmot", 10)
	must(t, err)
	must(t, r.Asides.Delete(r.id, hits[0].SidechainGroupID))
	hits, err = r.Store.Search("marmot", 10)
	must(t, err)
	wantEqual(t, "hits", len(hits), 0)
	wantEqual(t, "rows", len(r.rows()), 2)
	for _, name := range []string{"asides.db", "asides.db-wal"} {
		data, _ := os.ReadFile(filepath.Join(r.Data, name))
		wantOut(t, string(data), "marmot", "MARMOTFILE")
	}
}
