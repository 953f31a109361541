package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
)

var adviseCommand = command{
	name:    "advise",
	operand: "SCENARIO",
	summary: "find the fewest changes that meet your goals, and their price",
	help: `
Gives the verdict on --variant or the first, as verify does, and searches by simulation for the
fewest changes that make it ok. Options rank before smaller buffers, and those before changes to
the job. Each answer is also checked with the guessed inputs halved and doubled or, for an imported
job, across its ranges. A setting that is known to be unsafe for the job is left out. The status is
1 if there is no answer. After Ctrl-C it prints what it has found.`,
	examples: []string{
		"ckptsim advise restart-loop",
		"ckptsim advise slow-keyed --max-duration 1s --max-size 100kb",
		"ckptsim advise my-job.yaml --max-duration 30s --forbid unaligned --forbid parallelism",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &adviseFlags{goals: goalFlags(flags)}
		flags.BoolVar(&a.allowHazards, "allow-hazards", false, "also offer settings that are known to be unsafe for such a job, with a warning")
		a.forbid = flags.StringArray("forbid", nil, "never change `KEY`: an option, a path, or a word such as unaligned; repeatable")
		a.effort = countFlag(flags, "effort", "let the search of a large job do `N` times the usual work")
		a.jobs = jobsFlag(flags)
		a.format = formatFlag(flags, formatTable, formatJSON)
		a.scenario = addScenarioFlags(flags)
		return a.advise
	},
}

type adviseFlags struct {
	goals        *verdict.Goals
	allowHazards bool
	forbid       *[]string
	effort, jobs *int64
	format       *string
	scenario     *scenarioFlags
}

func (a *adviseFlags) advise(ctx context.Context, env *env, operand string) error {
	source, err := a.scenario.source(env, operand)
	if err != nil {
		return err
	}
	scenario, err := source.Load()
	if err != nil {
		return badInput(err)
	}
	forbidden, warnings, err := advise.ParseForbidden(*a.forbid, scenario.Variants[0].Job)
	if err != nil {
		return badInput(err)
	}
	env.warn(warnings...)
	options := a.scenario.runOptions(env)
	options.Jobs = int(*a.jobs)
	report, err := advise.Search(ctx, advise.Request{
		Source: source, Scenario: scenario, Goals: *a.goals,
		Forbid: forbidden, AllowHazards: a.allowHazards, Effort: *a.effort, Options: options,
	})
	if warnings = scenario.Warnings; report != nil && *a.format == formatTable {
		warnings = report.Unsaid(warnings)
	}
	env.warnOrNote(warnings, scenario.Notes)
	if errors.Is(err, advise.ErrNoCheckpoints) {
		return badInput(err)
	} else if report == nil {
		return err
	}
	// An interrupted search gives both a report and an error.
	if *a.format == formatJSON {
		err = cmp.Or(env.writeJSON(report), err)
	} else {
		report.Write(env.stdout)
	}
	if err == nil && len(report.Advice) == 0 {
		return errSaid
	}
	return err
}
