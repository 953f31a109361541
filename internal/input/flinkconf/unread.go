package flinkconf

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

var (
	// keyLike matches a key, also behind -D, and the name of a variable that stands for one.
	keyLike = regexp.MustCompile(`[a-z][\w-]*(\.[\w-]+)+|FLINK_[A-Z_]+`)
	// setsNothing matches a comment, a message that is only printed, and a YAML key that is null or holds further keys.
	setsNothing = regexp.MustCompile(`#.*|^\s*(echo|printf)\s[^>|]*$|[\w.-]+["']?:\s*(\{|(null|~)?\s*(#.*)?$)`)
)

// warnOfUnread names each modelled option that the text has outside its comments, but
// that was not read. There are more ways to hand Flink an option than any reader knows,
// and without a word the file would seem to leave the option at its default.
func (r *reader) warnOfUnread(text string) {
	if r.file.Format == Scenario || r.file.Format == SQL || r.file.Format == LegacyYAML || r.problems.Failed() {
		return
	}
	told := map[*Option]bool{}
	for _, p := range append(slices.Clone(r.parts), part{settings: r.file.Settings}) {
		for _, s := range p.settings {
			told[byKey[s.Key]] = true
		}
	}
	for _, p := range r.problems.All() {
		told[byKey[keyLike.FindString(p.Text)]] = true
	}
	for i, line := range strings.Split(text, "\n") {
		line = setsNothing.ReplaceAllString(line, " ")
		for _, name := range keyLike.FindAllString(strings.ReplaceAll(line, "-yD", " "), -1) {
			if o := optionNamed(name); o != nil && o.Modelled() && !told[o] {
				told[o] = true
				r.file.unread = append(r.file.unread, Gap{name, problem.Pos{File: r.name, Line: i + 1}, "it stands in a place that is not read; give it with --set"})
				r.problems.Warnf(problem.Pos{File: r.name, Line: i + 1}, "%s stands in a place that is not read, so its value is unknown; if it reaches Flink, give it with --set", name)
			}
		}
	}
}

// optionNamed also finds the option of a variable such as FLINK_CFG_STATE_BACKEND_TYPE, which some images read.
func optionNamed(name string) *Option {
	if words, isVariable := strings.CutPrefix(name, "FLINK_"); isVariable {
		return byLetters[lettersOnly(strings.TrimPrefix(words, "CFG_"))]
	}
	return byKey[name]
}

var byLetters = func() map[string]*Option {
	options := map[string]*Option{}
	for key, o := range byKey {
		options[lettersOnly(key)] = o
	}
	return options
}()
