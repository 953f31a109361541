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

// subtask is whom a thread belongs to. Unlike a position in the topology, it outlasts a rescaling.
type subtask struct {
	name          string
	order, weight int
}

var coordinator = subtask{name: "coordinator"}

// mostSubtasks is Flink's bound on a vertex's parallelism.
const mostSubtasks = 1 << 15

func (p *process) subtask(at int) subtask {
	if at == trace.None {
		return coordinator
	}
	return p.identify(p.Subtasks[at])
}

func (p *process) identify(s trace.Subtask) subtask {
	return subtask{subtaskName(p.variant.Job.Vertices[s.Vertex].Name, s.Index), 1 + s.Vertex*mostSubtasks + s.Index, s.Weight}
}

func subtaskName(vertex string, index int) string { return fmt.Sprintf("%s[%d]", vertex, index) }

type rowKey struct {
	subtask subtask
	row     row
}

type thread struct {
	id   int
	free time.Duration // from the end of its last slice
}

// firstThread is past any process's ID: viewers take the two for one series.
const firstThread = 1_000_000

func (p *process) slice(s subtask, r row, name string, start, end time.Duration, about args) {
	p.write(event{
		Name: name, Category: "checkpoint", Phase: slice, Time: microsOf(start), Duration: new(microsOf(end - start)),
		Process: p.pid, Thread: p.thread(s, r, start, end), Args: about,
	})
}

// thread finds a thread of the row that is free, since the format lets slices
// nest but not overlap.
func (p *process) thread(s subtask, r row, start, end time.Duration) int {
	key := rowKey{s, r}
	threads := p.rows[key]
	if i := slices.IndexFunc(threads, func(t thread) bool { return t.free <= start }); i >= 0 {
		threads[i].free = end
		return threads[i].id
	}
	id := firstThread + p.threads
	p.threads++
	p.rows[key] = append(threads, thread{id, end})
	name := s.name + " " + rowNames[r]
	if s.weight > 1 {
		name += fmt.Sprintf(" (stands for %d subtasks)", s.weight)
	}
	p.write(event{Name: "thread_name", Phase: metadata, Process: p.pid, Thread: id, Args: args{Name: name}})
	p.write(event{Name: "thread_sort_index", Phase: metadata, Process: p.pid, Thread: id, Args: args{SortIndex: 1 + s.order*int(rowKinds) + int(r)}})
	return id
}
