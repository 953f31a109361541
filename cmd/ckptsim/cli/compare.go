package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/render/tables"
)

var compareCommand = command{
	name:    "compare",
	operand: "SCENARIO",
	summary: "put the variants side by side, in tables and plots",
	help: `
Puts the variants side by side: what their checkpoints take, how the job runs, and what a recovery
costs. A scenario with no variants is run aligned, unaligned, and with an aligned timeout of 1 s.
A variant that never restarts is run once more, with a failure just after its last checkpoint.`,
	examples: []string{
		"ckptsim compare slow-keyed",
		"ckptsim compare slow-keyed --out plots",
		"ckptsim compare my-job.yaml --seeds 10",
	},
	setup: func(flags *pflag.FlagSet) action {
		c := &compareFlags{
			out:      outFlag(flags, "also write the plots to `DIR`, as SVG and PNG with their data as CSV"),
			seeds:    countFlag(flags, "seeds", "run `N` seeds, and give each figure's 95% confidence interval"),
			jobs:     jobsFlag(flags),
			format:   formatFlag(flags, formatTable, formatJSON, formatCSV),
			scenario: addScenarioFlags(flags),
		}
		return c.compare
	},
}

type compareFlags struct {
	out         *outDir
	format      *string
	seeds, jobs *int64
	scenario    *scenarioFlags
}

func (c *compareFlags) compare(ctx context.Context, env *env, operand string) error {
	scenario, err := c.scenario.loadCompared(env, operand)
	if err != nil {
		return err
	}
	if err := c.out.make(); err != nil {
		return err
	}
	options := c.scenario.runOptions(env)
	options.Jobs = int(*c.jobs)
	comparison, err := runs.Compare(ctx, scenario, *c.seeds, options)
	if err != nil {
		return err
	}
	// The files come first, so that a pipe that closes early does not cost them.
	if c.out.given() {
		if err := c.out.write(ctx, env, "summary.csv", comparison.WriteCSV, charts.Comparison(comparison)); err != nil {
			return err
		}
	}
	switch *c.format {
	case formatJSON:
		return env.writeJSON(comparison.JSON())
	case formatCSV:
		return comparison.WriteCSV(env.stdout)
	}
	explained, err := explain.Runs(ctx, comparison.Runs, 0, options)
	if err != nil {
		return err
	}
	tables.WriteComparison(env.stdout, comparison)
	explain.WriteSummaries(env.stdout, explained)
	return nil
}
