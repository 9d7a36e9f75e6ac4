package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/uuid"
)

func must(errs ...error) {
	for _, err := range errs {
		if err != nil {
			log.Fatal(err)
		}
	}
}

type record = map[string]any

// forger writes long transcripts. The records are those of a real one, and the text is that of Go's
// standard library: comments for prose, and files for the output of tools.
type forger struct {
	*rand.Rand
	folder      string
	samples     map[string]record
	prose, code string

	out     *bufio.Writer
	written int
	parent  any
}

func newForger(original string) *forger {
	text, err := os.ReadFile(original)
	must(err)
	f := &forger{Rand: rand.New(rand.NewPCG(3, 4)), folder: filepath.Dir(original), samples: map[string]record{}}
	for line := range strings.Lines(string(text)) {
		var sample record
		must(json.Unmarshal([]byte(line), &sample))
		if kind := sample["type"].(string); f.samples[kind] == nil {
			f.samples[kind] = sample
		}
	}
	root, err := exec.Command("go", "env", "GOROOT").Output()
	must(err)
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
	must(headErr, restErr, err)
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

// transcript writes turns of up to so many calls until it has the size.
func (f *forger) transcript(size, calls, answer int) {
	file, err := os.Create(filepath.Join(f.folder, uuid.NewString()+".jsonl"))
	must(err)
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
	must(f.out.Flush(), file.Close())
}
