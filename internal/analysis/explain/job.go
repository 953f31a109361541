package explain

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

func (r *recorder) vertex(subtask int) model.Vertex {
	return r.job.Vertices[r.Subtasks[subtask].Vertex]
}

func (r *recorder) name(subtask int) string {
	if subtask == trace.None {
		return ""
	}
	return subtaskName(r.vertex(subtask).Name, r.Subtasks[subtask].Index)
}

func subtaskName(vertex string, index int) string { return fmt.Sprintf("%s[%d]", vertex, index) }

func (r *recorder) vertexName(subtask int) string {
	if subtask == trace.None {
		return ""
	}
	return r.vertex(subtask).Name
}

func (r *recorder) edge(ch int) model.Input {
	return r.vertex(r.Channels[ch].To).Inputs[r.Channels[ch].Input]
}

func (r *recorder) recordSize(ch int) model.Bytes {
	return model.Bytes(r.JobEdges[r.Channels[ch].Edge].RecordSize)
}

// onAllLike turns the bytes of one real channel into those that a real subtask at
// its end has on all the channels for which it stands in a reduced run.
func (r *recorder) onAllLike(ch, subtask int, bytes int64) int64 {
	return bytes * int64(r.Channels[ch].Count) / int64(r.Subtasks[subtask].Weight)
}

// outputSize is the most that one record of a subtask's chain puts on one of its edges.
func (r *recorder) outputSize(subtask int) (size model.Bytes) {
	for _, e := range r.JobEdges {
		if e.From == r.Subtasks[subtask].Vertex {
			size = max(size, model.Bytes(max(1, e.Selectivity)*float64(e.RecordSize)))
		}
	}
	return size
}

// own picks a subtask's value from none, one for all, or one for each.
func own(values []time.Duration, index int) time.Duration {
	if len(values) == 0 {
		return 0
	}
	return values[min(index, len(values)-1)]
}

// during is what a subtask did from the trigger to the checkpoint's end.
func (r *recorder) during(subtask int) work {
	return between(r.subtasks[subtask].atStart, r.subtasks[subtask].atEnd)
}

// downstream marks a subtask and all that its records can reach.
func (r *recorder) downstream(subtask int) []bool {
	below := make([]bool, len(r.Subtasks))
	below[subtask] = true
	// Vertices are in any order, so one pass may not reach them all.
	for grew := true; grew; {
		grew = false
		for _, c := range r.Channels {
			if below[c.From] && !below[c.To] {
				below[c.To], grew = true, true
			}
		}
	}
	return below
}

// bottleneck is the busiest subtask downstream of a backpressured one. It is
// None if even that one mostly waited, as behind a slow network.
func (r *recorder) bottleneck(subtask int) int {
	below, busiest, most := r.downstream(subtask), trace.None, 0.5
	for i := range below {
		if busy := r.during(i).busy(); below[i] && i != subtask && busy > most {
			busiest, most = i, busy
		}
	}
	return busiest
}
