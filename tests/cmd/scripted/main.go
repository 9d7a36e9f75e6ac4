// Scripted makes a sandbox for tests in other languages. It prints the sandbox as one line of JSON,
// and removes it when its input closes.
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"io"
	"log"
	"os"

	"github.com/asides-app/asides/tests/sandbox"
)

func main() {
	engines := flag.Bool("engines", false, "also install the pinned Codex, Gemini CLI, Kimi Code and OpenCode")
	flag.Parse()
	box, err := sandbox.New()
	if err != nil {
		log.Fatal(err)
	}
	if *engines {
		err = box.AddEngines()
	}
	if err == nil {
		err = json.NewEncoder(os.Stdout).Encode(box)
	}
	if err == nil {
		_, err = io.Copy(io.Discard, os.Stdin)
	}
	if err := errors.Join(err, box.Close()); err != nil {
		log.Fatal(err)
	}
}
