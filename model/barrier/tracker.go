package barrier

import (
	"cmp"
	"slices"
)

// tracker is Flink's CheckpointBarrierTracker, for at-least-once: it counts
// each checkpoint's barriers, and snapshots at the last.
type tracker struct {
	sub    Subtask
	open   []count // by rising ID
	newest ID
}

type count struct {
	id      ID
	arrived int
}

// maxTracked is how many checkpoints Flink counts barriers for.
const maxTracked = 50

func (t *tracker) Handle(e Event) {
	switch e.Kind {
	case Trigger:
		t.sub.Snapshot(e.Checkpoint, everywhere(Style{}))
	case Arrived:
		t.onBarrier(e.Checkpoint)
	case Cancelled:
		t.onCancelMarker(e.Checkpoint.ID)
	default:
	}
}

func (t *tracker) onBarrier(cp Checkpoint) {
	if cp.ID > t.newest {
		t.newest = cp.ID
		t.open = append(t.open[max(0, len(t.open)+1-maxTracked):], count{id: cp.ID})
	}
	i, found := t.find(cp.ID)
	if !found {
		return
	}
	t.open[i].arrived++
	if t.open[i].arrived == t.sub.Inputs() {
		t.open = t.open[i+1:] // older ones can no longer complete
		t.sub.Snapshot(cp, everywhere(Style{}))
	}
}

// onCancelMarker aborts a checkpoint and the older ones that are still open.
func (t *tracker) onCancelMarker(id ID) {
	i, found := t.find(id)
	for _, older := range t.open[:i] {
		t.sub.Abort(older.id)
	}
	t.open = t.open[i:]
	if found {
		t.open = t.open[1:]
	}
	if found || id > t.newest {
		t.newest = max(t.newest, id)
		t.sub.Abort(id)
	}
}

func (t *tracker) find(id ID) (int, bool) {
	return slices.BinarySearchFunc(t.open, id, func(c count, id ID) int { return cmp.Compare(c.id, id) })
}
