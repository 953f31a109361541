package cli

import (
	"testing"
	"time"
)

func TestTheEstimateLeavesOutTheFirstFilling(t *testing.T) {
	// For 3 s the buffers fill, and the clock hardly moves. Then 1% takes a second.
	const filling = 3 * time.Second
	var p pace
	var estimates int
	for elapsed := redraw; elapsed < 20*time.Second; elapsed += redraw {
		done := min(elapsed, filling).Seconds()*1e-6 + max(0, elapsed-filling).Seconds()/100
		p = append(p, reading{time.Time{}.Add(elapsed), done})
		left, known := p.left()
		if want := (1 - done) * 100; known && (left.Seconds() < 0.9*want || left.Seconds() > 1.1*want) {
			t.Fatalf("after %v it expects %v more, want %.0f s", elapsed, left, want)
		}
		if known {
			estimates++
		}
	}
	if estimates < 100 {
		t.Errorf("only %d of 200 readings gave an estimate", estimates)
	}
}
