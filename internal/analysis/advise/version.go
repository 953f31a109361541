package advise

import (
	"fmt"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Levers name options by their newest keys. These functions translate them for
// the job's own version of Flink.

// load gives the job with more overrides.
func (s *search) load(set ...string) (loader.Variant, error) {
	loaded, err := s.Source.Load(set...)
	if err != nil {
		return loader.Variant{}, err
	}
	return loaded.Variants[0], nil
}

// mayChange reports whether the job's version reads a key, and the user allows it.
func (s *search) mayChange(key string) bool {
	if o, ok := flinkconf.Lookup(key); ok && !o.ReadBy(s.version) {
		return false
	}
	return !s.Forbid.Matches(key)
}

func (s *search) spell(key string) string {
	if o, ok := flinkconf.Lookup(key); ok && o.ReadBy(s.version) {
		return o.KeyIn(s.version)
	}
	return key
}

// tooOld reports whether the job's version is so old that no line can be trusted to work in it.
func (s *search) tooOld() bool { return s.version.Before(flinkconf.Oldest) }

// linesOf is the text to paste: the options, and then the changes to the job's code, as comments.
func (s *search) linesOf(t *trial) string {
	var options []flinkconf.Line
	var code strings.Builder
	for _, c := range t.changes {
		if o, ok := flinkconf.Lookup(c.key); ok {
			options = append(options, flinkconf.Line{Option: o, Value: c.value})
		}
		if c.code != "" {
			fmt.Fprintf(&code, "# In the job: %s.\n# To simulate it: --set %s\n", plain.Text(c.code), plain.Text(c.String()))
		}
	}
	return flinkconf.Paste(s.version, options) + code.String()
}

// versionNote warns of a version that is too old, or of an assumed one where the
// lines shown would not work in every other.
func (s *search) versionNote(shown []*trial) string {
	if s.tooOld() {
		return s.version.Caveat() + ". So there are no lines to paste, and the figures may be far off."
	}
	for _, t := range shown {
		for _, c := range t.changes {
			o, ok := flinkconf.Lookup(c.key)
			if ok && s.versionAssumed && (!o.ReadBy(flinkconf.Oldest) || o.KeyIn(flinkconf.Oldest) != s.spell(c.key)) {
				return fmt.Sprintf("The lines are for Flink %s, and older versions may ignore them: set flink-version.", s.version)
			}
		}
	}
	return ""
}
