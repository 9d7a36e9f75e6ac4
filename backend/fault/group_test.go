package fault

import (
	"sync/atomic"
	"testing"
)

func TestWorkMayStartWhileAGroupIsWaitedFor(t *testing.T) {
	const rounds = 1000
	var finished atomic.Int32
	for range rounds {
		var group Group
		started := make(chan struct{})
		go func() {
			group.Go("outer", func() {
				group.Go("inner", func() { finished.Add(1) })
			})
			close(started)
		}()
		group.Wait()
		<-started
		group.Wait()
	}
	if finished.Load() != rounds {
		t.Errorf("%d of %d had finished", finished.Load(), rounds)
	}
}
