// Command intervalstudy finds the best checkpoint interval of each job in a folder's jobs.yaml, and
// compares it with Young's and Daly's formulas. It writes table.md and intervals.csv in that folder.
//
//	go run ./internal/dev/intervalstudy CKPTSIM results/best-interval
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
)

// cases are the variants of jobs.yaml, and the figures that each tries as a checkpoint's cost.
var cases = []struct {
	variant string
	costs   []costKind
}{
	{"no-backpressure", []costKind{syncPhase}},
	{"aligned", []costKind{syncPhase, duration}},
	{"aligned-deep", []costKind{syncPhase, duration}},
	{"unaligned", []costKind{syncPhase}},
	{"hidden-sync", []costKind{syncPhase}},
	{"idle-alignment", []costKind{syncPhase, duration, measured}},
	{"keeps-up", []costKind{syncPhase}},
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: intervalstudy CKPTSIM FOLDER")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(ckptsim, folder string) error {
	var table, means strings.Builder
	table.WriteString("| Case | Cost put in | Young | Daly | Simulated best | Lost by Young | Lost by Daly |\n|---|---|--:|--:|--:|--:|--:|\n")
	means.WriteString("case,interval_s,useful_throughput,lost_percent,margin_percent,restarts,slowest_recovery_ms,measured_cost_s\n")
	for _, c := range cases {
		s, err := newStudy(job{ckptsim, filepath.Join(folder, "jobs.yaml"), c.variant}, c.costs)
		if err != nil {
			return fmt.Errorf("%s: %w", c.variant, err)
		}
		for _, kind := range c.costs {
			cost := s.costs[kind]
			fmt.Fprintf(&table, "| %s | %s, %.1f s | %.0f s | %.0f s | %s | %s | %s |\n",
				c.variant, kind, cost, young(cost), daly(cost), s.bestWithTies(), s.loss(young(cost)), s.loss(daly(cost)))
		}
		for _, interval := range s.intervals {
			runs, lost := s.runs[interval], s.loss(interval)
			fmt.Fprintf(&means, "%s,%.0f,%.4f,%.3f,%.3f,%.1f,%.0f,%.2f\n", c.variant, interval,
				runs.mean(useful), lost.percent, lost.margin, runs.mean(restarts), runs.mean(recovery), s.costs[measured])
		}
	}
	if err := atomicfile.WriteBytes(filepath.Join(folder, "table.md"), []byte(table.String())); err != nil {
		return err
	}
	return atomicfile.WriteBytes(filepath.Join(folder, "intervals.csv"), []byte(means.String()))
}
