package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/stats"
)

// column is one of those that `ckptsim sweep` prints.
type column string

const (
	throughput column = "throughput"
	useful     column = "useful_throughput"
	restarts   column = "restarts"
	recovery   column = "recovery_ms"
	syncMs     column = "sync_p50_ms"
	durationMs column = "duration_p50_ms"
)

// figures are those of one interval's runs, by rising seed.
type figures map[column][]float64

func (f figures) mean(c column) float64 { return stats.Mean(f[c]) }

// job is a variant of a scenario, and the program that simulates it.
type job struct{ ckptsim, file, variant string }

// sweep runs the job at each interval. An empty cell, such as the duration in a run without checkpoints, is left out.
func (j job) sweep(intervals []seconds, columns []column, flags ...string) (map[seconds]figures, error) {
	const key = "execution.checkpointing.interval"
	var values []string
	runs := map[seconds]figures{}
	for _, interval := range intervals {
		values = append(values, fmt.Sprintf("%.0fs", interval))
		runs[interval] = figures{}
	}
	command := exec.Command(j.ckptsim, append([]string{"sweep", j.file, "--variant", j.variant, "--vary", key + "=" + strings.Join(values, ",")}, flags...)...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(bytes.NewReader(out)).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows[1:] {
		f := runs[intervals[slices.Index(values, row[slices.Index(rows[0], key)])]]
		for _, c := range columns {
			if cell := row[slices.Index(rows[0], string(c))]; cell != "" {
				x, err := strconv.ParseFloat(cell, 64)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", c, err)
				}
				f[c] = append(f[c], x)
			}
		}
	}
	return runs, nil
}
