package loader

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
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

func isWhole(path string) bool {
	s := rootShape.at(steps(path))
	return s != nil && s.whole
}

// readSets reads KEY=VALUE texts.
func (l *loader) readSets(sets []string) overrides {
	var settings []flinkconf.Setting
	for _, set := range sets {
		at := problem.Pos{File: "--set " + strings.Trim(units.Quote(set), `"`)}
		key, text, _ := strings.Cut(set, "=")
		if key = strings.TrimSpace(key); key == "" || strings.TrimSpace(text) == "" {
			l.problems.Errorf(at, "write KEY=VALUE, such as duration=2min; the value null unsets a key")
		} else if value := yamlfile.Value(at.File, text, l.problems); value != nil {
			mapping := &yamlfile.Node{Entries: []yamlfile.Entry{{Key: key, Pos: at, Value: value}}}
			settings = append(settings, flinkconf.Flatten(mapping, isWhole, l.problems)...)
		}
	}
	return l.sort(settings, "format", "variants")
}

// flatten is for a mapping in the file, where a key may stand only once.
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

// sort tells paths from Flink options. The fixed top-level fields may not be set.
func (l *loader) sort(settings []flinkconf.Setting, fixed ...string) overrides {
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
		case rootShape.field(first) != nil:
			paths = append(paths, s)
		default:
			if mend := l.meantPath(s.Key); mend != "" {
				l.problems.Errorf(s.Pos, "%s is neither a path in the scenario nor a Flink option; %s", units.Quote(s.Key), mend)
			} else {
				options = append(options, s)
			}
		}
	}
	return overrides{paths, flinkconf.NewLayer(options, l.problems)}
}

// isOption reports whether a key is surely Flink's. Its first word does not settle
// that: events.rate and state.total are paths that lack their beginning.
func (l *loader) isOption(key string) bool {
	if _, known := flinkconf.Lookup(key); known || key == "high-availability" {
		return true
	}
	if _, near := nearField(key); near {
		return false
	}
	path := steps(key)
	return flinkconf.IsFlinkKey(key) && len(path) > 1 && vertexShape.at(path) == nil && !l.namesVertexField(path)
}

// nearField finds the top-level field that a whole key all but spells, as flink.version does.
func nearField(key string) (string, bool) { return suggest.Within(key, rootShape.names(), 1) }

func (l *loader) namesVertexField(path []string) bool {
	return len(path) > 1 && l.isVertex[path[0]] && vertexShape.field(path[1]) != nil
}

// meantPath returns the mend of a key that nearly spells a path, and "" for one
// that may be an unknown Flink option.
func (l *loader) meantPath(key string) string {
	path := steps(key)
	first, rest := path[0], key[min(len(path[0]), len(key)):]
	meant := func(path string) string { return "did you mean `" + path + "`?" }
	if near, ok := suggest.Within(first, rootShape.names(), min(len(first)/3, 3)); ok {
		return meant(near + rest)
	}
	if near, ok := nearField(key); ok {
		return meant(near)
	}
	switch {
	case strings.EqualFold(first, "vertex"):
		return meant("vertices" + rest)
	case clusterShape.field(first) != nil:
		return meant("cluster." + key)
	case l.namesVertexField(path):
		return meant("vertices." + key)
	case l.namesVertexField(path[1:]):
		return meant("vertices" + rest)
	case vertexShape.at(path) != nil:
		return meant("vertices.NAME." + key)
	case len(path) > 1:
		return ""
	}
	if option, ok := flinkconf.Nearest(key); ok {
		return meant(option.Key)
	}
	return "write a path such as duration or vertices.NAME.cost, or an option's whole key"
}
