package flinkconf

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const (
	// MaxSettings bounds the keys of one file or scenario. Flink has under a thousand.
	MaxSettings  = 5_000
	maxKeyLength = 500
)

// Setting is a key and its value, as someone wrote them. A Null value unsets.
type Setting struct {
	Key   string
	Pos   problem.Pos
	Value *yamlfile.Node

	// fallback marks a value that a tool supplies, and that any other setting beats.
	fallback bool
	// readBy is the version that reads the deployed file which holds the setting.
	// It is zero for a scenario's own settings.
	readBy Version
	// assumed says that nobody stated that version.
	assumed bool
	// unknown says that the value holds a variable which the file does not set.
	unknown bool
	implied bool
	// ofJob marks a parallelism that is given for one job, as by -p, and not as a default.
	ofJob bool
}

// NewSetting returns the setting of a key to a single value.
func NewSetting(key, text string, at problem.Pos) Setting {
	return Setting{Key: key, Pos: at, Value: &yamlfile.Node{Kind: yamlfile.Scalar, Pos: at, Text: text}}
}

// Implied marks a setting that the user did not write, so that its key is not judged.
func (s Setting) Implied() Setting {
	s.implied = true
	return s
}

// Flatten joins the nested keys of a mapping with dots. It leaves a value whole
// if keep, which may be nil, says so of its key.
func Flatten(mapping *yamlfile.Node, keep func(key string) bool, problems *problem.List) []Setting {
	var settings []Setting
	var walk func(prefix string, n *yamlfile.Node)
	walk = func(prefix string, n *yamlfile.Node) {
		for _, e := range n.Entries {
			switch key := prefix + e.Key; {
			case len(key) > maxKeyLength:
				problems.Errorf(e.Pos, "the key %s is longer than the limit of %d bytes", units.Quote(key), maxKeyLength)
			case len(settings) > MaxSettings:
				return
			case len(e.Value.Entries) > 0 && key != keyOverrides && (keep == nil || !keep(key)):
				walk(key+".", e.Value)
			default:
				settings = append(settings, Setting{Key: key, Pos: e.Pos, Value: e.Value})
			}
		}
	}
	walk("", mapping)
	if tooMany(settings, problems) {
		return nil
	}
	return settings
}

func tooMany(settings []Setting, problems *problem.List) bool {
	if len(settings) > MaxSettings {
		problems.Errorf(settings[MaxSettings].Pos, "there are more keys than the limit of 5,000")
	}
	return len(settings) > MaxSettings
}

// Layer is the settings of one source, by option.
type Layer map[*Option]Setting

// NewLayer applies Flink's rules: of two settings of a key the later wins, and a
// current key beats a deprecated one. It warns of keys that are unknown or overruled.
func NewLayer(settings []Setting, problems *problem.List) Layer {
	layer := Layer{}
	for _, s := range settings {
		o, known := byKey[s.Key]
		if !known {
			warnUnknown(s, problems)
			continue
		}
		if old, ok := layer[o]; !ok || o.rank(s.Key) <= o.rank(old.Key) {
			layer[o] = s
		}
	}
	for _, s := range settings {
		o, known := byKey[s.Key]
		switch winner := layer[o]; {
		case !known || s.Value.Kind == yamlfile.Null:
		case winner.Key != s.Key:
			problems.Warnf(s.Pos, "%s is deprecated and has no effect, since %s is set at %s; remove it", s.Key, winner.Key, winner.Pos)
		case winner.Pos != s.Pos && s.Pos.Line > 0:
			problems.Warnf(s.Pos, "%s has no effect here, since it is set again at %s", s.Key, winner.Pos)
		}
	}
	return layer
}

// Has reports whether s gives its option the value that it has in the layer, or else by default.
func (l Layer) Has(s Setting) bool {
	o := byKey[s.Key]
	if o == nil || s.Value.Kind != yamlfile.Scalar {
		return false
	}
	old := o.Default(V2)
	if own, set := l[o]; set {
		old, _ = o.parse(own.Value.Text)
	}
	v, ok := o.parse(s.Value.Text)
	return ok && v == old
}

// rank is lowest for the key that Flink looks for first.
func (o *Option) rank(key string) int { return slices.Index(o.Deprecated, key) }

func warnUnknown(s Setting, problems *problem.List) {
	const meant = "unknown option %.200s has no effect; did you mean `%s`?"
	switch o, isNear := Nearest(s.Key); {
	case isNear:
		problems.Warnf(s.Pos, meant, s.Key, o.KeyIn(cmp.Or(s.readBy, Newest)))
	case !isRelated(s.Key):
	case flinkHas(s.Key):
		problems.Notef(s.Pos, "%s is not modelled, so it has no effect on the simulation", s.Key)
	default:
		if key, isNear := suggest.Within(s.Key, relatedKeys, 2); isNear {
			problems.Warnf(s.Pos, meant, s.Key, key)
		} else if strings.HasPrefix(s.Key, checkpointing) { // all of these are Flink's own, and none a plugin's
			problems.Warnf(s.Pos, "unknown option %.200s has no effect: no Flink from %s to %s has it", s.Key, Oldest, Newest)
		} else {
			problems.Notef(s.Pos, "%.200s is unknown or not modelled, so it has no effect on the simulation", s.Key)
		}
	}
}
