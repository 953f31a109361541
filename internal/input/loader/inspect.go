package loader

import (
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// Inspection is the options of a scenario or of a Flink config file.
type Inspection struct {
	Format flinkconf.Format
	// Base has no variant's overrides, unless Options.Variant names one. Of a
	// config file, its Job holds only options.
	Base     Variant
	Variants []Variant // those that the file declares, unless Options.Variant names one
	Warnings []string
	Notes    []string // those of the warnings that only inform
}

// Inspect reads a scenario or any file that --flink-conf takes.
func Inspect(file File, opts Options) (*Inspection, error) {
	l := newLoader(file, opts)
	conf := flinkconf.ReadFile(l.file.File, file.Data, l.problems)
	if conf.Format == flinkconf.Scenario {
		return newLoader(file, opts).inspectScenario(file.Data)
	}
	l.optionsOnly = true
	l.root = &yamlfile.Node{Kind: yamlfile.Map, Pos: l.file}
	l.readFlinkConf()
	l.confs = append(l.confs, conf)
	l.sets = l.readSets(opts.Set)
	for _, s := range l.sets.paths {
		if s.Key != versionKey {
			l.problems.Errorf(s.Pos, "a config file describes no job; only Flink's options and flink-version can be set")
		}
	}
	built := l.buildAll(l.choose([]variant{{name: "default"}}))
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	return &Inspection{Format: conf.Format, Base: built[0], Warnings: l.problems.Warnings(), Notes: l.problems.Notes()}, nil
}

func (l *loader) inspectScenario(data []byte) (*Inspection, error) {
	s, err := l.scenario(data)
	if err != nil {
		return nil, err
	}
	in := &Inspection{Format: flinkconf.Scenario, Base: s.Variants[0], Warnings: s.Warnings, Notes: s.Notes}
	if s.HasVariants && l.opts.Variant == "" {
		// The base never runs, so it need not be a valid job.
		in.Base, in.Variants = l.build(variant{}, &problem.List{}), s.Variants
	}
	return in, nil
}
