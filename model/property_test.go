package model_test

import (
	"context"
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/dev/randomjob"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// runWith also fails on a checkpoint that is no consistent cut, as Run does.
func runWith(ctx context.Context, t tester, job model.Job, opts model.Options) *model.Result {
	t.Helper()
	result, err := model.Run(ctx, job, opts)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return result
}

func run(t tester, job model.Job) *model.Result {
	t.Helper()
	return runWith(t.Context(), t, job, model.Options{})
}

func requireSame(t tester, got, want *model.Result) {
	t.Helper()
	if want.Events = got.Events; reflect.DeepEqual(got, want) { // the shortcuts save work, and change nothing else
		return
	}
	lines := func(r *model.Result) []string {
		text, _ := json.MarshalIndent(r, "", " ")
		return strings.Split(string(text), "\n")
	}
	g, w := lines(got), lines(want)
	for i := range min(len(g), len(w)) {
		if g[i] != w[i] {
			t.Fatalf("results differ after\n%s\ngot  %s\nwant %s", strings.Join(g[max(0, i-8):i], "\n"), g[i], w[i])
		}
	}
	t.Fatalf("results differ in what the JSON leaves out, such as the series of lag and queues")
}

func TestShortcutsChangeNoResult(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		requireSame(t, run(t, job), runWith(t.Context(), t, job, model.Reference))
	})
}

// Checkpoints that expire about as often as they complete leave barriers behind,
// which the next one's overtake.
func TestCutsHoldAmongTheBarriersOfExpiredCheckpoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		job.Duration, job.Failures = 8*time.Second, nil
		c := &job.Checkpointing
		c.Mode, c.Unaligned, c.MaxConcurrent, c.TolerableFailures = model.ExactlyOnce, true, 1, math.MaxInt32
		c.Interval, c.MinPause = 100*ms, 0
		for at := 500 * ms; at < job.Duration; at += 900 * ms {
			job.Savepoints = append(job.Savepoints, model.Savepoint{At: at})
		}
		for _, c.Timeout = range []time.Duration{30 * ms, 120 * ms, 400 * ms} {
			run(t, job)
		}
	})
}

// The job has a finite log and time to work it off, whatever happened before.
func TestEachRecordTakesEffectOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		job.Buffers.TimeoutEnabled = true
		job.Checkpointing.TolerableFailures = math.MaxInt32
		job.Duration, job.Cluster.Cores, job.Cluster.BufferCost = 60*time.Second, 0, min(job.Cluster.BufferCost, us)
		job.MeanTimeBetweenFailures, job.Checkpointing.StreamLimit = 0, 0
		job.Failover.Heartbeat.Timeout = 500 * ms // a pause that repeats must not restart it for ever
		want := map[string]int64{}
		for i, v := range job.Vertices {
			if slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Broadcast }) {
				job.Rescalings = nil // the number of copies would change
			}
			want[job.Vertices[i].Name] = finite(&job.Vertices[i], want)
		}
		result := run(t, job)
		// A few jobs are slow, or stuck until a restart: a source that waits for a buffer
		// sends no barrier, while a vertex that aligns blocks the way of those buffers.
		// The fewer failures it tolerates, the sooner and the more often it restarts.
		for _, tolerable := range []int{1000, 100, 0} {
			if slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return result.Vertices[v.Name].Records < want[v.Name] }) {
				job.Duration, job.Checkpointing.TolerableFailures = 50*time.Minute, tolerable
				result = run(t, job)
			}
		}
		for name, records := range want {
			got := result.Vertices[name].Records
			if got < records || got > records && job.Checkpointing.Mode == model.ExactlyOnce {
				t.Fatalf("%s has the effect of %d records, want %d", name, got, records)
			}
		}
	})
}

// finite makes a vertex pass on what it gets of a finite log, and counts that.
func finite(v *model.Vertex, upstream map[string]int64) (records int64) {
	v.Selectivity, v.Window, v.Splits, v.Commit = 1, nil, nil, min(v.Commit, ms)
	v.TransactionTimeout, v.State.Grows = 0, min(v.State.Grows, 1024)
	if v.Bundle != nil {
		v.Bundle.Keys, v.Bundle.Cost = 0, us // each record has a result
	}
	if v.Async != nil {
		v.Async.Latency = 100 * us
	}
	if v.Batch != nil {
		v.Batch.Cost, v.Batch.Latency = us, min(v.Batch.Latency, 50*us)
	}
	v.Sync, v.RecordSize = []time.Duration{min(v.Sync[0], 20*ms)}, min(v.RecordSize, 1024)
	if len(v.Inputs) == 0 {
		v.Backlog, v.Rate = 301, []model.Phase{{Rate: 100}, {At: 3 * time.Second}}
		return 601
	}
	for i := range v.Cost {
		v.Cost[i] = min(v.Cost[i], 3*time.Second/time.Duration(601*4*len(upstream)*len(upstream)))
	}
	for i := range v.Inputs {
		in := &v.Inputs[i]
		in.Cost, in.Selectivity, in.Silent = nil, nil, false
		if in.Partition == model.Broadcast {
			records += upstream[in.From] * int64(v.Parallelism)
		} else {
			records += upstream[in.From]
		}
	}
	return records
}

func TestFiguresAgreeWithEachOther(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		result := run(t, job)
		requireSoundRecoveries(t, job, result)
		for i, c := range result.Checkpoints {
			subtasks := subtasksOf(job, result, c)
			if c.ID != int64(i+1) || len(c.Subtasks)+len(c.WaitingFor) != subtasks {
				t.Fatalf("checkpoint %d of the history is %+v", i+1, c)
			}
			var last model.Millis
			for _, s := range c.Subtasks {
				last = max(last, s.EndToEnd)
				late := s.EndToEnd - (s.SyncStart + s.Sync + s.Async + 3 + model.Millis(job.Cluster.RPCDelay/ms))
				if s.StartDelay > s.SyncStart || late < -0.005 || late.Duration() > longestSilence(job)+5*us {
					t.Fatalf("checkpoint %d: the phases do not add up: %+v", c.ID, s)
				}
				if s.PersistedBytes > 0 && (c.Type == model.TypeSavepoint || s.Barrier == model.HandledAligned) {
					t.Fatalf("%s %d is aligned, and persists: %+v", c.Type, c.ID, s)
				}
			}
			metadata := (c.LoggedDuration - last).Duration() + us // each is rounded
			if c.Status == model.Completed && (c.Duration != last || metadata < job.Cluster.Storage.Latency) {
				t.Fatalf("checkpoint %d: last acknowledgement at %v, but %+v", c.ID, last, c)
			}
		}
	})
}

// longestSilence is how long a TaskManager may hold an acknowledgement back.
func longestSilence(job model.Job) (longest time.Duration) {
	for _, f := range job.Failures {
		longest += f.SilentFor
	}
	for _, s := range job.Vertices[0].Stalls {
		if beat := job.Failover.Heartbeat; s.For >= beat.Timeout-beat.Interval {
			longest += s.For
		}
	}
	return longest
}

func subtasksOf(job model.Job, result *model.Result, c model.Checkpoint) (n int) {
	for _, v := range job.During(result, c.Trigger.Duration()).Vertices {
		n += v.Parallelism
	}
	return n
}

func requireSoundRecoveries(t *rapid.T, job model.Job, result *model.Result) {
	restarts := 0
	for _, r := range result.Recoveries {
		p := r.Parts
		sum := p.Detection + p.Restart + p.Restore + p.InFlight + p.Redo + p.CatchUp
		if min(p.Detection, p.Restart, p.Restore, p.InFlight, p.Redo, p.CatchUp, r.Replay) < 0 || math.Abs(float64(sum-r.Total)) > 0.01 ||
			r.Running != nil && *r.Running > r.Total || r.CaughtUp != nil && (*r.CaughtUp < r.Total || !r.Recovered) ||
			(r.Failed+r.Total).Duration() > job.Duration+us {
			t.Fatalf("the parts of a recovery do not add up: %+v", r)
		}
		restarts += r.Restarts
	}
	if restarts != len(result.Restarts) {
		t.Fatalf("the recoveries cover %d of %d restarts", restarts, len(result.Restarts))
	}
	for name, all := range result.Throughput {
		if useful := result.UsefulThroughput[name]; useful < 0 || useful > all || useful < all && len(result.Restarts) == 0 {
			t.Fatalf("%s has a useful throughput of %v, of %v in all", name, useful, all)
		}
	}
}

// auditor looks at everything at every event, and now and then between.
type auditor struct {
	t        *rapid.T
	job      model.Job
	topology trace.Topology
	view     trace.View
}

func (a *auditor) Begin(topology trace.Topology, view trace.View) {
	a.topology, a.view = topology, view
	for at := view.Now(); at < a.job.Duration; at += 50 * ms {
		view.At(at, a.auditAll)
	}
}

func (a *auditor) Event(e trace.Event) {
	if e.Subtask != trace.None {
		a.view.Subtask(e.Subtask)
		a.view.Holders(e.Subtask)
	}
	if e.Channel != trace.None {
		a.view.Channel(e.Channel)
	}
}

func (a *auditor) auditAll() {
	for i := range a.topology.Subtasks {
		var total time.Duration
		thread := a.view.Subtask(i)
		for _, spent := range thread.Spent {
			total += max(0, spent)
		}
		if total != a.view.Now() {
			a.t.Fatalf("at %v, subtask %d has spent %v", a.view.Now(), i, thread.Spent)
		}
		a.auditHolders(i, thread.Held)
	}
	for i, c := range a.topology.Channels {
		if !a.view.Subtask(c.To).Initializing {
			a.auditStream(i)
		}
	}
}

// auditHolders requires the records that a thread holds to be in its operators, and to fit there.
func (a *auditor) auditHolders(subtask int, held int64) {
	for _, h := range a.view.Holders(subtask) {
		if held -= h.Records; h.Records < 0 || h.Leaving < 0 || h.Capacity > 0 && max(h.Records, h.Leaving) > h.Capacity {
			a.t.Fatalf("at %v, subtask %d has %+v", a.view.Now(), subtask, h)
		}
	}
	if held != 0 {
		a.t.Fatalf("at %v, %d records of subtask %d are in no operator", a.view.Now(), held, subtask)
	}
}

// auditStream requires every byte to be in one place, in order.
func (a *auditor) auditStream(channel int) {
	q := a.view.Channel(channel)
	next := q.Reading.Pos + q.Reading.Bytes
	for _, items := range [][]trace.Item{q.Input, q.Wire, q.Output} {
		for _, item := range items {
			if item.Kind != trace.Data {
				continue
			}
			if item.Pos != next || item.Bytes < 0 || item.Bytes > int64(a.job.Buffers.SegmentSize) {
				a.t.Fatalf("at %v, channel %d holds %+v", a.view.Now(), channel, q)
			}
			next += item.Bytes
		}
	}
}

func TestWatchingSeesEveryByteAndChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		job := randomjob.Draw(t)
		watched := runWith(trace.With(t.Context(), &auditor{t: t, job: job}), t, job, model.Options{})
		requireSame(t, watched, run(t, job))
	})
}
