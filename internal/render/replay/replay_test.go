package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func simulate(t *testing.T, name string, set ...string) []runs.Run {
	data, _ := scenarios.Builtin(name)
	scenario, err := loader.Load(loader.File{Name: name, Data: data}, loader.Options{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	all, err := runs.All(t.Context(), scenario.Variants, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// film returns each variant's takes.
func film(t *testing.T, all []runs.Run, ids []int64, critical ...int) [][]*Take {
	return filmPaths(t, all, ids, func(int, int64) []int { return critical })
}

func filmPaths(t *testing.T, all []runs.Run, ids []int64, paths Paths) [][]*Take {
	scenes, err := Record(t.Context(), all, ids, paths, runs.Options{})
	if err != nil {
		t.Fatal(err)
	}
	takes := make([][]*Take, len(all))
	for _, scene := range scenes {
		for v, packed := range scene.Takes {
			if _, ok := all[v].Checkpoint(scene.ID); ok != (packed != nil) {
				t.Fatalf("%s has checkpoint %d: %v; it has a take: %v", all[v].Variant, scene.ID, ok, !ok)
			} else if !ok {
				continue
			}
			z, err := gzip.NewReader(bytes.NewReader(packed))
			take := &Take{}
			if err != nil || json.NewDecoder(z).Decode(take) != nil {
				t.Fatal("a take is not gzipped JSON")
			}
			takes[v] = append(takes[v], take)
		}
	}
	return takes
}

func check(take *Take) error {
	stored := take.Undrawn
	for _, chunk := range take.Chunks {
		stored += chunk.Stored
	}
	frames, c := take.Frames, take.Checkpoint
	switch last := frames[len(frames)-1]; {
	case model.Bytes(stored) != c.PersistedBytes:
		return fmt.Errorf("the chunks add up to %d, and persisted_bytes is %d", stored, c.PersistedBytes)
	case frames[0].Step == nil || frames[0].Step.Kind != StepTrigger || frames[0].At != 0:
		return fmt.Errorf("it opens with %+v", frames[0].Step)
	case !last.Ended || c.Status == model.Completed && last.Acked != take.Subtasks:
		return fmt.Errorf("it closes with %d acknowledgements; ended: %v", last.Acked, last.Ended)
	}
	for i, f := range frames {
		if i > 0 && f.At < frames[i-1].At {
			return fmt.Errorf("time runs back at frame %d", i)
		}
		if f.Step != nil && (!strings.HasSuffix(f.Step.Caption, ".") || strings.ContainsAny(f.Step.Caption, "%\n")) {
			return fmt.Errorf("frame %d has the caption %q", i, f.Step.Caption)
		}
		for lane, state := range f.Lanes {
			if err := checkLane(state, c.ID); err != nil {
				return fmt.Errorf("frame %d, lane %d: %w", i, lane, err)
			}
		}
	}
	return nil
}

// checkLane wants one unbroken stream, in which data that is ahead of an aligned
// barrier is from before the snapshot, and data behind it from after.
func checkLane(state LaneState, id int64) error {
	items := slices.Concat(state.Reading, state.Input, state.Wire, state.Output)
	ours := func(it Item) bool { return it.Marker == "barrier" && it.Checkpoint == id }
	barrier, next := slices.IndexFunc(items, ours), int64(-1)
	for i, it := range items {
		switch {
		case it.Marker != "":
			if i > barrier && ours(it) {
				return fmt.Errorf("two barriers in %+v", items)
			}
			continue
		case next >= 0 && it.Pos != next:
			return fmt.Errorf("a gap before item %d of %+v", i, items)
		case barrier >= 0 && items[barrier].Style == "aligned" && it.Later != (i > barrier):
			return fmt.Errorf("item %d is on the wrong side of the barrier in %+v", i, items)
		}
		next = it.Pos + it.Bytes
	}
	return nil
}

func steps(take *Take) (all []Frame) {
	return slices.DeleteFunc(slices.Clone(take.Frames), func(f Frame) bool { return f.Step == nil })
}

func TestASwitchPersistsWhatItJumps(t *testing.T) {
	all := simulate(t, "slow-keyed", "duration=20s")
	takes := film(t, all, []int64{3})
	if slices.ContainsFunc(steps(takes[0][0]), func(f Frame) bool { return len(f.Step.Jumps) > 0 }) {
		t.Error("an aligned barrier jumps")
	}
	timeout := steps(takes[2][0])
	at := slices.IndexFunc(timeout, func(f Frame) bool { return f.Step.Kind == StepSwitch })
	if at < 0 || timeout[at].At < 1000 || timeout[at].At > 1005 || len(timeout[at].Step.Jumps) != 2 {
		t.Fatal("two barriers should switch after a second")
	}
	for _, jump := range timeout[at].Step.Jumps {
		queue, persisted := timeout[at].Lanes[jump.Lane].Output, int64(0)
		for _, it := range queue {
			if it.Persisted {
				persisted += it.Bytes
			}
		}
		if queue[0].Marker != "barrier" || persisted != jump.Bytes {
			t.Errorf("the barrier jumps %d bytes, and %d are persisted, in %+v", jump.Bytes, persisted, queue)
		}
	}
}

func TestAWideJobShowsItsCriticalPath(t *testing.T) {
	const sender, receiver = 7, 12 + 9
	take := film(t, simulate(t, "wide", "duration=10s")[1:2], []int64{1}, receiver, sender)[0][0]
	var critical []string
	subtasks, channels := 0, 0
	for _, n := range take.Nodes {
		if subtasks += max(1, n.Others); n.Critical {
			critical = append(critical, fmt.Sprint(n.Vertex, n.Index))
		}
	}
	for _, l := range take.Lanes {
		channels += max(1, l.Others)
	}
	if !slices.Equal(critical, []string{"events7", "enrich9"}) || subtasks != 24 || channels != 144 || len(take.Lanes) > mostLanesInRow {
		t.Errorf("the path is %v; %d lanes stand for %d channels, and the nodes for %d subtasks", critical, len(take.Lanes), channels, subtasks)
	}
}

func TestLongQueuesAreFolded(t *testing.T) {
	all := simulate(t, "slow-keyed", "duration=20s", "taskmanager.memory.segment-size=4kb", "flink-version='1.20'",
		"taskmanager.network.memory.floating-buffers-per-gate=1000", "taskmanager.network.memory.max-buffers-per-channel=500")
	take := film(t, all[1:2], []int64{3})[0][0]
	if err := check(take); err != nil {
		t.Error(err)
	}
	queue := slices.MaxFunc(take.Frames[0].Lanes, func(a, b LaneState) int { return len(a.Output) - len(b.Output) }).Output
	if len(queue) > mostItems || !slices.ContainsFunc(queue, func(it Item) bool { return it.Buffers > 100 }) || take.Undrawn == 0 {
		t.Errorf("the longest queue has %d items, and %d persisted bytes are not drawn", len(queue), take.Undrawn)
	}
}

func TestChoose(t *testing.T) {
	all := simulate(t, "restart-loop")
	ids := Choose(all, 20, 6)
	if c, _ := all[0].Checkpoint(ids[1]); len(ids) != 6 || ids[0] != 20 || c.FailureReason != model.ReasonExpired {
		t.Errorf("chose %v; want 20, one that expired, and four more", ids)
	}
	if ids, want := Choose(all, 0, 1000), len(all[1].Checkpoints); len(ids) != want {
		t.Errorf("with room for all, chose %d of %d", len(ids), want)
	}
}

func TestEveryActivityHasAName(t *testing.T) {
	if i := slices.Index(activities[:], ""); i >= 0 {
		t.Errorf("activity %d has no name", i)
	}
}

func TestOperatorsShowWhatHoldsThemUp(t *testing.T) {
	const count = "vertices.count-per-key."
	for want, set := range map[string][]string{
		"count-per-key[1] must first flush the":                     {count + "batch={size: 1000000, every: 1h, latency: 1s}"},
		"takes 1 s. Its thread is sending its batch.":               {count + "batch={size: 1000000, every: 1h, latency: 1s}"},
		"is waiting on its full queue of calls.":                    {count + "async={capacity: 10, latency: 10ms}"},
		"is committing an earlier checkpoint.":                      {count + "commit=4s"},
		"datagen[0,1], whose thread is holding the checkpoint lock": {"vertices.datagen.legacy=true", "vertices.datagen.first-read=1e6"},
	} {
		all := simulate(t, "slow-keyed", append(set, "duration=20s")...)[:1]
		var said string
		for _, take := range film(t, all, Choose(all, 0, 3), 3, 1)[0] {
			said += captions(take) + "\n"
		}
		if !strings.Contains(said, want) {
			t.Errorf("with %q no caption says %q:\n%s", set, want, said)
		}
	}
}

func TestAReducedRunShowsTheRealJob(t *testing.T) {
	const wide = 200
	data, _ := scenarios.Builtin("wide")
	set := []string{"duration=30s", fmt.Sprint("vertices.events.parallelism=", wide), fmt.Sprint("vertices.enrich.parallelism=", wide)}
	scenario, err := loader.Load(loader.File{Name: "wide", Data: data}, loader.Options{Set: set, Variant: "unaligned"})
	if err != nil {
		t.Fatal(err)
	}
	all, err := runs.All(t.Context(), scenario.Variants, runs.Options{Detail: model.Reduced})
	if err != nil || all[0].Reduction == nil {
		t.Fatal("the run is not reduced: ", err)
	}
	take := film(t, all, []int64{2})[0][0]
	if err := check(take); err != nil {
		t.Error(err)
	}
	last, subtasks, channels, read := take.Frames[len(take.Frames)-1], 0, 0, 0
	for i, n := range take.Nodes {
		subtasks += max(1, n.Others)
		if state := last.Nodes[i]; state.Acked != n.Others || n.Vertex == "enrich" && n.Others == 0 && (n.Inputs != wide || state.Barriers != wide) {
			t.Errorf("%+v ends as %+v", n, state)
		}
	}
	for i, l := range take.Lanes {
		channels, read = channels+max(1, l.Others), read+max(1, last.Lanes[i].Tally.Read)
	}
	if take.Subtasks != 2*wide || subtasks != 2*wide || channels != wide*wide || read != channels {
		t.Errorf("it has %d subtasks, shows %d with %d channels, and reads %d barriers", take.Subtasks, subtasks, channels, read)
	}
	// The total that grows during the replay must arrive at the result's.
	if grown, want := float64(last.UndrawnBytes), float64(take.Undrawn); grown < 0.95*want || grown > 1.05*want {
		t.Errorf("the frames persist %.0f bytes, and the result has %.0f", grown, want)
	}
}
