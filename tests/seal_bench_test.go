//go:build bench && linux

package tests

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkSeal times a question until it reaches the model, with a seal and without. The two take turns,
// so that both meet the same machine.
func BenchmarkSeal(b *testing.B) {
	for name, intends := range map[string]bool{"from a waiting fork": true, "started on Send": false} {
		b.Run(name, func(b *testing.B) {
			rigs := map[string]*rig{"sealed": newRig(b), "unsealed": newRig(b, unsealed)}
			for _, r := range rigs {
				r.shell("git init -q")
				r.turn("Start")
			}
			samples := map[string][]time.Duration{}
			for round := range 21 {
				for kind, r := range rigs {
					r.intend(intends)
					time.Sleep(time.Second) // The user types.
					text, start := fmt.Sprintf("Why %d?", round), time.Now()
					r.ask(text)
					samples[kind] = append(samples[kind], r.request(text).At.Sub(start))
					r.intend(false)
					r.Model.Drain()
				}
			}
			b.ReportMetric(0, "ns/op")
			for kind, times := range samples {
				b.ReportMetric(medianMillis(times), "ms-"+kind)
			}
		})
	}
}
