package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

var explainCommand = command{
	name:    "explain",
	operand: "SCENARIO",
	summary: "say why a checkpoint took as long as it did",
	help: `
Follows one checkpoint of each variant along its critical path, from the trigger to the last
acknowledgement: which subtask, which phase, and why. The steps add up to its duration.
Unless you choose one, it takes a checkpoint that expired; else a checkpoint or savepoint that is
clearly slower than the rest; else the p90 after the warm-up. The report explains the same one.`,
	examples: []string{
		"ckptsim explain slow-keyed",
		"ckptsim explain restart-loop --variant aligned",
		"ckptsim explain my-job.yaml --checkpoint 7 --format json",
	},
	setup: func(flags *pflag.FlagSet) action {
		x := &explainFlags{
			checkpoint: countFlag(flags, "checkpoint", "explain checkpoint `ID`"),
			format:     formatFlag(flags, formatTable, formatJSON),
			scenario:   addScenarioFlags(flags),
		}
		return x.explain
	},
}

type explainFlags struct {
	checkpoint *int64
	format     *string
	scenario   *scenarioFlags
}

func (x *explainFlags) explain(ctx context.Context, env *env, operand string) error {
	source, err := x.scenario.source(env, operand)
	if err != nil {
		return err
	}
	scenario, err := env.loaded(source.Named())
	if err != nil {
		return err
	}
	options := x.scenario.runOptions(env)
	all, err := runs.All(ctx, scenario.Variants, options)
	if err != nil {
		return err
	}
	if err := checkChosen(env, all, *x.checkpoint); err != nil {
		return err
	}
	explained, err := explain.Runs(ctx, all, *x.checkpoint, options)
	if err != nil {
		return err
	}
	const mend = "set execution.checkpointing.interval to less than the duration"
	if len(explained) == 0 {
		return usagef("no checkpoint was triggered, so there is none to explain; %s", mend)
	}
	for _, run := range all {
		if len(run.Checkpoints) == 0 && *x.checkpoint == 0 {
			env.warn("variant " + units.Quote(run.Variant) + " triggered no checkpoint; " + mend)
		}
	}
	reduced := runs.ReductionNote(runs.Reductions(all)...)
	if *x.format == formatJSON {
		if reduced != "" {
			env.note("%s", reduced)
		}
		return env.writeJSON(explain.Document{Header: runs.NewHeader(scenario.Name, all[0].Job.Seed).With(all[0].Origin.Fit), Explanations: explained})
	}
	verdicts, err := verdict.OfComparison(ctx, source, &runs.Comparison{Scenario: scenario, Runs: all}, options)
	if err != nil {
		return err
	}
	verdict.WriteOverview(env.stdout, verdicts, scenario.Warnings)
	fmt.Fprintln(env.stdout)
	if reduced != "" {
		fmt.Fprintln(env.stdout, layout.Paragraph("", reduced))
	}
	explain.Write(env.stdout, explained)
	return nil
}
