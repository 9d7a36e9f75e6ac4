//go:build bench

package tests

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/export"
	"github.com/asides-app/asides/tests/model"
)

type record = map[string]any

// forger writes long transcripts. The records are those of a real one, and the text is that of Go's
// standard library: comments for prose, and files for the output of tools.
type forger struct {
	*rand.Rand
	r           *rig
	folder      string
	samples     map[string]record
	prose, code string

	out     *bufio.Writer
	written int
	parent  any
}

func newForger(r *rig) *forger {
	r.Model.On("sample", model.Call("Bash", "command", "echo sample"), model.Say("Sampled."))
	c := r.terminal().say("sample")
	f := &forger{Rand: rand.New(rand.NewPCG(3, 4)), r: r, folder: filepath.Dir(c.path()), samples: map[string]record{}}
	for line := range strings.Lines(c.text()) {
		var sample record
		must(r.t, json.Unmarshal([]byte(line), &sample))
		if kind := sample["type"].(string); f.samples[kind] == nil {
			f.samples[kind] = sample
		}
	}
	must(r.t, os.Remove(c.path()))
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(r.t, err)
	var prose, code strings.Builder
	tree, comment := os.DirFS(strings.TrimSpace(string(root))), regexp.MustCompile(`(?m)^\s*//( .*)`)
	paths, _ := fs.Glob(tree, "src/[d-u]*/*/*.go")
	for _, path := range paths {
		source, _ := fs.ReadFile(tree, path)
		code.Write(source)
		for _, match := range comment.FindAllSubmatch(source, -1) {
			prose.Write(match[1])
		}
	}
	f.prose, f.code = prose.String(), code.String()
	return f
}

// some is a piece of the text of about the typical size, and now and then far longer.
func (f *forger) some(text string, typical int) string {
	size := 1 + int(f.ExpFloat64()*float64(typical))
	start := f.IntN(len(text) - size)
	return strings.ToValidUTF8(text[start:start+size], "")
}

// put writes a sample with some fields changed. As the CLI does, it begins with the parent or the type.
func (f *forger) put(kind string, fields record) {
	line, first := maps.Clone(f.samples[kind]), record{"type": kind}
	maps.Copy(line, fields)
	if _, ok := line["uuid"]; ok {
		first, line["uuid"] = record{"parentUuid": f.parent}, uuid.NewString()
		f.parent = line["uuid"]
	}
	for key := range first {
		delete(line, key)
	}
	head, headErr := json.Marshal(first)
	rest, restErr := json.Marshal(line)
	n, err := fmt.Fprintf(f.out, "%s,%s\n", head[:len(head)-1], rest[1:])
	must(f.r.t, errors.Join(headErr, restErr, err))
	f.written += n
}

func (f *forger) respond(blocks ...record) {
	message := maps.Clone(f.samples["assistant"]["message"].(record))
	message["id"] = uuid.NewString()
	f.put("api-request", nil)
	for _, block := range blocks {
		message["content"] = []record{block}
		f.put("assistant", record{"message": message})
	}
}

func (f *forger) call(name string, input record, content, result any) {
	id := uuid.NewString()
	f.respond(record{"type": "thinking", "thinking": f.some(f.prose, 300)}, record{"type": "text", "text": f.some(f.prose, 150)},
		record{"type": "tool_use", "id": id, "name": name, "input": input})
	f.put("user", record{"toolUseResult": result, "message": record{
		"role": "user", "content": []record{{"type": "tool_result", "tool_use_id": id, "content": content}},
	}})
}

func (f *forger) picture(size int) {
	noise := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	data := base64.StdEncoding.EncodeToString(noise)
	f.call("Read", record{"file_path": "/shot.png"}, []record{{"type": "image", "source": record{"data": data}}}, record{"base64": data})
}

func (f *forger) work() {
	switch text := f.some(f.code, 3000); {
	case f.IntN(2000) == 0:
		f.picture(f.IntN(6 << 20))
	case f.IntN(3) == 0:
		f.call("Edit", record{"file_path": "/a.go", "old_string": f.some(f.code, 300), "new_string": f.some(f.code, 400)}, "Updated.",
			record{"originalFile": text, "structuredPatch": []record{{"lines": strings.Split(f.some(f.code, 700), "\n")}}})
	default:
		f.call("Bash", record{"command": "cat " + f.some(f.code, 40)}, text, record{"stdout": text})
	}
}

// transcript writes turns of up to so many calls until it has the size, and returns the conversation's id.
func (f *forger) transcript(size, calls, answer int) string {
	id := uuid.NewString()
	file, err := os.Create(filepath.Join(f.folder, id+".jsonl"))
	must(f.r.t, err)
	for f.out, f.written, f.parent = bufio.NewWriter(file), 0, nil; f.written < size; {
		first := f.written == 0
		f.put("user", record{"message": record{"role": "user", "content": f.some(f.prose, 200) + " 接続の再利用"}})
		if first {
			f.put("attachment", nil)
			f.put("api-request-shape", nil)
		}
		for range f.IntN(calls + 1) {
			f.work()
		}
		f.respond(record{"type": "text", "text": f.some(f.prose, answer)})
		f.put("last-prompt", nil)
	}
	must(f.r.t, errors.Join(f.out.Flush(), file.Close()))
	return id
}

// watch repeats each probe until the work ends. It reports how long the work took and how much the
// process grew at most, and returns the longest that each probe took.
func watch(b *testing.B, work func(), probes ...func() time.Duration) (worst []time.Duration) {
	self := &process.Process{Pid: int32(os.Getpid())}
	resident := func() float64 { info, _ := self.MemoryInfo(); return float64(info.RSS) / 1e6 }
	debug.FreeOSMemory()
	before, grewMB, done := resident(), 0.0, make(chan struct{})
	probes = append(probes, func() time.Duration { grewMB = max(grewMB, resident()-before); return 0 })
	worst = make([]time.Duration, len(probes))
	var probing sync.WaitGroup
	for i, probe := range probes {
		probing.Go(func() {
			for {
				select {
				case <-done:
					return
				case <-time.After(10 * time.Millisecond):
					worst[i] = max(worst[i], probe())
				}
			}
		})
	}
	took := timed(work)
	close(done)
	probing.Wait()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(took.Seconds(), "s")
	b.ReportMetric(grewMB, "MB-more")
	return worst
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

func BenchmarkListTerminalSessions(b *testing.B) {
	for _, count := range []int{200, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r := newRig(b)
			f := newForger(r)
			for range count {
				f.transcript(int(f.ExpFloat64()*150e3)+1, 8, 800)
			}
			watch(b, func() { wantEqual(b, "sessions", len(r.conversations()), count) })
		})
	}
}

// BenchmarkImport reads pages of another session, and sends to it, while the import runs.
func BenchmarkImport(b *testing.B) {
	for _, mix := range []struct {
		name                string
		size, calls, answer int
	}{{"20 MB of work", 20e6, 12, 800}, {"200 MB of work", 200e6, 12, 800}, {"200 MB of talk", 200e6, 0, 3000}} {
		b.Run(mix.name, func(b *testing.B) {
			r := newRig(b)
			id := newForger(r).transcript(mix.size, mix.calls, mix.answer)
			r.turn("Start")
			var sessionID string
			worst := watch(b, func() {
				session, err := r.Imports.Import(id)
				must(b, err)
				sessionID = session.ID
			}, func() time.Duration {
				return timed(func() { _, _ = r.Feed.Page(r.id, 0, 60, 0) })
			}, func() time.Duration {
				defer time.Sleep(500 * time.Millisecond) // The user reads.
				defer r.idle()
				return timed(func() { r.send("Meanwhile") })
			})
			b.ReportMetric(medianMillis(worst[:1]), "ms-page-worst")
			b.ReportMetric(medianMillis(worst[1:2]), "ms-send-worst")
			b.ReportMetric(timed(func() { must(b, r.Store.IndexBacklog(b.Context())) }).Seconds(), "s-more-to-index")
			r.id = sessionID
			b.ReportMetric(float64(len(r.rows())), "rows")
			b.ReportMetric(float64(timed(func() { must(b, r.Sessions.CatchUp(r.id)) }).Microseconds()), "µs-unchanged")
		})
	}
}

func BenchmarkExport(b *testing.B) {
	for _, size := range []int{28e6, 280e6} {
		r := newRig(b)
		(&terminal{r: r, id: newForger(r).transcript(size, 12, 800)}).bring()
		rows := len(r.rows())
		for _, format := range []export.Format{export.Markdown, export.JSON} {
			b.Run(fmt.Sprintf("%d rows as %s", rows, format), func(b *testing.B) {
				watch(b, func() {
					must(b, r.Export(r.id, export.Options{Format: format, Asides: true}, filepath.Join(r.Home, "export")))
				})
			})
		}
	}
}
