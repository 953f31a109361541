package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/check"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/scenarios"
)

var checkCommand = command{
	name:    "check",
	operand: "FILE",
	summary: "show the Flink options that a config file or a scenario puts into effect",
	help: `Reads a config.yaml, a flink-conf.yaml, a Kubernetes manifest, Helm values, a Compose file, a
shell script, a SQL script or a scenario, as Flink would. It runs nothing. Shows each modelled
option with its value in effect and the line that set it. Warns of keys that are misspelt,
removed, without effect or unsafe, and of Flink's hard limits. Notes those that are deprecated or
not modelled, and refuses what Flink would refuse.`,
	examples: []string{
		"ckptsim check conf/config.yaml",
		"ckptsim check flink-conf.yaml --flink-version 1.18 --strict",
		"ckptsim check slow-keyed --variant timeout --format json",
	},
	names: scenarios.Names,
	setup: func(flags *pflag.FlagSet) action {
		format := formatFlag(flags, formatTable, formatJSON)
		version := flags.String("flink-version", "", "check for Flink `VERSION`, such as 1.18, where the file does not say")
		strict := flags.Bool("strict", false, "exit with status 1 if there is a warning; a note does not count")
		sf := addScenarioFlags(flags)
		// It runs nothing, but takes a run's flags, so that one command line serves both.
		_, _ = flags.MarkHidden("seed"), flags.MarkHidden("max-events")
		return func(_ context.Context, env *env, operand string) error {
			source, err := sf.source(env, operand)
			if err != nil {
				return err
			}
			report, err := checkSource(source, *version)
			if err != nil {
				return badInput(err)
			}
			if *format == formatJSON {
				err = env.writeJSON(report)
			} else {
				fmt.Fprint(env.stdout, report.Table())
			}
			_ = env.stdout.Flush() // so that the warnings come last, where the eye is
			env.warnOrNote(report.Warnings, report.Notes)
			if *strict && slices.ContainsFunc(report.Warnings, func(w string) bool { return !slices.Contains(report.Notes, w) }) {
				return cmp.Or(err, errSaid)
			}
			return err
		}
	},
}

// checkSource lets --variant name any variant that compare shows, as the other commands do.
func checkSource(source runs.Source, version string) (*check.Report, error) {
	report, err := check.File(source.File, source.Options, version)
	if err == nil || source.Options.Variant == "" {
		return report, err
	}
	if version != "" {
		source.Options.Set = append(source.Options.Set, "flink-version="+strconv.Quote(version))
	}
	s, comparedErr := source.Compared()
	if comparedErr != nil {
		return nil, err
	}
	return check.Of(source.Name, &loader.Inspection{Format: flinkconf.Scenario, Base: s.Variants[0], Warnings: s.Warnings, Notes: s.Notes}), nil
}
