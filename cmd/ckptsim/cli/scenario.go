package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// scenarioFlags are the flags of every command that takes a SCENARIO.
type scenarioFlags struct {
	options   scenarios.Options
	flinkConf *string
	detail    *model.Detail
	maxEvents *int64
}

// addScenarioFlags declares them. Call it after the command's own flags, which
// then come first in its help.
func addScenarioFlags(flags *pflag.FlagSet) *scenarioFlags {
	s := &scenarioFlags{}
	flags.StringVar(&s.options.Variant, "variant", "", "take only the variant `NAME`")
	offerBy(flags, "variant", s.variants)
	flags.StringArrayVar(&s.options.Set, "set", nil, "override a Flink option or a scenario path with `KEY=VALUE`; repeatable")
	offerBy(flags, "set", optionKeys)
	s.flinkConf = pathFlag(flags, "flink-conf", "read Flink options from `FILE`, which win over the scenario's own")
	flags.Func("seed", "use seed `N` in place of the scenario's", func(text string) error {
		seed, err := units.ParseUint(text)
		s.options.Seed = &seed
		return err
	})
	s.detail, s.maxEvents = detailFlag(flags), maxEventsFlag(flags)
	return s
}

// source reads the scenario that operand names, and --flink-conf, without
// parsing them. A file wins over a built-in scenario of the same name.
func (s *scenarioFlags) source(env *env, operand string) (runs.Source, error) {
	source := runs.Source{Options: s.options}
	source.Options.Policies = env.policies
	if operand == "-" && *s.flinkConf == "-" {
		return source, usagef("standard input can give the scenario or --flink-conf, but not both")
	}
	var err error
	if source.File, err = readScenario(env, operand); err != nil || *s.flinkConf == "" {
		return source, err
	}
	conf := &scenarios.File{}
	conf.Name, conf.Data, err = env.read(*s.flinkConf, scenarios.MaxFileSize)
	source.Options.FlinkConf = conf
	return source, err
}

// load reads and parses the scenario, and prints its warnings. --variant may name
// any that compare shows.
func (s *scenarioFlags) load(env *env, operand string) (*loader.Scenario, error) {
	source, err := s.source(env, operand)
	if err != nil {
		return nil, err
	}
	return env.loaded(source.Named())
}

// variants names those that --variant may choose, for completion.
func (s *scenarioFlags) variants(env *env, operands []string) (names []string) {
	if len(operands) == 0 || !canRead(operands[0]) {
		return nil
	}
	source, err := s.source(env, operands[0])
	if err != nil {
		return nil
	}
	if scenario, err := source.Compared(); err == nil {
		for _, v := range scenario.Variants {
			names = append(names, v.Name)
		}
	}
	return names
}

// loaded prints a scenario's warnings, or gives its error status 2.
func (e *env) loaded(scenario *loader.Scenario, err error) (*loader.Scenario, error) {
	if err != nil {
		return nil, badInput(err)
	}
	e.warnOrNote(scenario.Warnings, scenario.Notes)
	return scenario, nil
}

// runOptions carries --detail, --max-events and the progress bar.
func (s *scenarioFlags) runOptions(env *env) runs.Options {
	return runs.Options{Detail: *s.detail, MaxEvents: *s.maxEvents, Progress: env.progress.update}
}

func readScenario(env *env, operand string) (file scenarios.File, err error) {
	// A folder of plots may well have its scenario's name.
	if info, err := os.Stat(operand); operand != "-" && (err != nil || info.IsDir()) {
		if data, ok := scenarios.Builtin(operand); ok {
			return scenarios.File{Name: operand, Data: data}, nil
		}
		if os.IsNotExist(err) {
			return file, unknownScenario("no file or built-in scenario", operand)
		}
	}
	file.Name, file.Data, err = env.read(operand, scenarios.MaxFileSize)
	return file, err
}

func unknownScenario(lack, name string) error {
	stem := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	if near, ok := suggest.Nearest(stem, scenarios.Names()); ok {
		return usagef("%s is named %q; did you mean `%s`?", lack, name, near)
	}
	return usagef("%s is named %q; `ckptsim list` shows the built-in ones", lack, name)
}

func isBuiltin(name string) bool {
	_, ok := scenarios.Builtin(name)
	return ok
}
