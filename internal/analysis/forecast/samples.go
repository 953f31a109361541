package forecast

import (
	"context"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

// trend is how a job's checkpoints follow its state.
//
// What barriers wait for in the queues does not depend on the state, and the job's own run has
// shown it. So the samples are runs with no records, which take next to no work however slow
// their uploads are. What a vertex takes longer in those, it takes longer in the real job.
type trend struct {
	Request
	options model.Options
	growth  []model.Growth
	events  int64

	// own is the job's run, which had the state of the time from. The first sample has that too.
	own     sample
	ownP90  model.Millis
	from    time.Duration
	samples []sample

	recoveries []recoverySample
	hard       []Limit
}

// sample is a run's checkpoints at one size of the state.
type sample struct {
	state model.Bytes
	// usual and longest are by vertex: the p90 and the most of the time until it has acknowledged.
	usual, longest []model.Millis
	size           model.Bytes
}

func newTrend(r Request, options model.Options) (*trend, bool) {
	measured := summary.Measured(r.Job, r.Result)
	if len(measured) == 0 {
		return nil, false
	}
	t := &trend{Request: r, options: options, growth: r.Job.Growth(), own: sampleOf(r.Job, measured)}
	t.from = summary.SpreadOf(measured, func(c model.Checkpoint) model.Millis { return c.Trigger }).P90.Duration()
	t.own.state = t.state(t.from)
	t.ownP90 = summary.SpreadOf(measured, func(c model.Checkpoint) model.Millis { return c.Duration }).P90
	return t, true
}

func sampleOf(job model.Job, checkpoints []model.Checkpoint) (s sample) {
	done := map[string][]model.Millis{}
	for i, c := range checkpoints {
		for _, subtask := range c.Subtasks {
			if len(done[subtask.Vertex]) <= i {
				done[subtask.Vertex] = append(done[subtask.Vertex], 0)
			}
			done[subtask.Vertex][i] = max(done[subtask.Vertex][i], subtask.EndToEnd)
		}
	}
	for _, v := range job.Vertices {
		spread := summary.SpreadOf(done[v.Name], func(d model.Millis) model.Millis { return d })
		s.usual, s.longest = append(s.usual, spread.P90), append(s.longest, spread.Max)
	}
	s.size = summary.SpreadOf(checkpoints, func(c model.Checkpoint) model.Bytes { return c.SizeBytes }).P90
	return s
}

// state is all of the job's, so long after the start of the run.
func (t *trend) state(after time.Duration) (total model.Bytes) {
	for _, g := range t.growth {
		total += g.After(after)
	}
	return total
}

func (t *trend) grows() bool { return t.state(Year) > t.state(0) }

// when is the first time, to the second, at which something holds that goes on holding.
func (t *trend) when(holds func(after time.Duration) bool) (time.Duration, bool) {
	if !holds(Year) {
		return 0, false
	}
	return time.Second * time.Duration(sort.Search(int(Year/time.Second), func(s int) bool { return holds(time.Second * time.Duration(s)) })), true
}

func (t *trend) levelsOff() time.Duration {
	if t.state(Year+day) > t.state(Year) {
		return 0
	}
	at, _ := t.when(func(after time.Duration) bool { return t.state(after) == t.state(Year) })
	return at
}

// sample goes on to ever larger state, until checkpoints expire or it grows no more.
func (t *trend) sample(ctx context.Context) error {
	const leastStep = 16 * model.MiB
	step := 4.0
	if t.Job.Checkpointing.Incremental { // RocksDB's levels bend the curve, so it needs more points
		step = 1.5
	}
	for after := t.from; t.state(Year) > t.own.state; {
		s, err := t.runWithoutRecords(ctx, after)
		if err != nil {
			return err
		}
		t.samples = append(t.samples, s)
		if s.state == t.state(Year) || len(t.samples) > 1 && t.at(after).Duration > millis(t.Job.Checkpointing.Timeout) {
			break
		}
		next := min(t.state(Year), max(model.Bytes(step*float64(s.state)), s.state+leastStep))
		after, _ = t.when(func(after time.Duration) bool { return t.state(after) >= next })
	}
	return nil
}

// runWithoutRecords samples the job with the state that it has after some time.
func (t *trend) runWithoutRecords(ctx context.Context, after time.Duration) (sample, error) {
	// RocksDB compacts at every fourth flush, and those checkpoints are the slow ones.
	const longestRun, enough = 30 * day, 9
	job, c := t.withoutRecords(after), t.Job.Checkpointing
	each := max(c.Interval, c.MinPause)
	if len(t.samples) > 0 {
		each = max(each, c.MinPause+4*slices.Max(t.samples[len(t.samples)-1].longest).Duration())
	}
	options := model.Options{Detail: t.options.Like(t.Result).Detail}
	for ; ; each *= 4 {
		job.Duration = min(longestRun, (enough+1)*min(each, longestRun))
		job.Checkpointing.Interval = max(c.Interval, job.Duration/100_000) // ticks that nothing waits for are only work
		result, err := model.Run(ctx, job, options.Like(t.Result))
		if err != nil {
			return sample{}, err
		}
		t.events += result.Events
		completed := summary.Measured(job, result)
		if len(completed) >= enough || job.Duration == longestRun {
			s := sampleOf(job, completed[:min(enough, len(completed))])
			if s.state = t.state(after); len(completed) == 0 {
				s.usual = slices.Repeat([]model.Millis{millis(longestRun)}, len(job.Vertices))
				s.longest, s.size = s.usual, s.state
			}
			return s, nil
		}
	}
}

// withoutRecords is the job with its state held at a later size, and with nothing but checkpoints to do.
func (t *trend) withoutRecords(after time.Duration) model.Job {
	job := t.Job.During(t.Result, t.Job.Duration)
	job.Start, job.Warmup, job.Age = model.StartRunning, 0, 0
	job.Failures, job.Savepoints, job.Rescalings = nil, nil, nil
	job.Buffers.TimeoutEnabled, job.Debloat.Enabled, job.Table.MiniBatch, job.WatermarkInterval, job.Cluster.Cores = false, false, false, 0, 0
	job.Checkpointing.Timeout, job.Checkpointing.StreamLimit, job.Policy.NextStart = Year, 0, nil
	job = job.WithGrowthFixed(job)
	job.Age = t.Job.Age + after
	job.Vertices = slices.Clone(job.Vertices)
	for i := range job.Vertices {
		v, g := &job.Vertices[i], t.growth[i]
		v.Stalls, v.Batch, v.TransactionTimeout, v.Backlog, v.FirstRead = nil, nil, 0, 0, 0
		if v.Window != nil { // it only sets how many records the next vertex would get
			v.Window = &model.Window{Every: v.Window.Every, Records: v.Window.Records, Silent: v.Window.Silent, EventTime: true}
		}
		if len(v.Inputs) == 0 {
			putOff(v)
		}
		if v.State.Grows > 0 {
			v.State.Total, v.State.TTL, v.State.Limit = t.Job.Vertices[i].State.Total, 0, max(1, g.After(after))
			if t.Job.Start == model.StartFresh {
				v.State.Total = 0
			}
		}
		if changed := v.State.Changed; changed != nil { // new keys are changes too
			v.State.Changed = new(max(*changed, model.BytesPerSecond(g.PerSecond)))
		}
	}
	return job
}

// putOff lets a source's records come only after any run. Its rate still says how the state
// has grown, and how that is spread over the subtasks.
func putOff(source *model.Vertex) {
	rate := model.Rate(1e12)
	for i, phase := range source.Rate {
		if i == 0 || phase.Rate > 0 {
			rate = phase.Rate
		}
	}
	source.Rate, source.Splits = []model.Phase{{At: Year, Rate: rate}}, slices.Clone(source.Splits)
	for i := range source.Splits {
		source.Splits[i].Backlog = 0
	}
}

// at is the job so long after the start of its run, and at least as that run saw it.
func (t *trend) at(after time.Duration) Point {
	state := t.state(max(after, t.from))
	p := Point{After: millis(after), State: state, Size: t.own.size, Recovery: t.recoveryAt(state)}
	gain := func(func(sample) float64) float64 { return 0 }
	if n := len(t.samples); n > 1 {
		i := max(1, min(n-1, sort.Search(n, func(i int) bool { return t.samples[i].state >= state })))
		low, high := t.samples[i-1], t.samples[i]
		gain = func(figure func(sample) float64) float64 {
			return max(0, between(state, low.state, high.state, figure(low), figure(high))-figure(t.samples[0]))
		}
	}
	p.Duration = t.ownP90 // the slowest vertex may differ from one checkpoint to the next
	for v := range t.Job.Vertices {
		p.Duration = max(p.Duration, t.own.usual[v]+model.Millis(math.Round(gain(func(s sample) float64 { return float64(s.usual[v]) }))))
		p.Longest = max(p.Longest, t.own.longest[v]+model.Millis(math.Round(gain(func(s sample) float64 { return float64(s.longest[v]) }))))
	}
	p.Size += model.Bytes(min(gain(func(s sample) float64 { return float64(s.size) }), 1<<61))
	return p
}

// between is the figure at a size of the state, on the line through its values at two others.
func between(state, low, high model.Bytes, atLow, atHigh float64) float64 {
	return atLow + (atHigh-atLow)*float64(state-low)/float64(max(1, high-low))
}
