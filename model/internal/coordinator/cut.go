package coordinator

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Cut is where a completed checkpoint divides one channel's stream.
type Cut struct {
	Read    int64 // by the receiver, before its snapshot
	Written int64 // by the sender, before its own
}

// Cuts are by channel. Channels are numbered so that each task's inputs, and
// its outputs, are in rising order.
func (cp *Checkpoint) Cuts(topology trace.Topology) []Cut {
	cuts := make([]Cut, len(topology.Channels))
	seen := make([]struct{ in, out int }, len(topology.Subtasks))
	for i, c := range topology.Channels {
		cuts[i] = Cut{cp.Acks[c.To].Read[seen[c.To].in], cp.Acks[c.From].Written[seen[c.From].out]}
		seen[c.To].in++
		seen[c.From].out++
	}
	return cuts
}

// CutError is a channel on which a checkpoint would lose or repeat data.
type CutError struct {
	Channel  int
	From, To int64 // in the channel's stream
	Lost     bool
}

func (e *CutError) Error() string {
	what := "processed twice"
	if e.Lost {
		what = "lost"
	}
	return fmt.Sprintf("a restore would have bytes %d to %d %s", e.From, e.To, what)
}

// CheckCut holds a completed checkpoint to its promise, from the snapshots
// alone: on each channel, the persisted ranges tile all that the sender had
// written and the receiver had not read. With atLeastOnce the receiver may
// instead be ahead.
func (cp *Checkpoint) CheckCut(topology trace.Topology, atLeastOnce bool) *CutError {
	cuts := cp.Cuts(topology)
	for _, output := range []bool{false, true} { // a channel's input comes first
		for _, ack := range cp.Acks {
			for _, r := range ack.Persisted {
				if r.Output != output {
					continue
				}
				covered := &cuts[r.Channel].Read
				if r.Pos != *covered {
					return gap(r.Channel, *covered, r.Pos)
				}
				if *covered += r.Size; *covered > cuts[r.Channel].Written {
					return gap(r.Channel, *covered, cuts[r.Channel].Written)
				}
			}
		}
	}
	for i, cut := range cuts {
		if cut.Read < cut.Written || cut.Read > cut.Written && !atLeastOnce {
			return gap(i, cut.Read, cut.Written)
		}
	}
	return nil
}

// gap is the fault where a stream is covered up to one place and goes on at another.
func gap(channel int, covered, next int64) *CutError {
	return &CutError{Channel: channel, From: min(covered, next), To: max(covered, next), Lost: covered < next}
}
