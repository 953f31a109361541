package barrier_test

import (
	"math"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/scenarios"
)

// In this job, count reads 1 KiB every 2 ms from two full queues, of which one is remote.
const job = `
duration: 20s
config:
  execution.checkpointing.interval: 5s
  execution.checkpointing.min-pause: 2s
  execution.checkpointing.aligned-checkpoint-timeout: 4s
cluster: {taskmanagers: 2, storage: {bandwidth: 10mb/s}}
vertices:
- {name: events, parallelism: 2, record-size: 1kb}
- {name: count, cost: 2ms, state: 5mb, inputs: [{from: events, partition: hash}]}
`

type handler func(barrier.Event)

func (h handler) Handle(e barrier.Event) { h(e) }

func run(t *testing.T, policy func(barrier.Subtask) handler, set ...string) (completed []model.Checkpoint) {
	t.Helper()
	spec := barrier.Spec{Name: "test", Persists: true, New: func(s barrier.Subtask) barrier.Policy { return policy(s) }}
	s, err := scenarios.Load("job.yaml", []byte(job), scenarios.Options{Set: append(set, "policy=test"), Policies: []barrier.Spec{spec}})
	if err != nil {
		t.Fatal(err)
	}
	result, err := model.Run(t.Context(), s.Variants[0].Job, model.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range result.Checkpoints {
		if c.Status == model.Completed {
			completed = append(completed, c)
		}
	}
	if len(completed) < 2 {
		t.Fatalf("%d checkpoints completed", len(completed))
	}
	return completed
}

// watch runs the job under Flink's timeout, and shows each event to see once Flink's handler has had it.
func watch(t *testing.T, see func(barrier.Subtask, barrier.Event)) []model.Checkpoint {
	return run(t, func(s barrier.Subtask) handler {
		flink := barrier.Timeout().New(s)
		return func(e barrier.Event) {
			flink.Handle(e)
			see(s, e)
		}
	})
}

func TestBytesAheadOfABarrierAreWhatGoesBeforeIt(t *testing.T) {
	type place struct {
		sender int
		id     barrier.ID
	}
	bySender, byReceiver, read := map[place]int64{}, map[place]int64{}, map[place]int64{}
	watch(t, func(s barrier.Subtask, e barrier.Event) {
		id := e.Checkpoint.ID
		switch {
		case e.Kind == barrier.SyncDone && s.Outputs() > 0:
			if ahead, waiting := s.OutputAhead(0, id); waiting {
				bySender[place{s.Index(), id}] = s.BytesSent(0) + ahead
			}
		case e.Kind == barrier.Announced:
			if ahead, known := s.InputAhead(e.Input, id); known && ahead > 0 {
				byReceiver[place{e.Input, id}] = s.BytesRead(e.Input) + ahead
			}
		case e.Kind == barrier.Arrived:
			read[place{e.Input, id}] = s.BytesRead(e.Input)
		}
	})
	for side, predicted := range map[string]map[place]int64{"sender": bySender, "receiver": byReceiver} {
		checked := 0
		for at, want := range predicted {
			if got, arrived := read[at]; arrived {
				if checked++; got != want {
					t.Errorf("%+v: the %s expected the barrier after %d B, and it came after %d", at, side, want, got)
				}
			}
		}
		if checked < 2 {
			t.Errorf("the %s knew of %d barriers", side, checked)
		}
	}
}

func TestASubtaskHearsOfEachCompletionAndKnowsItsUpload(t *testing.T) {
	heard := 0
	completed := watch(t, func(s barrier.Subtask, e barrier.Event) {
		if e.Kind != barrier.Completed {
			return
		}
		heard++
		if s.Interval() != 5*time.Second || s.MinPause() != 2*time.Second || s.SegmentSize() != 32<<10 || e.Checkpoint.Triggered == 0 {
			t.Errorf("%+v, with the interval %v, the pause %v and buffers of %d B", e, s.Interval(), s.MinPause(), s.SegmentSize())
		}
		switch u := s.LastUpload(); {
		case s.Vertex() == "count" && (u.StateBytes != 5<<20 || math.Abs(u.Writing.Seconds()-0.5) > 0.05):
			t.Errorf("5 MiB at 10 MiB/s were uploaded as %+v", u)
		case s.Vertex() == "events" && (u.Took < 500*time.Millisecond || u.Writing > 10*time.Millisecond):
			t.Errorf("a source that only waited for its barrier to leave has the upload %+v", u)
		}
	})
	if heard != 3*len(completed) {
		t.Errorf("3 subtasks heard of %d checkpoints %d times", len(completed), heard)
	}
}

func TestSmallerBuffersShortenTheWaitUntilTheyAreTakenBack(t *testing.T) {
	completed := run(t, func(s barrier.Subtask) handler {
		request := func(bytes int64) {
			for in := range s.Inputs() {
				s.RequestBufferSize(in, bytes)
			}
		}
		request(4 << 10)
		flink := barrier.Aligned().New(s)
		return func(e barrier.Event) {
			if flink.Handle(e); e.Kind == barrier.Completed && e.Checkpoint.ID == 2 {
				request(0)
			}
		}
	}, "vertices.count.state=0")
	if ratio := completed[2].Duration / completed[1].Duration; ratio < 6 || ratio > 10 {
		t.Errorf("buffers of an eighth gave %v ms, and full ones %v ms", completed[1].Duration, completed[2].Duration)
	}
}

// The run itself checks that the cut is consistent.
func TestOneInputIsCapturedWhileAnotherAligns(t *testing.T) {
	const remote = 1
	completed := run(t, func(s barrier.Subtask) handler {
		arrived := 0
		return func(e barrier.Event) {
			switch e.Kind {
			case barrier.Trigger:
				s.Snapshot(e.Checkpoint, func(int) barrier.Style { return barrier.Style{Overtakes: s.Index() == remote, Blocks: true} })
			case barrier.Arrived:
				if e.Style.Overtakes {
					s.CaptureInput(e.Checkpoint, e.Input)
				}
				if arrived++; arrived%s.Inputs() == 0 {
					s.Snapshot(e.Checkpoint, nil)
					s.EndCapture(e.Checkpoint.ID)
					s.Resume(1 - remote)
				}
			}
		}
	})
	for _, c := range completed {
		for _, s := range c.Subtasks {
			if persists := s.Vertex == "count" || s.Index == remote; persists != (s.PersistedBytes > 0) || s.Vertex == "count" && s.Alignment < 400 {
				t.Errorf("checkpoint %d: %s[%d] persisted %d B, and aligned for %v ms", c.ID, s.Vertex, s.Index, s.PersistedBytes, s.Alignment)
			}
		}
	}
}
