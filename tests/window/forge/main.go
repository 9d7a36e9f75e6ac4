// Forge writes long Claude Code transcripts beside a real one, for benchmarks. It takes the real
// one's path. One transcript has the given size, and several have sizes spread around it.
package main

import "flag"

func main() {
	count := flag.Int("count", 1, "how many transcripts")
	size := flag.Float64("bytes", 150e3, "their mean size")
	calls := flag.Int("calls", 12, "the most tool calls in a turn")
	answer := flag.Int("answer", 800, "the mean length of an answer")
	flag.Parse()
	f := newForger(flag.Arg(0))
	for range *count {
		spread := 1.0
		if *count > 1 {
			spread = f.ExpFloat64()
		}
		f.transcript(1+int(spread**size), *calls, *answer)
	}
}
