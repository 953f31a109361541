package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

var adviseCommand = command{
	name:    "advise",
	operand: "SCENARIO",
	summary: "find the fewest changes that meet your goals, and their price",
	help: `
Searches, by simulation, for the fewest changes that meet the goals and leave the job working,
starting from --variant or the first. No checkpoint may fail, whatever the goals. Options rank
before smaller buffers, and those before changes to the job. Each answer is checked on other seeds,
and with the guessed inputs halved and doubled. A setting that is known to be unsafe for the job is
left out. The status is 1 if nothing meets the goals. After Ctrl-C it prints what it has found.`,
	examples: []string{
		"ckptsim advise restart-loop",
		"ckptsim advise slow-keyed --max-duration 1s --max-size 100kb",
		"ckptsim advise my-job.yaml --max-duration 30s --forbid unaligned --forbid parallelism",
	},
	setup: func(flags *pflag.FlagSet) action {
		a := &adviseFlags{}
		goalFlag(flags, "max-duration", "let the p90 of the duration be at most `D`, such as 30s", &a.duration, units.ParseDuration)
		goalFlag(flags, "max-size", "let the p90 of the full size be at most `B`, such as 500mb", &a.size, units.ParseSize[model.Bytes])
		goalFlag(flags, "max-recovery", "let a restore and the replay of its in-flight data take at most `D`", &a.recovery, units.ParseDuration)
		goalFlag(flags, "max-gap", "let at most `D` pass between completed checkpoints (default 15min, or twice the interval)", &a.gap, units.ParseDuration)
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
	duration, recovery, gap time.Duration
	allowHazards            bool
	size                    model.Bytes
	forbid                  *[]string
	effort, jobs            *int64
	format                  *string
	scenario                *scenarioFlags
}

// goalFlag declares a bound, which is 0 when it is not given.
func goalFlag[T ~int64](flags *pflag.FlagSet, name, usage string, bound *T, parse func(string) (T, error)) {
	flags.Func(name, usage, func(text string) (err error) {
		if *bound, err = parse(text); err == nil && *bound <= 0 {
			return fmt.Errorf("%s is too small; a goal must be above 0", units.Quote(text))
		}
		return err
	})
}

func (a *adviseFlags) advise(ctx context.Context, env *env, operand string) error {
	source, err := a.scenario.source(env, operand)
	if err != nil {
		return err
	}
	scenario, err := env.loaded(source.Load())
	if err != nil {
		return err
	}
	forbidden, warnings, err := advise.ParseForbidden(*a.forbid, scenario.Variants[0].Job)
	if err != nil {
		return badInput(err)
	}
	env.warn(warnings...)
	options := a.scenario.runOptions(env)
	options.Jobs = int(*a.jobs)
	goals := advise.NewGoals(a.duration, a.size, a.recovery)
	goals.Gap = units.ToMillis[model.Millis](a.gap)
	report, err := advise.Search(ctx, advise.Request{
		Source: source, Scenario: scenario, Goals: goals,
		Forbid: forbidden, AllowHazards: a.allowHazards, Effort: *a.effort, Options: options,
	})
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
