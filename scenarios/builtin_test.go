package scenarios_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

func builtin(t *testing.T, name string, sets ...string) *scenarios.Scenario {
	data, ok := scenarios.Builtin(name)
	if !ok {
		t.Fatalf("there is no scenario %s", name)
	}
	return load(t, string(data), scenarios.Options{Set: sets})
}

func TestBuiltinsAreTheRecordedJobs(t *testing.T) {
	recordedAs := map[string]string{
		"traffic-spike": "rate-phases", "debloating": "debloat-remote", "buffer-counts": "old-buffer-counts", "overdraft": "old-overdraft", "min-pause": "pacing",
	}
	compared := 0
	for _, name := range scenarios.Names() {
		recording := name
		if other, ok := recordedAs[name]; ok {
			recording = other
		}
		if data, err := os.ReadFile("../testdata/flink/tuned/probe/" + recording + ".yaml"); err == nil {
			equal(t, name, jobs(builtin(t, name)), jobs(load(t, string(data), scenarios.Options{})))
			compared++
		}
	}
	equal(t, "scenarios with a recording", compared, 25)
}

// run is one variant's result, with the figures that the comments speak of.
type run struct{ *model.Result }

func (r run) completed() []model.Checkpoint {
	return slices.DeleteFunc(slices.Clone(r.Checkpoints), func(c model.Checkpoint) bool { return c.Status != "completed" })
}

func (r run) byDuration() []model.Checkpoint {
	return slices.SortedFunc(slices.Values(r.completed()), func(a, b model.Checkpoint) int { return int(1000 * (a.Duration - b.Duration)) })
}

func (r run) typical() model.Checkpoint { return r.byDuration()[len(r.completed())/2] }
func (r run) slowest() model.Checkpoint { return r.byDuration()[len(r.completed())-1] }
func (r run) ms() model.Millis          { return r.typical().Duration }

// after returns the first checkpoint triggered after so many seconds.
func (r run) after(seconds model.Millis) model.Checkpoint {
	return r.Checkpoints[slices.IndexFunc(r.Checkpoints, func(c model.Checkpoint) bool { return c.Trigger > 1000*seconds })]
}

func at(c model.Checkpoint, vertex string, index int) model.Subtask {
	return c.Subtasks[slices.IndexFunc(c.Subtasks, func(s model.Subtask) bool { return s.Vertex == vertex && s.Index == index })]
}

func within[T ~float64](a, b, share T) bool { return max(a-b, b-a) <= share*max(a, b) }

// shown holds a scenario's runs in the order of its variants, and in tried those
// of the command in its comment.
type shown struct{ v, tried []run }

var claims = map[string]func(s shown) bool{
	"slow-keyed": func(s shown) bool {
		return within(at(s.v[0].typical(), "count-per-key", 1).StartDelay, 3000, 0.15) && s.v[1].typical().SizeBytes > 100*s.v[0].typical().SizeBytes &&
			within(s.v[2].ms(), 1000, 0.05) && within(s.v[0].Throughput["datagen"], s.v[1].Throughput["datagen"], 0.03)
	},
	"healthy": func(s shown) bool {
		return s.v[0].slowest().Duration < 100 && s.v[2].slowest().PersistedBytes == 0 && s.tried[0].ms() > 1000
	},
	"hot-key": func(s shown) bool {
		return within(at(s.v[0].typical(), "count", 0).StartDelay, s.v[0].ms(), 0.1) && s.tried[0].Throughput["count"] < 1.1*s.v[0].Throughput["count"]
	},
	"straggler": func(s shown) bool {
		return within(at(s.v[0].typical(), "lookup", 1).StartDelay, s.v[0].ms(), 0.1) && within(s.v[0].Throughput["lookup"], 3000, 0.02)
	},
	"slow-sink": func(s shown) bool {
		c := s.v[0].typical()
		return at(c, "parse", 0).StartDelay < at(c, "count", 0).StartDelay && at(c, "count", 0).StartDelay < at(c, "sink", 0).StartDelay
	},
	"join": func(s shown) bool { return at(s.v[0].typical(), "join", 0).Alignment > 300 },
	"wide": func(s shown) bool { return s.v[1].typical().PersistedBytes > 10*model.MiB },
	"at-least-once": func(s shown) bool {
		return s.v[1].ms() > 0.9*s.v[0].ms() && s.tried[1].Restarts[0].DuplicateRecords > 0 && s.tried[0].Restarts[0].DuplicateRecords == 0
	},
	"restart-loop": func(s shown) bool {
		return len(s.v[0].Restarts) > 3 && s.v[0].Lag["kafka"].End > 120_000 && s.v[1].Lag["kafka"].End < 10_000 && s.v[2].Lag["kafka"].End < 10_000
	},
	"hard-blocked": func(s shown) bool {
		c := s.v[1].slowest()
		return max(at(c, "explode", 0).StartDelay, at(c, "explode", 1).StartDelay) > 500
	},
	"rescale-edge": func(s shown) bool {
		return at(s.v[2].typical(), "sink", 0).Barrier == "forced-aligned" && within(s.v[0].ms(), s.v[2].ms(), 0.05) && s.tried[1].ms() < 50
	},
	"slow-sync":    func(s shown) bool { return within(s.v[0].ms(), 600, 0.1) && within(s.v[1].ms(), 600, 0.1) },
	"slow-storage": func(s shown) bool { return s.v[1].ms() > 1.5*s.v[0].ms() },
	"window-burst": func(s shown) bool {
		return s.v[1].slowest().Duration > 1000 && s.v[2].slowest().Duration < s.v[1].slowest().Duration
	},
	"recovery": func(s shown) bool { return s.v[0].Recoveries[0].Drain == 0 && s.v[1].Recoveries[0].Drain > 2000 },
	"savepoints": func(s shown) bool {
		return s.v[1].slowest().Type == "savepoint" && s.v[1].slowest().Duration > 2000 && s.v[1].ms() < 50
	},
	"catch-up":      func(s shown) bool { return s.v[0].after(15).Duration > 1000 && s.v[0].after(60).Duration < 100 },
	"traffic-spike": func(s shown) bool { return s.v[0].after(10).Duration < 100 && s.v[0].after(45).Duration > 1000 },
	"debloating": func(s shown) bool {
		return s.v[0].ms() > 5000 && within(s.v[1].ms(), 1000, 0.3) && within(s.v[0].Throughput["count"], s.v[1].Throughput["count"], 0.05)
	},
	"segment-size":  func(s shown) bool { return within(8*s.v[0].ms(), s.v[1].ms(), 0.2) },
	"buffer-counts": func(s shown) bool { return s.v[1].ms() < s.v[0].ms()/2 && s.v[3].ms() < 0.7*s.v[0].ms() },
	"overdraft":     func(s shown) bool { return s.v[0].ms() < s.v[1].ms() },
	"large-records": func(s shown) bool { return s.v[1].slowest().Duration > 30 && s.v[1].slowest().Duration < 220 },
	"file-splits": func(s shown) bool {
		return s.v[0].Checkpoints[1].Status == "failed" && s.v[1].slowest().Duration < 320 && s.v[1].slowest().PersistedBytes < 200*model.KiB
	},
	"min-pause": func(s shown) bool {
		n := func(i int) int { return len(s.v[i].completed()) }
		return n(1) < n(0) && n(2) > 2*n(0) && s.v[2].ms() > 1500 && n(3) == 0
	},
	"incremental-state": func(s shown) bool {
		return s.v[1].Checkpoints[0].CheckpointedBytes >= 8*model.GiB && s.v[1].typical().CheckpointedBytes < model.GiB && s.v[0].ms() > 10*s.v[1].ms()
	},
	"gc-pause": func(s shown) bool {
		return at(s.v[1].slowest(), "count", 1).StartDelay > 2000 && s.v[0].slowest().Duration > s.v[1].slowest().Duration
	},
	"slow-network": func(s shown) bool {
		return s.v[0].Vertices["events"].Backpressured > 0.9 && s.v[0].Vertices["sink"].Idle > 0.9 && s.v[1].ms() < s.v[0].ms()/4
	},
	"skewed-keys": func(s shown) bool { return s.v[2].Throughput["clicks"] > 1.5*s.v[0].Throughput["clicks"] },
	"sink-flush":  func(s shown) bool { return within(s.v[0].ms(), s.v[1].ms(), 0.05) && s.v[2].ms() < s.v[0].ms()/4 },
	"buffer-timeout": func(s shown) bool {
		return s.v[1].Latency.P50 < 5 && within(s.v[0].Latency.P50, 50, 0.3) && s.v[2].Latency.P50 > 300 && s.v[2].slowest().Duration < 50
	},
	"async-io": func(s shown) bool {
		return within(s.v[0].Throughput["lookup"], 1000, 0.02) && s.v[0].ms() > 1000 && s.v[2].Lag["orders"].End < 100 && s.v[2].ms() < 100
	},
	"event-time": func(s shown) bool {
		aligned, unaligned := s.v[0].slowest(), s.v[1].slowest()
		return aligned.Trigger < 70_000 && aligned.Duration > 4000 && unaligned.Duration > 1000 && s.v[2].slowest().Duration < 50
	},
	"mini-batch": func(s shown) bool {
		c := s.v[0].typical()
		own := at(c, "aggregate", 0)
		return at(c, "sink", 0).StartDelay > 2000 && own.StartDelay+own.Alignment+own.Sync+own.Async < 50 &&
			within(s.v[0].ms(), s.v[1].ms(), 0.05) && s.v[2].ms() < s.v[0].ms()/8
	},
	"batching-sink": func(s shown) bool {
		return s.v[0].Throughput["kafka"] < 1000 && s.v[0].ms() > 1000 && s.v[1].slowest().Duration > 100 &&
			s.v[2].Lag["kafka"].End < 100 && at(s.v[2].typical(), "jdbc-sink", 0).StartDelay < 50
	},
	"slow-commit": func(s shown) bool {
		return within(at(s.v[0].typical(), "committer", 0).StartDelay, 8000, 0.01) && within(s.v[0].ms(), s.v[1].ms(), 0.01) && s.v[2].slowest().Duration < 50
	},
	"full-cores": func(s shown) bool {
		return within(s.v[0].Throughput["score"], s.v[1].Throughput["score"], 0.02) && s.v[1].ms() > 1.2*s.v[0].ms() && s.v[2].Lag["kafka"].End < 100
	},
	"checkpoint-expired": func(s shown) bool {
		return len(s.v[0].Restarts) > 3 && s.v[1].Outcome == "failed" && len(s.v[2].Restarts)+len(s.v[2].completed()) == 0 &&
			len(s.v[3].completed()) > 5 && len(s.v[4].completed()) > 5
	},
	"growing-state": func(s shown) bool {
		full, incremental, ttl := s.tried[0], s.tried[1], s.tried[2]
		return within(s.v[0].ms(), 20_000, 0.1) && len(s.v[0].Restarts) == 0 &&
			len(full.completed()) == 0 && full.Restarts[0].Cause == model.CauseCheckpointExpired &&
			incremental.ms() < 1000 && incremental.typical().SizeBytes > 60*model.GiB &&
			len(ttl.Restarts) == 0 && ttl.typical().SizeBytes < 17*model.GiB
	},
	"lost-taskmanager": func(s shown) bool {
		killed, throws, silent, quick := s.v[0].Recoveries[0], s.v[1].Recoveries[0], s.v[2].Recoveries[0], s.v[3].Recoveries[0]
		return killed.Parts.Detection < 1000 && (killed.Restarts == 5 || killed.Restarts == 6) &&
			throws.Restarts == 1 && throws.Total < killed.Total/4 &&
			silent.Restarts == 1 && silent.Parts.Detection > 40_000 && silent.Recovered &&
			quick.Restarts <= 2 && quick.Total < killed.Total/2
	},
	"best-interval": func(s shown) bool {
		useful := func(i int) model.Rate { return s.v[i].UsefulThroughput["index"] }
		all := func(i int) model.Rate { return s.v[i].Throughput["index"] }
		return useful(0) > 1.15*useful(1) && useful(1) > useful(2) && all(2) > all(0) && all(0) > all(1)
	},
}

var commentedSet = regexp.MustCompile(`(?m)^#   ckptsim compare \S+ --set '?(.*?)'?$`)

func TestBuiltinsShowWhatTheirCommentsSay(t *testing.T) {
	runAll := func(t *testing.T, s *scenarios.Scenario) (runs []run) {
		for _, v := range s.Variants {
			result, err := model.Run(t.Context(), v.Job, model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			runs = append(runs, run{result})
		}
		return runs
	}
	for _, name := range scenarios.Names() {
		t.Run(name, func(t *testing.T) {
			data, _ := scenarios.Builtin(name)
			s := builtin(t, name)
			if s.Name != name || s.Description == "" || !strings.HasPrefix(string(data), "# Look at") || claims[name] == nil {
				t.Fatal("a built-in scenario needs its file's name, a description, a comment and a claim here")
			}
			if len(s.Warnings) > 0 && !strings.Contains(string(data), "warns") {
				t.Errorf("unannounced warnings: %q", s.Warnings)
			}
			got := shown{v: runAll(t, s)}
			if set := commentedSet.FindSubmatch(data); set != nil {
				got.tried = runAll(t, builtin(t, name, string(set[1])))
			}
			if !claims[name](got) {
				t.Errorf("the comment is no longer true; see ckptsim compare %s", name)
			}
		})
	}
}
