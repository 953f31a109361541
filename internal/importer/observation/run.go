package observation

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// Flink keeps a minute of the mailbox's probes.
const (
	probeGap   = time.Second
	keptProbes = 60
)

// Run simulates a job that never restarts, and watches it as an import watches a real one. Its
// counters are those after the job's Warmup.
func Run(ctx context.Context, job model.Job, options model.Options) (*Job, *model.Result, error) {
	w := &watcher{job: job}
	result, err := model.Run(trace.With(ctx, w), job, options)
	if err != nil {
		return nil, nil, err
	}
	j, byName := &Job{Sampled: true}, map[string]*Vertex{}
	for _, v := range job.Vertices {
		byName[v.Name] = &Vertex{Name: v.Name, Counted: true, Mailbox: Mailbox{Known: true}, Acks: make([][]*dump.Ack, len(result.Checkpoints))}
		j.Vertices = append(j.Vertices, byName[v.Name])
	}
	for i, s := range w.subtasks {
		v := j.Vertices[s.Vertex]
		v.Subtasks = append(v.Subtasks, slices.Repeat([]Subtask{w.counters(i)}, s.Weight)...)
		v.Mailbox.add(num.Last(w.waits[i], keptProbes), float64(s.Weight)/float64(job.Vertices[s.Vertex].Parallelism))
	}
	for i, c := range result.Checkpoints {
		j.History = append(j.History, checkpointOf(c))
		for _, s := range c.Subtasks {
			byName[s.Vertex].Acks[i] = append(byName[s.Vertex].Acks[i], ackOf(s))
		}
	}
	return j, result, nil
}

// watcher is the [trace.Observer] that reads the counters and posts the probes.
type watcher struct {
	job      model.Job
	view     trace.View
	subtasks []trace.Subtask
	before   []trace.Thread
	waits    [][]num.Seconds
}

func (w *watcher) Event(trace.Event) {}

func (w *watcher) Begin(topology trace.Topology, view trace.View) {
	w.view, w.subtasks = view, topology.Subtasks
	w.before, w.waits = make([]trace.Thread, len(w.subtasks)), make([][]num.Seconds, len(w.subtasks))
	for i := range w.subtasks {
		view.At(w.job.Warmup, func() { w.before[i] = view.Subtask(i) })
		var probe func()
		probe = func() {
			posted := view.Now()
			view.Mail(i, func() {
				w.waits[i] = append(w.waits[i], (view.Now() - posted).Seconds())
				view.At(view.Now()+probeGap, probe)
			})
		}
		view.At(max(probeGap, w.job.Duration-5*keptProbes*probeGap), probe)
	}
}

func (w *watcher) counters(i int) Subtask {
	before, now := w.before[i], w.view.Subtask(i)
	s := Subtask{Span: (w.job.Duration - w.job.Warmup).Seconds(), Busy: num.Known(0), Backpressured: num.Known(0)}
	for a := range trace.Activity(trace.Activities) {
		if share := num.Ratio((now.Spent[a] - before.Spent[a]).Seconds(), s.Span); a.Busy() {
			s.Busy.Value += share
		} else if a == trace.SoftBlocked || a == trace.HardBlocked {
			s.Backpressured.Value += share
		}
	}
	s.Idle = num.Known(max(0, 1-s.Busy.Value-s.Backpressured.Value))
	s.Handled, s.Written = num.Ratio(float64(now.Records-before.Records), s.Span), num.Ratio(float64(now.Emitted-before.Emitted), s.Span)
	return s
}

// add takes in one subtask's waits, as a share of the vertex.
func (m *Mailbox) add(waits []num.Seconds, share float64) {
	if len(waits) == 0 {
		return
	}
	waits = slices.Sorted(slices.Values(waits))
	part := func(q float64) num.Seconds { return float64(share * stat.Quantile(q, stat.Empirical, waits, nil)) }
	m.Mean += float64(share * num.Mean(waits))
	m.Median, m.P75, m.P90, m.Longest = m.Median+part(0.5), m.P75+part(0.75), m.P90+part(0.9), m.Longest+part(1)
}

func checkpointOf(c model.Checkpoint) dump.Checkpoint {
	return dump.Checkpoint{
		ID: c.ID, Trigger: dump.Number(c.Trigger), Duration: dump.Number(c.Duration),
		Status:  map[model.Status]string{model.Completed: "COMPLETED", model.Failed: "FAILED", model.InProgress: "IN_PROGRESS"}[c.Status],
		Failure: num.Pick(c.FailureReason == model.ReasonExpired, dump.Expired, ""),
		Size:    dump.Number(c.SizeBytes), Uploaded: num.Known(float64(c.CheckpointedBytes)), Persisted: dump.Number(c.PersistedBytes),
	}
}

func ackOf(s model.Subtask) *dump.Ack {
	ack := &dump.Ack{
		Index: s.Index, Status: "completed", Duration: dump.Number(s.EndToEnd), StartDelay: dump.Number(s.StartDelay),
		Size: dump.Number(s.SizeBytes), Checkpointed: num.Known(float64(s.CheckpointedBytes)),
	}
	ack.Phases.Sync, ack.Phases.Async = dump.Number(s.Sync), dump.Number(s.Async)
	ack.Alignment.Duration, ack.Alignment.Persisted = dump.Number(s.Alignment), dump.Number(s.PersistedBytes)
	return ack
}
