package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/sweep"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/scenarios"
	"github.com/ckptsim/ckptsim/scenarios/evaluate"
)

var evaluateCommand = command{
	name:    "evaluate",
	operand: "[SCENARIO]...",
	summary: "compare barrier policies over many scenarios and seeds",
	help: `
Runs each policy on each scenario, or on all the built-in ones, under the same seeds. It gives each
policy's paired difference from the first one, with a confidence interval. A checkpoint that fails
is counted, and stays in the duration. Of a scenario with variants, the first is taken.
A policy may have a label, its own options, and anything that --set takes.
With --vary it does so at each value. The plots show each figure's ratio to the first policy's.`,
	examples: []string{
		"ckptsim evaluate slow-keyed join --policy timeout --policy 'deadline deadline=1s'",
		"ckptsim evaluate --seeds 10 --out plots --policy aligned \\",
		"  --policy 'debloated: aligned taskmanager.network.memory.buffer-debloat.enabled=true'",
		"ckptsim evaluate slow-keyed --vary vertices.count-per-key.cost=100us,250us,1ms --out ratios.pdf",
	},
	setup: func(flags *pflag.FlagSet) action {
		e := &evaluateFlags{flags: flags}
		flags.StringArrayVar(&e.policies, "policy", nil, "add a `POLICY`, as '[LABEL:] NAME [KEY=VALUE ...]' (default Flink's three)")
		offerBy(flags, "policy", policyNames)
		varyFlag(flags, &e.axes)
		e.seeds = countFlag(flags, "seeds", "run `N` seeds (default 5)")
		e.out = plotFlags(flags, "also write the rows and the plots to `DIR`").choosing(charts.EvaluationNames)
		e.jobs = jobsFlag(flags)
		e.format = formatFlag(flags, formatTable, formatJSON, formatCSV)
		e.scenario = addScenarioFlags(flags)
		return e.evaluate
	},
}

// policyNames are the built-in policies and the program's own, for completion.
func policyNames(env *env, _ []string) []string {
	_, names := loader.Policies(env.policies)
	return names
}

type evaluateFlags struct {
	flags       *pflag.FlagSet
	policies    []string
	axes        []sweep.Axis
	seeds, jobs *int64
	out         *plotDir
	format      *string
	scenario    *scenarioFlags
}

func (e *evaluateFlags) evaluate(ctx context.Context, env *env, _ string) error {
	evaluation, err := e.load(env)
	if err != nil {
		return badInput(err)
	}
	env.warnOrNote(evaluation.Warnings, evaluation.Notes)
	if err := e.out.make(evaluation.Columns()...); err != nil {
		return err
	}
	each := e.scenario.runOptions(env)
	result, err := evaluation.Run(ctx, evaluate.Options{
		Seeds: int(min(*e.seeds, runs.MaxRuns)), Jobs: int(*e.jobs), Detail: each.Detail, MaxEvents: each.MaxEvents, Progress: each.Progress,
	})
	if err != nil {
		return err
	}
	if e.out.given() {
		if err := e.out.write(ctx, env, "evaluation.csv", result.WriteCSV, e.out.Evaluation(result)); err != nil {
			return err
		}
	}
	if result.Reduced != "" && *e.format != formatTable {
		env.note("%s", result.Reduced)
	}
	switch *e.format {
	case formatJSON:
		return env.writeJSON(result)
	case formatCSV:
		return result.WriteCSV(env.stdout)
	}
	tables.WriteEvaluation(env.stdout, result)
	return nil
}

func (e *evaluateFlags) load(env *env) (*evaluate.Evaluation, error) {
	operands, policies := e.flags.Args(), e.policies
	if len(operands) == 0 {
		operands = scenarios.Names()
	}
	if len(policies) == 0 {
		policies = []string{"aligned", "unaligned", "timeout"}
	}
	// The first source reads --flink-conf, which may be standard input, for all.
	first, err := e.scenario.source(env, operands[0])
	if err != nil {
		return nil, err
	}
	files := []scenarios.File{first.File}
	for _, operand := range operands[1:] {
		file, err := readScenario(env, operand)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	var vary []evaluate.Axis
	for _, axis := range e.axes {
		vary = append(vary, evaluate.Axis(axis))
	}
	return evaluate.LoadVaried(files, policies, vary, first.Options)
}
