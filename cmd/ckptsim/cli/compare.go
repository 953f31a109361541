package cli

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/render/tables"
)

var compareCommand = command{
	name:    "compare",
	operand: "SCENARIO",
	summary: "put the variants side by side, in tables and plots",
	help: `
Puts the variants side by side: their verdicts, what their checkpoints take, how the job runs, and
what a recovery costs. A scenario with no variants is run aligned, unaligned, and with an aligned
timeout of 1 s.
A variant that never restarts is run once more, with a failure at the worst moment: just before a
checkpoint completes. Ctrl-C prints the variants and seeds that are finished.`,
	examples: []string{
		"ckptsim compare slow-keyed",
		"ckptsim compare slow-keyed --out plots --size slide --title 'Three barriers'",
		"ckptsim compare slow-keyed --plot duration-cdf --size 3.5in --bare --out cdf.pdf",
		"ckptsim compare my-job.yaml --seeds 10",
	},
	setup: func(flags *pflag.FlagSet) action {
		c := &compareFlags{
			out:      plotFlags(flags, "also write the plots and their data to `DIR`").choosing(charts.ComparisonNames),
			seeds:    countFlag(flags, "seeds", "run `N` seeds, and give each figure's 95% confidence interval"),
			jobs:     jobsFlag(flags),
			format:   formatFlag(flags, formatTable, formatJSON, formatCSV),
			scenario: addScenarioFlags(flags),
		}
		return c.compare
	},
}

type compareFlags struct {
	out         *plotDir
	format      *string
	seeds, jobs *int64
	scenario    *scenarioFlags
}

func (c *compareFlags) compare(ctx context.Context, env *env, operand string) error {
	source, err := c.scenario.source(env, operand)
	if err != nil {
		return err
	}
	scenario, err := env.loaded(source.Compared())
	if err != nil {
		return err
	}
	source.NameTruly(scenario)
	if err := c.out.make(runs.SummaryColumns()...); err != nil {
		return err
	}
	options := c.scenario.runOptions(env)
	options.Jobs = int(*c.jobs)
	comparison, err := runs.Compare(ctx, scenario, *c.seeds, options)
	if comparison == nil {
		return err
	}
	if err == nil && *c.format != formatCSV {
		err = comparison.Expect(ctx, options)
	}
	var verdicts []verdict.Named
	if err == nil && *c.format != formatCSV {
		if verdicts, err = verdict.OfComparison(ctx, source, comparison, options); err != nil && ctx.Err() == nil {
			return err
		}
	}
	if err != nil {
		return errors.Join(err, c.printPart(ctx, env, comparison))
	}
	// The files come first, so that a pipe that closes early does not cost them.
	if c.out.given() {
		err = c.out.write(ctx, env, "summary.csv", comparison.WriteCSV, c.out.Comparison(comparison))
		if err != nil && ctx.Err() == nil {
			return err
		}
	}
	if err := errors.Join(err, c.print(env, comparison, verdicts)); err != nil || *c.format != formatTable {
		return err
	}
	_ = env.stdout.Flush() // the explanations take another run; a write error is kept for the end
	explained, err := explain.Runs(ctx, comparison.Runs, 0, options)
	if err == nil {
		explain.WriteSummaries(env.stdout, explained)
	}
	return err
}

// print has no verdicts for a comparison that was interrupted.
func (c *compareFlags) print(env *env, comparison *runs.Comparison, verdicts []verdict.Named) error {
	if note := comparison.ReductionNote(); note != "" && *c.format != formatTable {
		env.note("%s", note)
	}
	switch *c.format {
	case formatJSON:
		return env.writeJSON(verdict.ComparisonJSON(comparison, verdicts))
	case formatCSV:
		return comparison.WriteCSV(env.stdout)
	}
	tables.WriteComparison(env.stdout, comparison, verdicts)
	return nil
}

// printPart hands over what an interrupted comparison has finished.
func (c *compareFlags) printPart(ctx context.Context, env *env, part *runs.Comparison) error {
	err := c.print(env, part, nil)
	env.note("this is what was finished: %d of %d variants, with %d of %d seeds",
		len(part.Runs), len(part.Scenario.Variants), len(part.Seeds[0]), max(1, *c.seeds))
	if err != nil || !c.out.isFolder() {
		return err
	}
	return c.out.write(ctx, env, "summary-partial.csv", part.WriteCSV, nil)
}
