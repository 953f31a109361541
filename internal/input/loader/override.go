package loader

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// overrides is one layer: a variant, or all the --set flags.
type overrides struct {
	paths   []flinkconf.Setting
	options flinkconf.Layer
}

var brackets = strings.NewReplacer("[", ".", "]", "")

// steps splits a path. failures[0].at is failures.0.at.
func steps(path string) []string { return strings.Split(brackets.Replace(path), ".") }

// isWhole reports whether an override replaces the whole mapping at a path.
func isWhole(path string) bool {
	f := scenarioForm.at(steps(path))
	return f != nil && f.whole
}

// OptionOf finds the option of Flink's that an override's key names, with or without "config." before it.
func OptionOf(key string) (*flinkconf.Option, bool) {
	return flinkconf.Lookup(strings.TrimPrefix(key, "config."))
}

// SetFlag is how a message names the place of an override.
func SetFlag(set string) string { return "--set " + strings.Trim(units.Quote(set), `"`) }

// readSets reads KEY=VALUE texts.
func (l *loader) readSets(sets []string) overrides {
	var settings []flinkconf.Setting
	for _, set := range sets {
		at := problem.Pos{File: SetFlag(set)}
		key, text, _ := strings.Cut(set, "=")
		if key = strings.TrimSpace(key); key == "" || strings.TrimSpace(text) == "" {
			l.problems.Errorf(at, "write KEY=VALUE, such as duration=2min; the value null unsets a key")
		} else if value := yamlfile.Value(at.File, text, l.problems); value != nil {
			mapping := &yamlfile.Node{Entries: []yamlfile.Entry{{Key: key, Pos: at, Value: value}}}
			settings = append(settings, flinkconf.Flatten(mapping, isWhole, l.problems)...)
		}
	}
	return l.splitOverrides(append(settings, l.versionFlag()...), "format", "variants", fitted.Key)
}

// flatten turns a nested mapping of the file into dotted keys, and refuses a key
// that comes twice. It does not look inside the mappings for which keep is true.
func (l *loader) flatten(mapping *yamlfile.Node, keep func(string) bool) []flinkconf.Setting {
	settings := flinkconf.Flatten(mapping, keep, l.problems)
	if l.keys += len(settings); l.keys > flinkconf.MaxSettings {
		l.problems.Errorf(l.file, "config and variants have more keys than the limit of 5,000")
		return nil
	}
	first := map[string]problem.Pos{}
	return slices.DeleteFunc(settings, func(s flinkconf.Setting) bool {
		at, repeated := first[s.Key]
		if repeated {
			l.problems.Errorf(s.Pos, "duplicate key %s, already at %s; keep one", units.Quote(s.Key), at)
		}
		first[s.Key] = s.Pos
		return repeated
	})
}

// splitOverrides separates paths in the scenario from Flink's options. It refuses
// an override of the top-level keys that are listed as fixed.
func (l *loader) splitOverrides(settings []flinkconf.Setting, fixed ...string) overrides {
	var paths, options []flinkconf.Setting
	for _, s := range settings {
		first := steps(s.Key)[0]
		switch option, inConfig := strings.CutPrefix(s.Key, "config."); {
		case inConfig:
			s.Key = option
			options = append(options, s)
		case l.isOption(s.Key):
			options = append(options, s)
		case first == "config":
			if !s.Value.Is(yamlfile.Map) {
				l.problems.Errorf(s.Pos, "config: set or unset Flink's options one by one, by their own keys")
			}
		case slices.Contains(fixed, first):
			l.problems.Errorf(s.Pos, "%s cannot be overridden here; set it at the top of the file", first)
		case scenarioForm.field(first) != nil:
			paths = append(paths, s)
		default:
			if mend := l.meantPath(s.Key); mend != "" {
				l.problems.Errorf(s.Pos, "%s is neither a path in the scenario nor a Flink option; %s", units.Quote(s.Key), mend)
			} else {
				options = append(options, s)
			}
		}
	}
	paths = append(l.unsetsFor(slices.Concat(paths, options)), paths...)
	return overrides{paths, flinkconf.NewLayer(options, l.problems)}
}

// unsetsFor returns the overrides that unset the vertex fields which stand in the
// way of these settings. They go first, so that a layer can still set such a field.
func (l *loader) unsetsFor(settings []flinkconf.Setting) (unsets []flinkconf.Setting) {
	if len(l.isVertex) == 0 {
		return nil
	}
	for _, s := range settings {
		key := s.Key
		if option, known := flinkconf.Lookup(key); known {
			key = option.Key // the setting may use a deprecated key
		}
		idle := key == flinkconf.KeySlots && l.root.Get("cluster").Get("taskmanagers") != nil
		if idle || key != flinkconf.KeySlots && l.config.Has(s) { // nothing stands in the way of what changes nothing
			continue
		}
		for _, f := range vertexForm.fields {
			if slices.Contains(f.unsetBy, key) {
				unsets = append(unsets, flinkconf.Setting{Key: "vertices." + everyItem + "." + f.key, Pos: s.Pos, Value: &yamlfile.Node{Kind: yamlfile.Null}})
			}
		}
	}
	return unsets
}

// isOption reports whether a key is surely Flink's. The first word is not enough:
// Flink has keys that begin with events and state, but someone who writes
// events.rate or state.total means a path, and has left out its beginning.
func (l *loader) isOption(key string) bool {
	if _, known := flinkconf.Lookup(key); known || key == "high-availability" {
		return true
	}
	if _, near := nearField(key); near {
		return false
	}
	path := steps(key)
	return flinkconf.IsFlinkKey(key) && len(path) > 1 && vertexForm.at(path) == nil && !l.namesVertexField(path)
}

// nearField finds the top-level field that is one typo away from a key, as flink-version is from flink.version.
func nearField(key string) (string, bool) { return suggest.Within(key, scenarioForm.keys(), 1) }

func (l *loader) namesVertexField(path []string) bool {
	return len(path) > 1 && l.isVertex[path[0]] && vertexForm.field(path[1]) != nil
}

// meantPath says how to correct a key that looks like a mistyped path. It returns
// "" for a key that may be a Flink option that ckptsim does not know.
func (l *loader) meantPath(key string) string {
	path := steps(key)
	first, rest := path[0], key[min(len(path[0]), len(key)):]
	meant := func(path string) string { return "did you mean `" + path + "`?" }
	if near, ok := suggest.Within(first, scenarioForm.keys(), min(len(first)/3, 3)); ok {
		return meant(near + rest)
	}
	if near, ok := nearField(key); ok {
		return meant(near)
	}
	switch {
	case strings.EqualFold(first, "vertex"):
		return meant("vertices" + rest)
	case clusterForm.field(first) != nil:
		return meant("cluster." + key)
	case l.namesVertexField(path):
		return meant("vertices." + key)
	case l.namesVertexField(path[1:]):
		return meant("vertices" + rest)
	case vertexForm.at(path) != nil:
		return meant("vertices.NAME." + key)
	case len(path) > 1:
		return ""
	}
	if option, ok := flinkconf.Nearest(key); ok {
		return meant(option.Key)
	}
	return "write a path such as duration or vertices.NAME.cost, or an option's whole key"
}
