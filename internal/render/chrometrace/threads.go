package chrometrace

import (
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// row is one kind of thread that a subtask or the coordinator has.
type row int

const (
	eventsRow row = iota
	phasesRow
	snapshotRow // it overlaps the alignment of an unaligned checkpoint
	barriersRow
	rowKinds
)

var rowNames = [rowKinds]string{"events", "checkpoints", "snapshots", "incoming barriers"}

type rowKey struct {
	subtask int
	row     row
}

type thread struct {
	id   int
	free time.Duration // from the end of its last slice
}

// firstThread is past any process's ID: viewers take the two for one series.
const firstThread = 1_000_000

func (p *process) slice(subtask int, r row, name string, start, end time.Duration, about args) {
	p.write(event{
		Name: name, Category: "checkpoint", Phase: slice, Time: microsOf(start), Duration: new(microsOf(end - start)),
		Process: p.pid, Thread: p.thread(subtask, r, start, end), Args: about,
	})
}

// thread finds a thread of the row that is free, since the format lets slices
// nest but not overlap.
func (p *process) thread(subtask int, r row, start, end time.Duration) int {
	key := rowKey{subtask, r}
	threads := p.rows[key]
	if i := slices.IndexFunc(threads, func(t thread) bool { return t.free <= start }); i >= 0 {
		threads[i].free = end
		return threads[i].id
	}
	id := firstThread + p.threads
	p.threads++
	p.rows[key] = append(threads, thread{id, end})
	name := p.name(subtask) + " " + rowNames[r]
	if subtask != trace.None && p.Subtasks[subtask].Weight > 1 {
		name += fmt.Sprintf(" (stands for %d subtasks)", p.Subtasks[subtask].Weight)
	}
	p.write(event{Name: "thread_name", Phase: metadata, Process: p.pid, Thread: id, Args: args{Name: name}})
	p.write(event{Name: "thread_sort_index", Phase: metadata, Process: p.pid, Thread: id, Args: args{SortIndex: 1 + (subtask+1)*int(rowKinds) + int(r)}})
	return id
}
