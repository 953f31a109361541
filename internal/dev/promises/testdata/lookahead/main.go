// Lookahead is ckptsim with a fifth barrier policy.
//
// Flink's timeout finds out that a barrier is stuck by waiting for it. Under this
// policy a source looks at its queues instead, and goes unaligned at once if they
// are deep.
package main

import (
	"os"

	"github.com/ckptsim/ckptsim/cmd/ckptsim/cli"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// deepQueue is the bytes in one subpartition from which a barrier overtakes.
const deepQueue = 128 << 10

type lookahead struct {
	subtask barrier.Subtask
	// Flink's handler follows whichever barriers it gets, so it can do the rest.
	flink barrier.Policy
}

func (p lookahead) Handle(e barrier.Event) {
	if e.Kind == barrier.Trigger && !e.Checkpoint.Savepoint && p.backpressured() {
		p.subtask.Snapshot(e.Checkpoint, func(int) barrier.Style { return barrier.Style{Overtakes: true} })
		return
	}
	p.flink.Handle(e)
}

func (p lookahead) backpressured() bool {
	for out := range p.subtask.Outputs() {
		if p.subtask.OutputBytes(out) >= deepQueue {
			return true
		}
	}
	return false
}

func main() {
	os.Exit(cli.Main(barrier.Spec{
		Name:     "lookahead",
		Persists: true,
		New: func(s barrier.Subtask) barrier.Policy {
			return lookahead{subtask: s, flink: barrier.Aligned().New(s)}
		},
	}))
}
