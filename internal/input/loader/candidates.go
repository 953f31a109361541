package loader

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// An imported scenario has other candidates in its `fit`. Each is the file with some values
// replaced, so every variant and override applies to it as to the file itself.

// Candidate gives the variant's job with the values that candidate k has for some unknowns of its Fit.
func (v Variant) Candidate(k int, unknowns ...fitted.Unknown) (model.Job, error) {
	return v.candidate(k, unknowns)
}

// readFit also finds the values that the user has corrected.
func (l *loader) readFit(top *yamlfile.Node) {
	f := fitted.Read(top.Get(fitted.Key), l.problems)
	if l.fit = f; f == nil {
		return
	}
	changed, _, lost := f.Checksums.Changes(Leaves(top))
	for _, u := range f.Unknowns {
		for _, row := range u.Rows {
			if value, placed := l.valueAt(row.Path); !placed || value != row.Values[0] {
				changed = append(changed, row.Path)
			}
		}
	}
	f.Corrected, f.Edited = slices.Compact(slices.Sorted(slices.Values(changed))), len(changed)+lost > 0
	f.Unmeasured = slices.DeleteFunc(f.Unmeasured, func(path string) bool { return slices.Contains(f.Corrected, path) || Sets(l.opts.Set, path) })
}

// Leaves are the values that describe a file's job. An input is named by its number where two
// come from one vertex, and a state's size is its total.
func Leaves(top *yamlfile.Node) (all []fitted.Leaf) {
	var add func(path string, e yamlfile.Entry)
	add = func(path string, e yamlfile.Entry) {
		switch id := map[string]string{"vertices": "name", "inputs": "from"}[e.Key]; {
		case e.Value.Is(yamlfile.Map):
			for _, inner := range e.Value.Entries {
				add(strings.TrimPrefix(path+"."+inner.Key, "config."), inner)
			}
		case id != "":
			names := itemIDs(e.Value, id)
			for i, name := range names {
				if slices.Contains(names[:i], name) || slices.Contains(names[i+1:], name) {
					name = strconv.Itoa(i)
				}
				add(path+"."+name, yamlfile.Entry{Value: e.Value.Items[i]})
			}
		case e.Key == "state" && e.Value.Is(yamlfile.Scalar):
			all = append(all, fitted.Leaf{Path: path + ".total", Value: e.Value.OneLine(), Comment: e.Comment})
		case e.Key != "name" && e.Key != "label" && e.Key != "from":
			all = append(all, fitted.Leaf{Path: path, Value: fitted.Spelling(e.Value), Comment: e.Comment})
		}
	}
	for _, e := range top.Entries {
		if slices.Contains([]string{versionKey, "cluster", "config", "vertices"}, steps(e.Key)[0]) {
			add(e.Key, e)
		}
	}
	return all
}

// valueAt is the file's own value. It is not placed if its vertex or its input has gone.
func (l *loader) valueAt(path string) (value string, placed bool) {
	if o, isOption := flinkconf.Lookup(path); isOption {
		return fitted.Spelling(l.config[o].Value), true
	}
	n, placed := NodeAt(l.root, path)
	return fitted.Spelling(n), placed
}

// NodeAt follows a path of fields through a scenario's tree. The node is nil if a field is not
// set, and not placed if the path names an item that its list lacks.
func NodeAt(root *yamlfile.Node, path string) (n *yamlfile.Node, placed bool) {
	n, f := root, scenarioForm
	for _, step := range steps(path) {
		switch {
		case f.item != nil:
			i := slices.Index(itemIDs(n, f.id), step)
			if number, err := strconv.Atoi(step); i < 0 && err == nil {
				i = number
			}
			if n == nil || i < 0 || i >= len(n.Items) {
				return nil, false
			}
			n, f = n.Items[i], f.item
		case f.field(step) == nil:
			return nil, false
		case n.Is(yamlfile.Scalar) && step == f.short:
			f = f.field(step).form
		default:
			n, f = n.Get(step), f.field(step).form
		}
	}
	return n, true
}

func (l *loader) candidate(v variant, k int, unknowns []fitted.Unknown) (model.Job, error) {
	own := *l
	own.problems, own.budget, own.confsRead = &problem.List{}, maxValues, maps.Clone(l.confsRead)
	var settings []flinkconf.Setting
	for _, u := range unknowns {
		for _, row := range l.uncorrected(u, k) {
			if value := yamlfile.Value(l.file.File, row.Values[k], own.problems); value != nil {
				settings = append(settings, flinkconf.Setting{Key: row.Path, Pos: l.file, Value: value})
			}
		}
	}
	changes := own.splitOverrides(settings, "format", "variants", fitted.Key)
	d := own.newDraft(own.problems)
	for _, s := range changes.paths {
		d.apply([]flinkconf.Setting{s})
		// An operator with no field left is no operator.
		if s.Key = s.Key[:max(0, strings.LastIndex(s.Key, "."))]; s.Value.Is(yamlfile.Null) {
			if parent, _ := NodeAt(d.root, s.Key); parent.Is(yamlfile.Map) && len(parent.Entries) == 0 {
				d.apply([]flinkconf.Setting{s})
			}
		}
	}
	own.root, own.config = d.root, flinkconf.Layer{}
	maps.Copy(own.config, l.config)
	maps.Copy(own.config, changes.options)
	job := own.build(v, own.problems).Job
	return job, own.problems.Err()
}

// uncorrected are the rows that a candidate may change. It may change none if it lacks a field
// that the user has set, or has one that the user has removed.
func (l *loader) uncorrected(u fitted.Unknown, k int) (rows []fitted.Row) {
	for _, row := range u.Rows {
		if !slices.Contains(l.fit.Corrected, row.Path) {
			rows = append(rows, row)
		} else if value, _ := l.valueAt(row.Path); (value == fitted.Null) != (row.Values[k] == fitted.Null) {
			return nil
		}
	}
	return slices.DeleteFunc(rows, func(row fitted.Row) bool { return row.Values[k] == row.Values[0] })
}
