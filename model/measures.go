package model

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

// measures is what a run keeps on its way, for the figures that sum it up.
type measures struct {
	// window is where the measured time under the current plan began; nil in the warm-up.
	window   *window
	tallies  []tally // by vertex
	latency  histogram
	lags     []lagTracker
	failures int
}

type window struct {
	from    time.Duration
	meters  []task.Meter
	reached []progress
}

// tally is what a vertex's real subtasks have done after the warm-up. Its times are in nanoseconds.
type tally struct {
	records, useful      float64
	intake               float64
	busy, blocked, lived float64
	busiest              float64 // see [Load]; under the last plan
}

// progress is the records that count as a subtask's throughput, less those that were rolled back.
type progress int64

func (p *plan) progressOf(subtask int, state task.State) progress {
	if p.tasks[subtask].Source != nil {
		return progress(state.Emitted)
	}
	return progress(state.Processed)
}

// furthest is how far a subtask has ever got. What it does below that is redone work.
func (d *deployment) furthest(subtask int) progress {
	return max(d.reached[subtask], d.progressOf(subtask, d.tasks[subtask].State()))
}

func (p *plan) newResult() *Result {
	detail := Full
	if p.reduction != nil {
		detail = Reduced
	}
	return &Result{
		Policy:           p.Policy.Name,
		Detail:           detail,
		Reduction:        p.reduction,
		Outcome:          JobRunning,
		Throughput:       map[string]Rate{},
		UsefulThroughput: map[string]Rate{},
		Vertices:         map[string]Load{},
		Lag:              map[string]Lag{},
		Queues:           map[string]Queue{},
		Restarts:         []Restart{},
		Recoveries:       []Recovery{},
		Checkpoints:      []Checkpoint{},
	}
}

func (s *simulation) startMeasuring() {
	s.measures.tallies = make([]tally, len(s.plan.Vertices))
	s.clock.At(s.plan.Warmup, func() {
		s.measures.window = &window{}
		s.openWindow()
		s.updateQueues(func(q *Queue, records int64) { q.AfterWarmup = records })
	})
	s.startLag()
	s.every(queueSteps, s.sampleQueues)
}

// openWindow starts to measure the current plan's subtasks, unless the job is warming up.
func (s *simulation) openWindow() {
	if s.measures.window != nil {
		s.measures.window = s.readMeters()
	}
}

func (s *simulation) readMeters() *window {
	d := s.current
	w := &window{from: s.clock.Now(), reached: make([]progress, len(d.tasks))}
	for i, t := range d.tasks {
		t.Thread()
		w.reached[i] = d.furthest(i)
	}
	w.meters = slices.Clone(d.meters)
	return w
}

// closeWindow adds what has happened since it was opened to the tallies.
func (s *simulation) closeWindow() {
	then, now := s.measures.window, s.readMeters()
	if then == nil || then.from == now.from {
		return
	}
	for vertex := range s.measures.tallies {
		t, subtasks := &s.measures.tallies[vertex], s.plan.Of(vertex)
		t.busiest = 0
		t.lived += float64(float64(now.from-then.from) * float64(s.plan.Vertices[vertex].Parallelism))
		for i := subtasks.From; i < subtasks.To; i++ {
			t.add(&s.plan.tasks[i], &then.meters[i], &now.meters[i], now.from-then.from)
			t.useful += float64(int64(now.reached[i]-then.reached[i]) * s.plan.tasks[i].Weight)
		}
	}
}

func (t *tally) add(cfg *task.Config, then, now *task.Meter, period time.Duration) {
	var ownBusy time.Duration
	for a := range trace.Activity(trace.Activities) {
		if spent := float64(float64(now.Spent[a]-then.Spent[a]) * float64(cfg.Weight)); a.Busy() {
			t.busy, ownBusy = t.busy+spent, ownBusy+now.Spent[a]-then.Spent[a]
		} else if a == trace.SoftBlocked || a == trace.HardBlocked {
			t.blocked += spent
		}
	}
	lent := min(max(0, now.Lent-then.Lent), ownBusy)
	t.busy -= float64(float64(lent) * float64(cfg.Weight))
	t.busiest = max(t.busiest, float64(ownBusy-lent)/float64(period))
	t.intake += float64((now.Processed - then.Processed) * cfg.Weight)
	if cfg.Source != nil {
		t.records += float64((now.Emitted - then.Emitted) * cfg.Weight)
	} else {
		t.records = t.intake
	}
}

// finish sums the run up, at its end.
func (s *simulation) finish() *Result {
	r := s.result
	s.closeWindow()
	for i := range s.plan.Vertices {
		s.finishVertex(i)
	}
	for _, rec := range s.recoveries {
		if rec.close(); rec.Restarts > 0 {
			r.Recoveries = append(r.Recoveries, rec.Recovery)
		}
	}
	r.Events = s.events()
	s.finishLag()
	s.sampleQueues()
	r.Latency = Latency{
		P50:     millis(s.measures.latency.quantile(50)),
		P99:     millis(s.measures.latency.quantile(99)),
		Samples: s.measures.latency.samples,
	}
	s.coordinator.Stop(coordinator.RunEnded)
	slices.SortFunc(r.Checkpoints, func(a, b Checkpoint) int { return cmp.Compare(a.ID, b.ID) })
	s.plan.doubtResult(r.Checkpoints)
	return r
}

func (s *simulation) finishVertex(vertex int) {
	r, t, name := s.result, s.measures.tallies[vertex], s.plan.Vertices[vertex].Name
	period, lived := float64(max(1, s.clock.Now()-s.plan.Warmup)), max(1, t.lived)
	load := Load{Busy: sixPlaces(t.busy / lived), Backpressured: sixPlaces(t.blocked / lived), Busiest: sixPlaces(t.busiest)}
	load.Idle = sixPlaces(max(0, 1-load.Busy-load.Backpressured))
	for i := s.plan.First[vertex]; i < s.plan.First[vertex+1]; i++ {
		load.Records += s.inEffect(i) * s.plan.tasks[i].Weight
	}
	perSecond := func(records float64) Rate { return Rate(sixPlaces(records / period * float64(time.Second))) }
	load.Intake = perSecond(t.intake)
	r.Vertices[name], r.Throughput[name], r.UsefulThroughput[name] = load, perSecond(t.records), perSecond(t.useful)
}

func sixPlaces(x float64) float64 { return math.Round(x*1e6) / 1e6 }
