// Package loader turns a scenario file into jobs. Package scenarios is its
// public face.
//
// The format is one table, in fields.go: start there. Each variant goes through
// three steps:
//
//  1. Its overrides are applied to the file's YAML tree (patch.go).
//  2. The tree is decoded into a job (decoder.go).
//  3. The model validates the job.
//
// Every node of the tree keeps its file and line, or its flag, so a message
// points at the place where the user wrote the value.
package loader

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Format is the newest version of the scenario format.
const Format = 1

// File is a file that the caller has read.
type File struct {
	Name string
	Data []byte
}

// Options are those of package scenarios.
type Options struct {
	Seed      *uint64
	Variant   string
	Set       []string
	FlinkConf *File
	Policies  []barrier.Spec
	// FlinkVersion is check's flag. It wins over the version that a file names.
	FlinkVersion string
}

// Scenario is a loaded file.
type Scenario struct {
	Name, Description string
	Variants          []Variant
	HasVariants       bool
	Warnings          []string
	// Notes are those of the warnings that only inform.
	Notes []string
}

// Variant is one job, with the origin of its options.
type Variant struct {
	Name    string
	Job     model.Job
	Version flinkconf.Version
	// VersionAssumed says that no file and no flag names the version.
	VersionAssumed bool
	Config         *flinkconf.Config
	// Changes are what --flink-conf changed. Kept are the scenario's options on
	// which it is silent: After is the value that each would have without them.
	Changes, Kept []flinkconf.Change
	// Observed is what the real job did, or nil. It then comes with Written: the job that it was
	// observed of, with no variant, override or config file. That is nil if it is no job without them.
	Observed *observed.History
	Written  *model.Job
	Origin

	candidate func(k int, unknowns []fitted.Unknown) (model.Job, error)
}

// Named returns the variant under another name.
func (v Variant) Named(name string) Variant {
	v.Name = name
	return v
}

// Load reads a scenario. Its error lists every problem, one a line.
func Load(file File, opts Options) (*Scenario, error) {
	return newLoader(file, opts).scenario(file.Data)
}

// loader holds what the variants of one file share.
type loader struct {
	opts     Options
	file     problem.Pos
	problems *problem.List
	budget   budget
	keys     int // how many were read so far, in config and the variants

	root        *yamlfile.Node  // without config and variants
	isVertex    map[string]bool // by name
	optionsOnly bool            // the file is a Flink config file, which describes no job
	fit         *fitted.Fit
	origin      Origin

	// Flink's options come from these, of which the later win. A variant's follow config.
	config flinkconf.Layer
	confs  []flinkconf.File
	sets   overrides

	writtenParallelism, writtenKeyGroups int                                     // see draft
	confUnsets                           []flinkconf.Setting                     // the overrides that clear the way for the options of confs
	confsRead                            map[flinkconf.Version][]flinkconf.Layer // see confLayers
}

func newLoader(file File, opts Options) *loader {
	name := file.Name
	if name == "-" || name == "" {
		name = "stdin"
	}
	return &loader{
		opts: opts, file: problem.Pos{File: name}, problems: &problem.List{}, budget: maxValues,
		isVertex: map[string]bool{}, confsRead: map[flinkconf.Version][]flinkconf.Layer{},
	}
}

func (l *loader) scenario(data []byte) (*Scenario, error) {
	top := yamlfile.Read(l.file.File, data, l.problems)
	if !yamlfile.CheckFormat(top, Format, l.problems) || !l.readTop(top) {
		return nil, l.problems.Err()
	}
	l.readFlinkConf()
	l.readConfig(top.Get("config"))
	l.readFit(top)
	l.readOrigin(data)
	for _, conf := range l.confs {
		l.confUnsets = append(l.confUnsets, l.unsetsFor(conf.Settings)...)
	}
	variants, declared := l.readVariants(top.Get("variants"))
	l.sets = l.readSets(l.opts.Set)

	s := &Scenario{HasVariants: declared}
	s.Name, s.Description = l.texts()
	s.Variants = l.buildAll(l.choose(variants))
	if err := l.problems.Err(); err != nil {
		return nil, err
	}
	s.Warnings, s.Notes = l.problems.Warnings(), l.problems.Notes()
	return s, nil
}

// readTop checks the top-level keys, and reports whether this is a scenario at all.
func (l *loader) readTop(top *yamlfile.Node) bool {
	if !top.Expect(yamlfile.Map, "not a scenario", l.problems) {
		return false
	}
	known := scenarioForm.keys()
	if !slices.ContainsFunc(top.Entries, func(e yamlfile.Entry) bool { _, near := suggest.Within(e.Key, known, 2); return near }) {
		l.problems.Errorf(top.Pos, "this is not a scenario, which has a duration and vertices; a Flink config file goes to check or --flink-conf, and a dump to import")
		return false
	}
	l.root = &yamlfile.Node{Kind: yamlfile.Map, Pos: top.Pos}
	dotted := &yamlfile.Node{}
	for _, e := range top.Entries {
		switch {
		case e.Key == "config" || e.Key == "variants" || e.Key == fitted.Key:
		case flinkconf.IsFlinkKey(e.Key) && e.Key != "state" && e.Key != "parallelism":
			l.problems.Errorf(e.Pos, "unknown field %s; a Flink option goes under `config`, indented", units.Quote(e.Key))
		case strings.HasPrefix(e.Key, "cluster."):
			dotted.Entries = append(dotted.Entries, e)
		default:
			l.root.Entries = append(l.root.Entries, e)
		}
	}
	l.root.Mapping("top level", known, l.problems)
	l.root.Entries = slices.DeleteFunc(l.root.Entries, func(e yamlfile.Entry) bool { return !slices.Contains(known, e.Key) })
	l.readDotted(l.flatten(dotted, nil))
	for _, name := range itemIDs(l.root.Get("vertices"), "name") {
		l.isVertex[name] = true
	}
	return true
}

// readDotted moves top-level keys such as cluster.taskmanagers into the nested mapping that they name.
func (l *loader) readDotted(settings []flinkconf.Setting) {
	for _, s := range settings {
		n := l.root
		for _, step := range steps(s.Key) {
			n = n.Get(step)
		}
		if n != nil {
			l.problems.Errorf(s.Pos, "duplicate key %s, already at %s; keep one", units.Quote(s.Key), n.Pos)
		}
	}
	d := l.newDraft(l.problems)
	d.apply(settings)
	l.root = d.root
}

func (l *loader) readConfig(config *yamlfile.Node) {
	if !config.Expect(yamlfile.Map, "config", l.problems) {
		return
	}
	for _, e := range config.Entries {
		if scenarioForm.field(steps(e.Key)[0]) != nil && !flinkconf.IsFlinkKey(e.Key) && e.Key != "cluster" {
			l.problems.Warnf(e.Pos, "%s is no Flink option and has no effect under config; move it to the top level", e.Key)
		}
	}
	l.config = flinkconf.NewLayer(l.flatten(config, nil), l.problems)
	own := flinkconf.Resolve(flinkconf.V2, []flinkconf.Layer{l.config}, &problem.List{})
	l.writtenKeyGroups = own.NewJob().MaxParallelism
	if own.Parallelism() > 1 || own.IsSet(flinkconf.KeyParallelism) {
		l.writtenParallelism = own.Parallelism()
	}
}

// texts returns the scenario's name and description, which no variant changes.
func (l *loader) texts() (name, description string) {
	d := l.newDraft(&problem.List{}) // the variants report the faulty paths
	d.apply(l.sets.paths)
	name, _ = yamlfile.Parse(d.root.Get("name"), "name", parseText, l.problems)
	description, _ = yamlfile.Parse(d.root.Get("description"), "description", parseText, l.problems)
	if name = strings.TrimSpace(name); name == "" {
		base := filepath.Base(l.file.File)
		if name = strings.TrimSuffix(base, filepath.Ext(base)); name == "" {
			name = base
		}
	}
	return name, strings.TrimSpace(description)
}
