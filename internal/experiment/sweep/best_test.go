package sweep

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Each checkpoint stops this job for 2 s.
const job = `
duration: 1h
config: {execution.checkpointing.interval: 30s}
vertices:
  - {name: events}
  - {name: count, cost: 10ms, sync: 2s, inputs: [{from: events, partition: hash}]}
`

const (
	interval  = "execution.checkpointing.interval="
	scheduled = "failures=[{at:7min},{at:19min},{at:24min},{at:41min},{at:55min}]"
	daily     = "mean-time-between-failures=24h"
	small     = "vertices.events.record-size=1kb"
)

func TestBest(t *testing.T) {
	for _, c := range []struct {
		name, set, vary string
		seeds           int64
		says, never     string // the first has several texts, between bars
	}{
		{"no failures", "", interval + "5s,50s", 1, "", " "},
		{"a rescaling is no failure", "rescalings=[{at:20min,parallelism:2}]", interval + "5s,50s", 1, "", " "},
		{"only the seed varies", scheduled, "seed=1,2", 1, "", " "},
		{"counted", scheduled, interval + "400s,5s,50s", 1, "most useful work is at " + interval + "50s|less at 5s|less at 400s|the times at which", "end of the range"},
		{"at an end", scheduled, interval + "3s,5s,10s", 1, interval + "10s|an end of the range", "Young"},
		{"another key", scheduled, "vertices.count.cost=10ms,20ms", 1, "at vertices.count.cost=10ms", "Young"},
		{"no difference", scheduled, "execution.checkpointing.timeout=5min,10min", 1, "makes no difference", "most"},
		{"a line for each other value", scheduled, interval + "5s,50s vertices.count.sync=1s,2s", 1, "vertices.count.sync=1s: The most|vertices.count.sync=2s: The most", "Young"},
		{"rare failures", daily, interval + "60s,10min,40min,9h", 1, interval + "10min|expected, not counted|× 24 h) = 5|could be measured at 9h", "end of the range"},
		{"many failures", "mean-time-between-failures=2min", interval + "4s,20s,22s,200s", 3, "these 3 seeds do not tell it from 2|× 120 s) = 2", "expected"},
		{"free checkpoints", daily + " vertices.count.sync=0s", interval + "5s,10s,20s", 1, "makes no difference|gives no interval", "most"},
		{"a rate", scheduled + " vertices.events.rate=50", interval + "20s,100s,400s", 1, "least time behind is at " + interval + "20s", "most useful"},
		{"a rate that short intervals cannot keep", daily + " vertices.events.rate=70", interval + "3s,30s,400s", 1, "least time behind is at " + interval + "30s|24 h at 3s", "Young"},
		{"a rate that is too high", scheduled + " vertices.events.rate=500", interval + "5s,50s,400s", 1, "most useful work is at " + interval + "50s", "time behind"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := strings.Join(best(t, strings.Fields(small+" "+c.set), strings.Fields(c.vary), c.seeds), "\n")
			for want := range strings.SplitSeq(c.says, "|") {
				if !strings.Contains(got, want) {
					t.Errorf("it does not say %q, but:\n%s", want, got)
				}
			}
			if strings.Contains(got, c.never) {
				t.Errorf("it says %q:\n%s", c.never, got)
			}
		})
	}
}

func best(t *testing.T, set, vary []string, seeds int64) []string {
	t.Helper()
	var axes []Axis
	for _, text := range vary {
		axis, err := ParseAxis(text)
		if err != nil {
			t.Fatal(err)
		}
		axes = append(axes, axis)
	}
	for i := range set {
		set[i] = strings.ReplaceAll(set[i], ":", ": ")
	}
	source := runs.Source{File: scenarios.File{Name: "job.yaml", Data: []byte(job)}, Options: scenarios.Options{Set: set}}
	s, err := New(t.Context(), source, axes, seeds)
	if err != nil {
		t.Fatal(err)
	}
	var rows Rows
	if err := s.Run(t.Context(), runs.Options{}, false, func(r Row) error { rows = append(rows, r); return nil }); err != nil {
		t.Fatal(err)
	}
	return s.Best(rows)
}
