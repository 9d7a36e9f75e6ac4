//go:build bench

package tests

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/asides-app/asides/backend/chat"
	"github.com/asides-app/asides/tests/model"
)

func medianMillis(samples []time.Duration) float64 {
	slices.Sort(samples)
	return float64(samples[len(samples)/2].Microseconds()) / 1000
}

// BenchmarkOwnCodeBeforeTheQuestion times SendAside's call until the question has been written to a
// waiting fork, which is when the session first counts the aside as running.
func BenchmarkOwnCodeBeforeTheQuestion(b *testing.B) {
	for _, turns := range []int{2, 300} {
		b.Run(fmt.Sprint(turns, " turns"), func(b *testing.B) {
			r := newRig(b)
			for turn := range turns {
				r.turn(fmt.Sprint(turn, filler(650)))
				r.Model.Drain()
			}
			var own, whole []time.Duration
			for round := range 21 {
				r.Asides.Intend(r.id, true)
				time.Sleep(1500 * time.Millisecond) // The user types.
				r.record(func() { r.events = nil })
				text, start := fmt.Sprintf("Why %d?", round), time.Now()
				r.ask(text)
				r.record(func() {
					at := slices.IndexFunc(r.events, func(e named) bool { return e.Session != nil && e.Session.AsidesRunning > 0 })
					own = append(own, r.events[at].at.Sub(start))
				})
				whole = append(whole, r.request(text).At.Sub(start))
				r.Model.Drain()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(medianMillis(own), "ms-to-write")
			b.ReportMetric(float64(slices.Max(own).Microseconds())/1000, "ms-to-write-worst")
			b.ReportMetric(medianMillis(whole), "ms-to-model")
		})
	}
}

// BenchmarkMemoryOverALongDay runs 2,000 turns and 500 asides, and reports the backend's live heap,
// goroutines and open files after the first fifth and at the end.
func BenchmarkMemoryOverALongDay(b *testing.B) {
	r := newRig(b)
	r.Model.On("", model.Reply{Thinking: "Let me see.", Text: filler(100)})
	self := process.Process{Pid: int32(os.Getpid())}
	for turn := 1; turn <= 2000; turn++ {
		if r.turn(fmt.Sprint("Turn ", turn)); turn%4 == 0 {
			must(b, r.Asides.Ask(chat.SideQuestion{SessionID: r.id, Text: "Why?"}))
		}
		if turn%200 == 0 {
			r.turn("/compact")
		}
		r.Model.Drain()
		r.record(func() { r.events, r.alerts = nil, nil })
		if when := map[int]string{400: "early", 2000: "end"}[turn]; when != "" {
			r.Model.Forget()
			runtime.GC()
			runtime.GC()
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			files, _ := self.NumFDs()
			b.ReportMetric(float64(memory.HeapAlloc)/(1<<20), "heap-MB-"+when)
			b.ReportMetric(float64(runtime.NumGoroutine()), "goroutines-"+when)
			b.ReportMetric(float64(files), "files-"+when)
		}
	}
}
