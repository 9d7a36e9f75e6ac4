//go:build bench

package tests

import (
	"fmt"
	"slices"
	"testing"
	"time"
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
				r.intend(true)
				time.Sleep(1500 * time.Millisecond) // The user types.
				r.record(func() { r.window.received = nil })
				text, start := fmt.Sprintf("Why %d?", round), time.Now()
				r.ask(text)
				r.record(func() {
					at := slices.IndexFunc(r.window.received, func(e receivedEvent) bool { return e.Session != nil && e.Session.AsidesRunning > 0 })
					own = append(own, r.window.received[at].at.Sub(start))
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
