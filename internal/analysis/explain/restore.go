package explain

import (
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
)

// After a restore, each channel first carries the in-flight data of the restored
// checkpoint, and then a marker. A channel whose marker has come stays blocked
// until all the others' markers have, so not even an unaligned barrier gets through.

// countRestored notes, at the trigger, how many restored records each subtask has yet to read.
func (r *recorder) countRestored() {
	for ch, c := range r.Channels {
		if r.subtasks[c.To].restoredFrom == 0 {
			continue
		}
		if bytes, found := r.bytesBefore(ch, func(item trace.Item) bool { return item.Kind == trace.RecoveryMarker }); found {
			s := &r.subtasks[c.To]
			s.recovering = true
			s.restored += r.onAllLike(ch, c.To, bytes) / int64(r.recordSize(ch))
		}
	}
}

// heldByRecovery reports whether a channel is blocked now, and not by an earlier checkpoint.
func (r *recorder) heldByRecovery(ch int) bool {
	return r.subtasks[r.Channels[ch].To].recovering && r.channels[ch].heldSince == 0 && r.view.Channel(ch).Blocked
}

// findRecovery is for a barrier that waited while its receiver read restored data.
func (r *reading) findRecovery(m *moment) (finding, bool) {
	s := &r.subtasks[m.subtask]
	if m.channel == trace.None || !s.recovering || m.wait != forQueue && !m.heldByRecovery {
		return finding{}, false
	}
	w := between(m.from, m.to)
	left := s.restored - (m.from.Records - s.atStart.Records)
	if 2*left < w.records || w.records == 0 && !m.heldByRecovery || w.share(trace.Idle) > 0.5 {
		return finding{}, false
	}
	behind, bottleneck := r.drained(m, w)
	how := "a barrier cannot pass that data"
	if m.heldByRecovery {
		how = "its channel stays blocked until the other channels have delivered theirs"
	}
	return found(Recovery, bottleneck, "%s waited %s for %s to work off the in-flight data restored from checkpoint %d, as %s: it was %s",
		r.subject(m), units.Duration(m.took()), r.name(m.subtask), s.restoredFrom, how, behind), true
}
