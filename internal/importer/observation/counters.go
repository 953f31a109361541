package observation

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
)

// subtasksOf returns a vertex's subtasks by index. Where Flink did not list them
// all, or has no counters for them, each gets an even share of the vertex's.
func subtasksOf(r *dump.Reading, v int) []dump.Subtask {
	whole := r.Job.Vertices[v]
	all, listed := make([]dump.Subtask, whole.Parallelism), 0
	if reply := r.Vertices[v].Subtasks; reply != nil {
		for _, s := range reply.Subtasks {
			if s.Index >= 0 && s.Index < len(all) {
				all[s.Index] = s
				listed++
			}
		}
	}
	if listed == 0 {
		for i := range all {
			all[i].Duration, all[i].Metrics = whole.Duration, combine(whole.Metrics, whole.Metrics, func(x, _ float64) float64 { return x / float64(len(all)) })
		}
	}
	return all
}

// combine applies f to each pair of counters.
func combine(a, b dump.Counters, f func(a, b float64) float64) dump.Counters {
	count := func(a, b dump.Number) dump.Number { return dump.Number(f(float64(a), float64(b))) }
	time := func(a, b dump.Optional) dump.Optional {
		if !a.Known || !b.Known {
			return dump.Optional{}
		}
		return num.Known(max(0, f(a.Value, b.Value)))
	}
	a.ReadBytes, a.WriteBytes = count(a.ReadBytes, b.ReadBytes), count(a.WriteBytes, b.WriteBytes)
	a.ReadRecords, a.WriteRecords = count(a.ReadRecords, b.ReadRecords), count(a.WriteRecords, b.WriteRecords)
	a.Busy, a.Idle, a.Backpressured = time(a.Busy, b.Busy), time(a.Idle, b.Idle), time(a.Backpressured, b.Backpressured)
	return a
}

// since is what a subtask did between two readings.
func since(before, now dump.Subtask) dump.Subtask {
	now.Metrics = combine(now.Metrics, before.Metrics, func(a, b float64) float64 { return a - b })
	now.Duration -= before.Duration
	return now
}

// spanOf is the time that a subtask's counters cover. They are some seconds
// older than its duration, so their own sum is the better clock.
func spanOf(s dump.Subtask) num.Seconds {
	if m := s.Metrics; m.Busy.Known && m.Idle.Known && m.Backpressured.Known {
		return (m.Busy.Value + m.Idle.Value + m.Backpressured.Value) / 1000
	}
	return num.FromMillis(s.Duration)
}

// whyNoSample says why two readings cannot be subtracted, if they cannot.
func whyNoSample(before, now *dump.Reading) string {
	const leastSpan num.Seconds = 0.1
	sameShape := func(a, b dump.JobVertex) bool { return a.ID == b.ID && a.Parallelism == b.Parallelism }
	if !slices.EqualFunc(before.Job.Vertices, now.Job.Vertices, sameShape) {
		return "the job was rescaled between the readings"
	}
	for v, reply := range now.Job.Vertices {
		old := subtasksOf(before, v)
		for i, s := range subtasksOf(now, v) {
			change := since(old[i], s)
			switch m := change.Metrics; {
			case reply.Status == "FINISHED":
			case s.Attempt != old[i].Attempt || min(m.ReadRecords, m.WriteRecords, m.ReadBytes, m.WriteBytes) < 0:
				return "the job restarted between the readings"
			case now.Job.State != "RUNNING" && now.Job.State != "" && spanOf(change) < leastSpan:
				return "the job was not running"
			case !s.Metrics.Fetched() || !old[i].Metrics.Fetched():
				return "a reading lacks counters"
			case spanOf(change) < leastSpan:
				return "Flink did not refresh its counters between the readings"
			}
		}
	}
	return ""
}

// readCounters turns counters into rates: since the earlier reading, if there is one.
func (v *Vertex) readCounters(now, earlier *dump.Reading, index int) {
	replies := subtasksOf(now, index)
	fetched := num.Filter(replies, func(s dump.Subtask) bool { return s.Metrics.Fetched() && spanOf(s) > 0 })
	v.Counted = len(fetched) > 0
	v.Listed = now.Vertices[index].Subtasks != nil && len(now.Vertices[index].Subtasks.Subtasks) > 0
	v.Subtasks = make([]Subtask, len(replies))
	var old []dump.Subtask
	if earlier != nil {
		old = subtasksOf(earlier, index)
	}
	for i, s := range replies {
		switch {
		case v.Finished:
			v.Subtasks[i] = Subtask{Span: spanOf(s), Busy: num.Known(0), Backpressured: num.Known(0), Idle: num.Known(1)}
		case old != nil:
			v.Subtasks[i] = ratesOf(since(old[i], s))
		case s.Metrics.Fetched() && spanOf(s) > 0:
			v.Subtasks[i] = ratesOf(s)
		case v.Counted: // its TaskManager did not answer; a sibling stands in
			v.Subtasks[i] = ratesOf(fetched[0])
		}
		v.Subtasks[i].TaskManager = s.TaskManager
	}
	v.readLastMinute(now.Vertices[index].Backpressure)
}

func ratesOf(reply dump.Subtask) Subtask {
	m, span := reply.Metrics, spanOf(reply)
	rate := func(n dump.Number) float64 { return num.Ratio(float64(n), span) }
	share := func(ms dump.Optional) dump.Optional {
		return dump.Optional{Value: min(1, num.Ratio(ms.Value/1000, span)), Known: ms.Known}
	}
	return Subtask{
		Span: span, Read: rate(m.ReadRecords), Written: rate(m.WriteRecords), ReadBytes: rate(m.ReadBytes), SentBytes: rate(m.WriteBytes),
		Busy: share(m.Busy), Backpressured: share(m.Backpressured), Idle: share(m.Idle),
	}
}

func (v *Vertex) readLastMinute(reply *dump.Backpressure) {
	if reply == nil || reply.Status != "ok" || v.Finished {
		return
	}
	for _, s := range reply.Subtasks {
		if s.Index >= 0 && s.Index < len(v.Subtasks) && s.Busy.Value <= 1 && s.Backpressured.Value <= 1 {
			v.Subtasks[s.Index].BusyNow, v.Subtasks[s.Index].BackpressuredNow = s.Busy, s.Backpressured
		}
	}
}
