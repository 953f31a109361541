package fitted

import "strings"

// Doubt is a warning in a scenario that was imported before there was a `fit`. It stands
// there as whole lines of comment:
//
//	# unsure: More subtasks help only if the cost of enrich is waiting, not computing.
//	#   about: parallelism
//	#   or: vertices.enrich.cost=2ms
type Doubt struct {
	Text string
	// About names the keys of the what-if that is in doubt, each as a run of a key's
	// dotted parts. With none, the whole scenario is in doubt.
	About []string
	// Rival holds the overrides, as --set takes them, that fit the real job as well.
	Rival []string
}

// Doubts lists those of a scenario's text, in file order.
func Doubts(scenario string) (all []Doubt) {
	inDoubt := false // the line before belongs to the last doubt
	for line := range strings.Lines(scenario) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		mark, text, _ := strings.Cut(comment, ":")
		mark, text = strings.ToLower(strings.TrimSpace(mark)), strings.TrimSpace(text)
		switch {
		case !isComment || text == "":
			inDoubt = false
		case mark == "unsure":
			all, inDoubt = append(all, Doubt{Text: text}), true
		case inDoubt && mark == "about":
			d := &all[len(all)-1]
			d.About = append(d.About, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		case inDoubt && mark == "or":
			d := &all[len(all)-1]
			d.Rival = append(d.Rival, text)
		default:
			inDoubt = false
		}
	}
	return all
}
