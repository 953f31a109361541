package task

import (
	"math"

	"github.com/ckptsim/ckptsim/model/internal/network"
)

// emitter is the output of the element in hand. No mail runs until all of it is
// written, however long the pool makes that take.
type emitter struct {
	owed    int64 // records, each to every edge
	edge    int   // the writer that the next one goes to next
	blocked bool  // that writer is in the middle of it
}

// quietOutput is how many next output records are quiet on every edge.
func (t *Task) quietOutput() int64 {
	quiet := int64(math.MaxInt32)
	if t.carried != nil {
		if quiet = min(quiet, t.carried.skip); quiet == 0 {
			return 0 // before the writers book what the mark would undo
		}
	}
	for _, w := range t.writers {
		quiet = min(quiet, w.Quiet())
	}
	return quiet
}

// emit writes what is owed, and reports false if it must wait for a buffer.
func (t *Task) emit() bool {
	e := &t.emitter
	for e.owed > 0 {
		if !e.blocked {
			if quiet := min(e.owed, t.quietOutput()); quiet > 0 {
				t.skipOutput(quiet)
				e.owed -= quiet
				continue
			}
			t.meter.Emitted++
			t.markNext()
		}
		if e.blocked = !writeAll(t.writers, &e.edge); e.blocked {
			return false
		}
		e.owed--
	}
	return true
}

func (t *Task) skipOutput(n int64) {
	for _, w := range t.writers {
		w.Skip(n)
	}
	t.meter.Emitted += n
	if t.carried != nil {
		t.carried.skip -= n
	}
}

// writeAll writes one record to each writer from next on, until one blocks.
func writeAll(writers []*network.Writer, next *int) bool {
	for ; *next < len(writers); *next++ {
		if !writers[*next].Write() {
			return false
		}
	}
	*next = 0
	return true
}
