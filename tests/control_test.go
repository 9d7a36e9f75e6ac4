package tests

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/backend/control"
	"github.com/asides-app/asides/tests/model"
	"github.com/asides-app/asides/tests/sandbox"
)

func (r *rig) setControl(on bool) {
	r.t.Helper()
	_, err := r.UpdateSettings(map[string]any{"controlServerEnabled": on})
	must(r.t, err)
}

func (r *rig) controlFile() string { return filepath.Join(r.Data, control.FileName) }

// serveControl turns the control server on, and reads its address as a script would.
func (r *rig) serveControl() (address control.Address) {
	r.t.Helper()
	r.setControl(true)
	data, err := os.ReadFile(r.controlFile())
	must(r.t, err)
	must(r.t, json.Unmarshal(data, &address))
	return address
}

func (r *rig) peer() control.Client { return control.Client{Folder: r.Data} }

type headers = map[string]string

// fetch gives a status of 0 if nothing answers.
func fetch(t testing.TB, method, url, body string, header headers) (status int, answer string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(header["Host"], request.Host)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, string(data)
}

func bearer(address control.Address) headers {
	return headers{"Authorization": "Bearer " + address.Token}
}

func TestControlServerIsOffUntilTurnedOn(t *testing.T) {
	r := newRig(t, func(r *rig) { r.write(r.controlFile(), `{"url":"left by a crash"}`) })
	wantOff := func(address control.Address) {
		t.Helper()
		if _, err := os.Stat(r.controlFile()); err == nil {
			t.Error("control.json is there")
		}
		if address.URL != "" {
			status, _ := fetch(t, http.MethodGet, address.URL+"/sessions", "", bearer(address))
			wantEqual(t, "the status while off", status, 0)
		}
	}
	wantOff(control.Address{})
	first := r.serveControl()
	wantIn(t, first.URL, "http://127.0.0.1:")
	info, err := os.Stat(r.controlFile())
	must(t, err)
	wantEqual(t, "the file's mode", info.Mode().Perm(), 0o600)
	r.setCap(1)
	wantEqual(t, "the address after another setting changed", r.serveControl(), first)

	r.Backend.Close()
	wantOff(first)
	r.open()
	_, err = r.peer().Sessions(t.Context())
	must(t, err)
	second := r.serveControl()
	if second.Token == first.Token || len(second.Token) < 26 {
		t.Errorf("the tokens are %q and %q", first.Token, second.Token)
	}
	r.setControl(false)
	wantOff(second)
}

func TestControlServerThatCannotStartStaysOff(t *testing.T) {
	r := newRig(t)
	r.write(filepath.Join(r.controlFile(), "in the way"), "")
	settings, err := r.UpdateSettings(map[string]any{"controlServerEnabled": true})
	if err == nil || settings.ControlServerEnabled || r.Feed.Settings().ControlServerEnabled {
		t.Errorf("the error is %v, and the settings %+v", err, settings)
	}
}

func TestControlServerRefusesWhatItShould(t *testing.T) {
	r := newRig(t)
	untrusted, err := r.Sessions.Create(r.Home, "claude", chat.Choices{})
	must(t, err)
	address := r.serveControl()
	const hello = `{"text":"Hello"}`
	message := "/sessions/" + r.id + "/peer-message"
	for name, c := range map[string]struct {
		path, body string
		header     headers
		status     int
		says       string
	}{
		"no token":            {message, hello, headers{"Authorization": ""}, 401, "control.json"},
		"a wrong token":       {message, hello, headers{"Authorization": "Bearer " + address.Token[1:]}, 401, "control.json"},
		"an origin":           {message, hello, headers{"Origin": address.URL}, 403, "Origin"},
		"a foreign host":      {message, hello, headers{"Host": "example.test"}, 403, "host"},
		"no JSON":             {message, "Hello", nil, 400, "JSON"},
		"trailing bytes":      {message, hello + "}", nil, 400, "JSON"},
		"no text":             {message, `{"text":" "}`, nil, 400, "text"},
		"a number":            {message, `{"text":1}`, nil, 400, "text"},
		"a long text":         {message, `{"text":"` + strings.Repeat("a", chat.MaxTextBytes+1) + `"}`, nil, 413, "2 MB"},
		"a long body":         {message, hello + strings.Repeat(" ", 2*chat.MaxTextBytes), nil, 413, "2 MB"},
		"an unknown session":  {"/sessions/nobody/peer-message", hello, nil, 404, "No session"},
		"an untrusted folder": {"/sessions/" + untrusted.ID + "/peer-message", hello, nil, 422, "Trust"},
		"a typed aside":       {message, `{"text":"/btw why?"}`, nil, 422, "side question"},
		"peer-aside":          {"/sessions/" + r.id + "/peer-aside", hello, nil, 410, "peer-message"},
		"any other route":     {"/sessions/" + r.id + "/aside", hello, nil, 404, ""},
	} {
		t.Run(name, func(t *testing.T) {
			header := bearer(address)
			maps.Copy(header, c.header)
			status, answer := fetch(t, http.MethodPost, address.URL+c.path, c.body, header)
			wantEqual(t, "status", status, c.status)
			wantIn(t, answer, c.says)
		})
	}
	status, answer := fetch(t, http.MethodGet, address.URL+"/sessions", "", nil)
	wantEqual(t, "the list's status without a token", status, http.StatusUnauthorized)
	wantOut(t, answer, r.id)
	wantEqual(t, "rows", len(r.rows()), 0)
	wantEqual(t, "processes", len(r.processes("")), 0)
}

func TestPeerMessageIsARealTurnAndWaitsForABusyAgent(t *testing.T) {
	r := newRig(t)
	address := r.serveControl()
	r.Model.On("Work", model.Reply{Text: "Working.", Gate: "work"})
	r.send("Work")
	r.request("Work")
	status, _ := fetch(t, http.MethodPost, address.URL+"/sessions/"+r.id+"/peer-message", `{"text":"The PELICAN has landed"}`, bearer(address))
	wantEqual(t, "status", status, http.StatusAccepted)
	must(t, r.peer().Send(t.Context(), r.id, "/clear"))
	wantOut(t, r.dump(), "PELICAN")

	r.Model.Release("work")
	r.request("/clear")
	r.idle()
	landed := r.rowWith("PELICAN")
	if !landed.FromPeer || landed.Role != chat.Operator || landed.SidechainGroupID != "" {
		t.Errorf("the row is %+v", landed)
	}
	r.turn("And now?")
	wantIn(t, r.request("And now?").Body, "The PELICAN has landed")
	wantEqual(t, "the user's own message is from a peer", r.rowWith("And now?").FromPeer, false)
}

func TestSessionListShowsNoTraceOfAnAside(t *testing.T) {
	r := newRig(t)
	address := r.serveControl()
	r.turn("Start")
	r.newSession("claude")
	list := func() string {
		_, answer := fetch(t, http.MethodGet, address.URL+"/sessions", "", bearer(address))
		return answer
	}
	before := list()
	wantIn(t, before, `"id":"`+r.id+`"`)
	r.Model.On("why", model.Reply{Text: "Because.", Gate: "end"})
	outcome := r.asking("why?")
	r.rowWith("Because")
	wantEqual(t, "the list during an aside", list(), before)
	r.Model.Release("end")
	must(t, outcome())
	wantEqual(t, "the list after an aside", list(), before)
}

// execute runs a program as the sandbox's user, who has no display.
func (r *rig) execute(input, path string, args ...string) (out, said string, code int) {
	r.t.Helper()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(r.t.Context(), path, args...)
	command.Env = r.Environ
	command.Dir = r.Project
	command.Stdin = strings.NewReader(input)
	command.Stdout = &stdout
	command.Stderr = &stderr
	if err := command.Run(); command.ProcessState == nil {
		r.t.Fatalf("%v (`make test` builds and installs the programs)", err)
	}
	return stdout.String(), stderr.String(), command.ProcessState.ExitCode()
}

// asides runs the production binary, which must exit with the given code, and returns what belongs with that code.
func (r *rig) asides(want int, input string, args ...string) string {
	r.t.Helper()
	out, said, code := r.execute(input, filepath.Join(sandbox.Repository(), "build/bin/asides"), args...)
	if code != want {
		r.t.Fatalf("asides %q exited with %d: %s%s", args, code, out, said)
	}
	if code != 0 {
		return said
	}
	return out
}

func TestSubcommandsNeedNoDisplay(t *testing.T) {
	r := newRig(t)
	wantIn(t, r.asides(0, "", "--help"), "asides [DIR]", "sessions", "peer-message")
	wantIn(t, r.asides(0, "", "peer-message", "--help"), "ID TEXT")
	wantIn(t, r.asides(0, "", "--version"), "asides 0.")
	wantIn(t, r.asides(1, "", "--bogus"), "unknown flag")
	wantIn(t, r.asides(1, "", "peer-message", r.id), "2 arg")
	wantIn(t, r.asides(1, "", "sessions"), "turn on the control server")

	r.serveControl()
	must(t, r.Sessions.Rename(r.id, "Fix \x1b[2J the parser"))
	table := r.asides(0, "", "sessions")
	wantIn(t, table, r.id, "idle", r.Project, "the parser")
	wantOut(t, table, "\x1b")
	var listed []control.Session
	must(t, json.Unmarshal([]byte(r.asides(0, "", "sessions", "--json")), &listed))
	wantEqual(t, "the listed id", listed[0].ID, r.id)

	r.asides(0, "", "peer-message", r.id, "--force is $(risky)")
	wantEqual(t, "the message", r.request("risky").Prompt, "--force is $(risky)")
	r.asides(0, "From a\npipe", "peer-message", r.id, "-")
	wantEqual(t, "the piped message", r.request("pipe").Prompt, "From a\npipe")
	wantIn(t, r.asides(1, "", "peer-message", "no/such", "Hello"), "No session")
	wantIn(t, r.asides(1, strings.Repeat("<", 3<<20), "peer-message", r.id, "-"), "2 MB")

	stale, err := os.ReadFile(r.controlFile())
	must(t, err)
	r.setControl(false)
	r.write(r.controlFile(), string(stale))
	wantIn(t, r.asides(1, "", "sessions"), "isn't running")
	r.write(r.controlFile(), "{")
	wantIn(t, r.asides(1, "", "sessions"), "is damaged")
}
