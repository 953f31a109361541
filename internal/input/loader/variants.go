package loader

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const (
	maxVariants = 1_000
	// maxValues bounds the work of a file whose every variant is a large job.
	maxValues = 1_000_000
	// copiesPerValue says how much cheaper it is to copy a value than to decode one.
	copiesPerValue = 8
)

// budget is the number of values that may still be decoded. It keeps a small file
// with many large variants from taking minutes to load.
type budget int

// spend reports whether the budget covered the values.
func (b *budget) spend(values int) bool {
	*b -= budget(values)
	return !b.spent()
}

func (b *budget) spent() bool { return *b < 0 }

type variant struct {
	name string
	overrides
}

// unprintable does not count the zero-width joiners, which some scripts and emoji need.
func unprintable(r rune) bool { return !unicode.IsGraphic(r) && !unicode.Is(unicode.Join_Control, r) }

// readVariants returns the file's variants, or else the default one.
func (l *loader) readVariants(n *yamlfile.Node) (variants []variant, declared bool) {
	if !n.Expect(yamlfile.Map, "variants", l.problems) || len(n.Entries) == 0 {
		return []variant{{name: "default"}}, false
	}
	if len(n.Entries) > maxVariants {
		l.problems.Errorf(n.Entries[maxVariants].Pos, "there are more variants than the limit of 1,000; a sweep covers a grid")
		return nil, true
	}
	for _, e := range n.Entries {
		if strings.TrimSpace(e.Key) == "" || strings.ContainsFunc(e.Key, unprintable) {
			l.problems.Errorf(e.Pos, "the variant name %s is empty or not printable; use plain text", units.Quote(e.Key))
		}
		v := variant{name: e.Key}
		if e.Value.Kind != yamlfile.Null && e.Value.Expect(yamlfile.Map, "variant "+units.Quote(e.Key), l.problems) {
			v.overrides = l.splitOverrides(l.flatten(e.Value, isWhole), "format", "variants", "name", "description", fitted.Key)
		}
		variants = append(variants, v)
	}
	return variants, true
}

// choose applies --variant.
func (l *loader) choose(variants []variant) []variant {
	if l.opts.Variant == "" || len(variants) == 0 {
		return variants
	}
	var names []string
	for _, v := range variants {
		if v.name == l.opts.Variant {
			return []variant{v}
		}
		names = append(names, v.name)
	}
	l.problems.Errorf(l.file, "there is no variant %s; %s", units.Quote(l.opts.Variant), suggest.Hint(l.opts.Variant, names))
	return variants
}

// buildAll builds the job of each variant. It reports each problem once, with the
// names of the variants that have it, unless all do.
func (l *loader) buildAll(variants []variant) []Variant {
	var built []Variant
	var found problem.List
	in := map[problem.Problem][]string{}
	l.budget.spend(len(variants) * l.root.Size())
	for _, v := range variants {
		if l.budget.spent() || found.Full() {
			break
		}
		var own problem.List
		built = append(built, l.build(v, &own))
		for _, p := range own.All() {
			found.Add(p)
			in[p] = append(in[p], v.name)
		}
	}
	if l.budget.spent() {
		l.problems.Errorf(l.file, "the variants' jobs together are past the limit of 1,000,000 values; pick one with --variant, or split the file")
		return nil
	}
	for _, p := range found.All() {
		if names := in[p]; len(names) < len(built) {
			p.Text += inVariants(names)
		}
		l.problems.Add(p)
	}
	return built
}

func inVariants(names []string) string {
	if len(names) == 1 {
		return " (variant " + names[0] + ")"
	}
	return " (variants " + shortList(names) + ")"
}

func shortList(names []string) string {
	const most = 3
	if len(names) > most {
		names = append(names[:most:most], "…")
	}
	return strings.Join(names, ", ")
}

func (l *loader) newDraft(problems *problem.List) draft {
	return draft{
		root: l.root, problems: problems, budget: &l.budget, replacedParallelisms: map[string][]int{},
		written: l.root, writtenParallelism: l.writtenParallelism, writtenKeyGroups: l.writtenKeyGroups,
	}
}

// asWritten builds the job with no override. It is nil for a file that is no job without them.
func (l *loader) asWritten() *model.Job {
	plain, problems := *l, &problem.List{}
	plain.sets, plain.confs, plain.confUnsets, plain.confsRead = overrides{}, nil, nil, map[flinkconf.Version][]flinkconf.Layer{}
	if written := plain.build(variant{}, problems); problems.Err() == nil {
		return &written.Job
	}
	return nil
}

func (l *loader) build(v variant, problems *problem.List) Variant {
	d := &decoder{draft: l.newDraft(problems), policies: l.opts.Policies, places: map[string]place{}, faulty: map[string]bool{}}
	d.apply(v.paths)
	d.apply(l.confUnsets)
	d.apply(l.sets.paths)
	for _, s := range slices.Concat(v.paths, l.sets.paths) {
		l.budget.spend(s.Value.Size())
	}
	built := l.resolve(v, &d.draft)
	config, top := built.Config, &place{node: d.root, pos: d.root.Pos}
	d.config = config
	job := config.NewJob()
	d.job = &job
	d.policy(top)
	if l.optionsOnly {
		d.faulty["Duration"], d.faulty["Vertices"] = true, true // a config file is not at fault for having neither
		config.Refuse(problems)
	} else {
		config.RequireValues(problems)
		d.defaultToRemoteStorage()
		d.fields(*top, scenarioForm.fields, reflect.ValueOf(d.job).Elem())
	}
	if l.opts.Seed != nil {
		job.Seed = *l.opts.Seed
	}
	l.unshorten(d)
	config.Complete(&job)
	config.FitKeyGroups(&job)
	d.validate(config, l.file)
	d.warnOfSlips()
	config.Review(job, l.file, problems)
	l.placeSinks(&job, d.root)
	job.Checkpointing.StreamLimit = hazard.Setup{Job: job, Config: config}.StreamLimit()
	built.Observed = d.observed(top)
	written := &job
	changed := len(v.paths)+len(l.sets.paths)+len(v.options)+len(l.sets.options)+len(l.confs) > 0
	if changed && (job.Grows() || built.Observed != nil) && problems.Err() == nil {
		// A record adds as many bytes to the state as before, when an override changes the rate of records.
		if written = l.asWritten(); written != nil && job.Grows() {
			job = job.WithGrowthFixed(*written)
		}
	}
	if built.Observed != nil {
		built.Written = written
	}
	if l.optionsOnly || problems.Err() == nil { // some rules need a valid graph
		hazard.Warn(job, config, l.file, problems)
	}
	if l.optionsOnly {
		job.Vertices = nil
	}
	built.Job, built.Origin = job, l.origin
	built.candidate = func(k int, unknowns []fitted.Unknown) (model.Job, error) { return l.candidate(v, k, unknowns) }
	return built
}
