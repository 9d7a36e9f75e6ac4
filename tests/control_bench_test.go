//go:build bench

package tests

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/asides-app/asides/tests/model"
)

func BenchmarkControl(b *testing.B) {
	for _, sessions := range []int{200, 2000} {
		r := newRig(b)
		for i := 1; i < sessions; i++ {
			must(b, r.Sessions.Rename(r.newSession("claude").ID, filler(12)))
		}
		address := r.serveControl()
		r.Model.On("Work", model.Reply{Gate: "never"})
		r.send("Work")
		r.request("Work")
		measure := func(name string, work func(b *testing.B)) {
			b.Run(fmt.Sprintf("%s/sessions=%d", name, sessions), func(b *testing.B) {
				for b.Loop() {
					work(b)
				}
			})
		}
		measure("list", func(b *testing.B) {
			status, _ := fetch(b, http.MethodGet, address.URL+"/sessions", "", bearer(address))
			wantEqual(b, "status", status, http.StatusOK)
		})
		measure("asides-sessions", func(*testing.B) { r.asides(0, "", "sessions") })
		// The agent is busy, so each message is queued. It is then taken out, to keep the queue at one.
		unqueue := func(b *testing.B) {
			b.StopTimer()
			queue, err := r.Store.Queue(r.id)
			must(b, err)
			must(b, r.Sessions.CancelQueued(r.id, queue[0].ID))
			b.StartTimer()
		}
		text := filler(sessions)
		measure("peer-message", func(b *testing.B) { must(b, r.peer().Send(b.Context(), r.id, text)); unqueue(b) })
		measure("asides-peer-message", func(b *testing.B) { r.asides(0, "", "peer-message", r.id, text); unqueue(b) })
		measure("asides-version", func(*testing.B) { r.asides(0, "", "--version") })
	}
}

// BenchmarkOpenVendor is the account's share of the time from Send to an aside's request.
func BenchmarkOpenVendor(b *testing.B) {
	r := newRig(b, withEnv("DEEPSEEK_API_KEY="+vendorKey))
	r.moveTo("deepseek")
	for b.Loop() {
		_, err := r.Accounts.Open("deepseek")
		must(b, err)
	}
}
