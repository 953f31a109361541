package coordinator

import (
	"fmt"
	"iter"

	"github.com/ckptsim/ckptsim/model/internal/network"
)

// Cut is where a completed checkpoint divides one channel's stream.
type Cut struct {
	Read    int64 // by the receiver, before its snapshot
	Written int64 // by the sender, before its own
	// Watermarks are those in between.
	Watermarks []network.InBand
}

// RecordBytes is what lies in the cut, less its watermarks. The channel has so many real streams.
func (c Cut) RecordBytes(streams int64) int64 {
	return max(0, c.Written-c.Read-int64(len(c.Watermarks))*network.WatermarkSize*streams)
}

// Cuts returns the cut of each of the job's channels.
func (cp *Checkpoint) Cuts(channels int) []Cut {
	cuts := make([]Cut, channels)
	for _, ack := range cp.Acks {
		for _, p := range ack.Read {
			cuts[p.Channel].Read = p.Pos
		}
		for _, p := range ack.Written {
			cuts[p.Channel].Written = p.Pos
		}
		for _, m := range ack.Watermarks {
			cuts[m.Channel].Watermarks = append(cuts[m.Channel].Watermarks, m)
		}
	}
	return cuts
}

// persisted gives each channel's ranges in the order of its stream.
func (cp *Checkpoint) persisted() iter.Seq[network.Range] {
	return func(yield func(network.Range) bool) {
		for _, output := range []bool{false, true} { // what the receiver held is the older part
			for _, ack := range cp.Acks {
				for _, r := range ack.Persisted {
					if r.Output == output && !yield(r) {
						return
					}
				}
			}
		}
	}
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

// CheckCut checks, from the snapshots alone, that a completed checkpoint is a
// consistent cut. On each channel, the persisted ranges must cover exactly what
// the sender had written and the receiver had not read. With atLeastOnce the
// receiver may instead be ahead of the sender.
func (cp *Checkpoint) CheckCut(channels int, atLeastOnce bool) *CutError {
	cuts := cp.Cuts(channels)
	for r := range cp.persisted() {
		covered := &cuts[r.Channel].Read
		if r.Pos != *covered {
			return gap(int(r.Channel), *covered, r.Pos)
		}
		if *covered += r.Size; *covered > cuts[r.Channel].Written {
			return gap(int(r.Channel), *covered, cuts[r.Channel].Written)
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
