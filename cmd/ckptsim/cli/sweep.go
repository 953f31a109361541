package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/render/charts"
)

var sweepCommand = command{
	name:    "sweep",
	operand: "SCENARIO",
	summary: "run a grid of values, and print a CSV row for each run",
	help: `
Runs every combination of the --vary values, for each variant and seed, and prints a CSV row for
each run. A key is anything that --set takes. Every point is checked before the first run starts,
and Ctrl-C keeps the rows that are finished. The plots are lines for one key, and heat maps for two.
Where runs have failures, a note on standard error names the value that gives the most useful work.`,
	examples: []string{
		"ckptsim sweep slow-keyed --variant timeout --seeds 10 --out plots \\",
		"  --vary execution.checkpointing.aligned-checkpoint-timeout=0s,500ms,1s,2s,4s",
		"ckptsim sweep slow-keyed --vary vertices.count-per-key.cost=100us,250us,1ms \\",
		"  --vary 'vertices.count-per-key.inputs.datagen.weights=[1,1],[2,3],[1,9]'",
		"ckptsim sweep slow-keyed --vary vertices.datagen.rate=2000,4000,6000,7000 \\",
		"  --x throughput --y latency_p99_ms --size 3.5in --bare --out latency.pdf",
	},
	setup: func(flags *pflag.FlagSet) action {
		s := &sweepFlags{}
		varyFlag(flags, &s.axes)
		s.seeds = countFlag(flags, "seeds", "run each point with `N` seeds (default 1)")
		s.out = plotFlags(flags, "also write the rows and the plots to `DIR`").choosing(charts.SweepNames)
		s.recovery = flags.Bool("recovery", false, "measure an added failure where a run has no restart, as compare does")
		s.jobs = jobsFlag(flags)
		s.scenario = addScenarioFlags(flags)
		return s.sweep
	},
}

type sweepFlags struct {
	axes        []sweep.Axis
	seeds, jobs *int64
	out         *plotDir
	recovery    *bool
	scenario    *scenarioFlags
}

func (s *sweepFlags) sweep(ctx context.Context, env *env, operand string) error {
	if len(s.axes) == 0 {
		return usagef("sweep needs --vary KEY=V1,V2,...; to vary only the seed, use `ckptsim compare --seeds N`")
	}
	source, err := s.scenario.source(env, operand)
	if err != nil {
		return err
	}
	grid, err := sweep.New(ctx, source, s.axes, *s.seeds)
	if err != nil {
		return badInput(err)
	}
	env.warnOrNote(grid.Warnings, grid.Notes)
	if err := s.out.make(grid.Columns()...); err != nil {
		return err
	}

	rows, err := s.run(ctx, env, grid)
	if note := sweep.ReductionNote(rows); note != "" {
		env.note("%s", note)
	}
	if err == nil {
		for _, line := range grid.Best(rows) {
			env.note("%s", line)
		}
	}
	if !s.out.given() || len(rows) == 0 || err != nil && !s.out.isFolder() {
		return err
	}
	table := func(w io.Writer) error { return grid.WriteCSV(w, rows) }
	if err != nil {
		// Under another name, these rows cannot pass for the whole sweep's.
		return errors.Join(err, s.out.write(ctx, env, "sweep-partial.csv", table, nil))
	}
	return s.out.write(ctx, env, "sweep.csv", table, s.out.Sweep(grid, rows))
}

// run prints each row as soon as it is ready.
func (s *sweepFlags) run(ctx context.Context, env *env, grid *sweep.Sweep) (rows []sweep.Row, err error) {
	options := s.scenario.runOptions(env)
	options.Jobs = int(*s.jobs)
	err = grid.Run(ctx, options, *s.recovery, func(row sweep.Row) error {
		// Flush reports the errors of these writes.
		if rows = append(rows, row); len(rows) == 1 {
			_ = grid.WriteHeading(env.stdout)
		}
		_ = grid.WriteRow(env.stdout, row)
		if err := env.stdout.Flush(); !closedPipe(err) || !s.out.given() {
			return err
		}
		return nil // the files are still wanted
	})
	return rows, err
}
