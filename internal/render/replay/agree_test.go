package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/dev/effort"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// told is one checkpoint as the result, the explanation and the replay have it.
type told struct {
	variant    string
	checkpoint model.Checkpoint
	why        *explain.Explanation
	*Take
}

// tell explains and films some checkpoints of each variant, as a report does.
func tell(t *testing.T, all []runs.Run, most int) (tales []told) {
	ids, whys := Choose(all, 0, most), make([]map[int64]*explain.Explanation, len(all))
	for v, run := range all {
		wanted := slices.DeleteFunc(slices.Clone(run.Checkpoints), func(c model.Checkpoint) bool { return !slices.Contains(ids, c.ID) })
		explained, err := explain.Checkpoints(t.Context(), run.Job, run.Result, wanted, model.Options{}.Like(run.Result))
		if err != nil {
			t.Fatal(err)
		}
		whys[v] = map[int64]*explain.Explanation{}
		for _, e := range explained {
			whys[v][e.Checkpoint] = e
		}
	}
	for v, takes := range filmPaths(t, all, ids, func(v int, id int64) []int { return slowestFirst(whys[v][id]) }) {
		for _, take := range takes {
			c, _ := all[v].Checkpoint(take.Checkpoint.ID)
			tales = append(tales, told{all[v].Variant, c, whys[v][c.ID], take})
		}
	}
	return tales
}

func slowestFirst(e *explain.Explanation) []int {
	spent := map[int]model.Millis{}
	for _, step := range e.Steps {
		spent[step.SubtaskAt] += step.Duration
	}
	return slices.SortedStableFunc(slices.Values(e.Subtasks), func(a, b int) int { return cmp.Compare(spent[b], spent[a]) })
}

func wantAgreement(t *testing.T, tales []told) {
	for _, tale := range tales {
		if err := errors.Join(check(tale.Take), tale.sameFigures(), tale.sameQueues(), tale.waitsAreSteps(), tale.noLongGap()); err != nil {
			t.Errorf("%s, checkpoint %d: %v\n%s", tale.variant, tale.checkpoint.ID, err, tale.script())
		}
	}
}

func TestEveryBuiltinAgreesWithItsResultAndExplanation(t *testing.T) {
	for _, name := range effort.Sample(scenarios.Names(), 10) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			wantAgreement(t, tell(t, simulate(t, name), 3))
		})
	}
}

func TestTheHotSubtaskOfAReducedRunShowsAllThatWaitsForIt(t *testing.T) {
	data, err := os.ReadFile("testdata/hot-key.yaml")
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := loader.Load(loader.File{Name: "hot-key", Data: data}, loader.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all, err := runs.All(t.Context(), scenario.Variants, runs.Options{Detail: model.Reduced})
	if err != nil || all[0].Reduction == nil {
		t.Fatal("the run is not reduced: ", err)
	}
	tales := tell(t, all, 1)
	wantAgreement(t, tales)

	tale := tales[0]
	slow := slices.MaxFunc(tale.why.Steps, func(a, b explain.Step) int { return cmp.Compare(a.Duration, b.Duration) })
	lane := tale.Lanes[tale.laneOf(slow)]
	shown := steps(tale.Take)
	sent := shown[slices.IndexFunc(shown, func(f Frame) bool { return f.Step.Kind == StepSend })]
	inChannel, _ := sent.Lanes[tale.laneOf(slow)].ahead(tale.checkpoint.ID)
	if all := sent.Nodes[lane.To].Backlog.Ahead; math.Abs(float64(all)/float64(lane.Wait.Bytes)-1) > 0.01 || all < 500*inChannel {
		t.Errorf("%s shows %d bytes ahead of its barriers, with %d in one channel, and goes on to read %d", slow.Subtask, all, inChannel, lane.Wait.Bytes)
	}
	if left := tale.Frames[len(tale.Frames)-1].Nodes[lane.To].Backlog; left.Ahead != 0 || left.Bytes == 0 || tale.Nodes[lane.To].Unseen != 998 {
		t.Errorf("in the end it has %+v, and %d inputs that are not drawn", left, tale.Nodes[lane.To].Unseen)
	}
}

func TestAnExpiredCheckpointSaysWhatWasStillToGo(t *testing.T) {
	tale := tell(t, simulate(t, "restart-loop", "duration=20s")[:1], 1)[0]
	end := tale.Frames[slices.IndexFunc(tale.Frames, func(f Frame) bool { return f.Ended })]
	var ahead int64
	for _, lane := range end.Lanes {
		bytes, _ := lane.ahead(tale.checkpoint.ID)
		ahead += bytes
	}
	if left := size(ahead); ahead == 0 || !strings.Contains(end.Step.Caption, left+" still to go") || !strings.Contains(tale.why.Summary, left) {
		t.Errorf("%s is drawn ahead of the barriers; the caption is %q, and the explanation %q", left, end.Step.Caption, tale.why.Summary)
	}
}

func TestASwitchThatWaitsForItsThreadIsAStep(t *testing.T) {
	tales := tell(t, simulate(t, "slow-keyed", "duration=20s", "vertices.datagen.sync=2s")[2:], 1)
	wantAgreement(t, tales)
	if want := "is due, but waits 1 s for the thread of datagen"; !strings.Contains(tales[0].script(), want) {
		t.Errorf("no step says %q:\n%s", want, tales[0].script())
	}
}

func (t told) script() string {
	var lines []string
	for _, f := range steps(t.Take) {
		lines = append(lines, fmt.Sprintf("%10s %-8s %s", units.Millis(f.At), f.Step.Kind, f.Step.Caption))
	}
	return strings.Join(lines, "\n")
}

func (t told) nameOf(node int) string {
	return fmt.Sprintf("%s[%d]", t.Nodes[node].Vertex, t.Nodes[node].Index)
}

// laneOf is the one that draws a step's barrier, or -1.
func (t told) laneOf(step explain.Step) int {
	return slices.IndexFunc(t.Lanes, func(l Lane) bool {
		return l.Others == 0 && t.nameOf(l.From) == step.From && t.nameOf(l.To) == step.Subtask
	})
}

// near allows for the time that one step may span, and for rounding.
func near(a, b model.Millis) bool { return (a - b).Duration().Abs() <= 2*together }

// sameFigures compares what the frames show as it happens with what the result reports afterwards.
func (t told) sameFigures() error {
	c := t.checkpoint
	end := t.Frames[slices.IndexFunc(t.Frames, func(f Frame) bool { return f.Ended })]
	if t.Checkpoint.Duration != c.Duration || t.why.Duration != c.Duration || !near(end.At, max(c.Duration, c.LoggedDuration)) {
		return fmt.Errorf("it took %v; the explanation has %v, the replay has %v and ends at %v", c.Duration, t.why.Duration, t.Checkpoint.Duration, end.At)
	}
	if c.Status != model.Completed {
		return nil
	}
	var explained model.Bytes
	for _, p := range t.why.Persisted {
		explained += p.InputBytes + p.OutputBytes
	}
	if t.Checkpoint.PersistedBytes != c.PersistedBytes || explained != c.PersistedBytes {
		return fmt.Errorf("it persisted %d bytes; the explanation has %d, and the replay %d", c.PersistedBytes, explained, t.Checkpoint.PersistedBytes)
	}
	for _, s := range t.Checkpoint.Subtasks {
		node := slices.IndexFunc(t.Nodes, func(n Node) bool { return n.Others == 0 && n.Vertex == s.Vertex && n.Index == s.Index })
		readAt := func(barriers int) model.Millis {
			return t.Frames[slices.IndexFunc(t.Frames, func(f Frame) bool { return f.Nodes[node].Barriers >= barriers })].At
		}
		if inputs := t.Nodes[node].Inputs; !slices.Contains(c.Subtasks, s) {
			return fmt.Errorf("the inspector has %+v, which the result lacks", s)
		} else if inputs > 0 && (!near(readAt(1), s.StartDelay) || !near(readAt(inputs), s.StartDelay+s.Alignment)) {
			return fmt.Errorf("%s reads its barriers from %v to %v, but has a start delay of %v and an alignment of %v",
				t.nameOf(node), readAt(1), readAt(inputs), s.StartDelay, s.Alignment)
		}
	}
	return nil
}

// longSteps are those of the explanation that take a tenth of the checkpoint, and more than a message does.
func (t told) longSteps() []explain.Step {
	return slices.DeleteFunc(slices.Clone(t.why.Steps), func(s explain.Step) bool { return s.Duration < max(10, t.checkpoint.Duration/10) })
}

// waitsIn are the captions of the wait steps that lie within a step of the explanation, and name its subtask.
func (t told) waitsIn(step explain.Step) (said string) {
	for _, f := range steps(t.Take) {
		if f.Step.Kind == StepWait && f.At >= step.Start && f.At <= step.Start+step.Duration &&
			(step.Cause == explain.Overhead || strings.Contains(f.Step.Caption, step.Subtask)) {
			said += f.Step.Caption + "\n"
		}
	}
	return said
}

// sameQueues wants the explanation's figure for the data ahead of a barrier in the caption and in the inspector.
func (t told) sameQueues() error {
	for _, step := range t.longSteps() {
		lane := t.laneOf(step)
		if !step.Cause.Queued() || lane < 0 || t.Lanes[lane].Wait.Records == 0 {
			continue
		}
		w, said := t.Lanes[lane].Wait, t.waitsIn(step)
		total := " " + pick(w.Bytes > 0, size(w.Bytes), units.Plural(w.Records, "record")) + " "
		if !near(w.Took, step.Duration) || !strings.Contains(step.Why, total) || !strings.Contains(said, total+"from") || !strings.Contains(said, "in its channel") {
			return fmt.Errorf("the explanation says %q, and the inspector %+v", step.Why, *w)
		}
	}
	return nil
}

// wordsFor are what a caption must say of a cause.
var wordsFor = map[explain.Cause]string{
	explain.Commit: "committing", explain.Flush: "flush", explain.FullBatch: "sending its batch", explain.AsyncQueue: "queue of calls",
	explain.Stall: "stalled", explain.Sync: "sync phase", explain.Upload: "upload", explain.SharedFile: "channel-state file",
	explain.BlockedThread: "blocked", explain.Network: "network", explain.LostTaskManager: "TaskManager", explain.CheckpointLock: "lock",
	explain.Timers: "timers", explain.EarlierCheckpoint: "earlier checkpoint", explain.Recovery: "restored",
}

func (t told) waitsAreSteps() error {
	for _, step := range t.longSteps() {
		if said := t.waitsIn(step); said == "" || !strings.Contains(said, wordsFor[step.Cause]) {
			return fmt.Errorf("no step tells of this wait (%s) from %s on: %s", step.Cause, units.Millis(step.Start), step.Why)
		}
	}
	return nil
}

// noLongGap wants a wait among any two steps in a row that are far apart, and a caption on every frame.
func (t told) noLongGap() error {
	last := t.Frames[0]
	for _, f := range t.Frames {
		switch {
		case last.Ended:
			return nil
		case f.Step == nil && f.Waiting == "":
			return fmt.Errorf("the frame at %s has no caption", units.Millis(f.At))
		case f.Step == nil:
			continue
		case f.At-last.At > max(20, max(t.checkpoint.Duration, t.checkpoint.LoggedDuration)/4) && f.Step.Kind != StepWait && last.Step.Kind != StepWait:
			return fmt.Errorf("nothing explains the time from %s to %s", units.Millis(last.At), units.Millis(f.At))
		}
		last = f
	}
	return nil
}
