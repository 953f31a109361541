package guesses

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Doubt is a what-if whose answer rests on something that the real job did not
// show. It stands in a scenario as whole lines of comment:
//
//	# unsure: More subtasks help only if the cost of enrich is waiting, not computing.
//	#   about: parallelism
//	#   or: vertices.enrich.cost=2ms
type Doubt struct {
	Text string
	// About names the keys that the what-if changes, each as a run of a key's
	// dotted parts. With none, the doubt is about every change.
	About []string
	// Rival holds the overrides, as --set takes them, that give another scenario
	// which fits the real job equally well.
	Rival []string
}

// The words that open a doubt's lines.
const (
	unsureMark = "unsure"
	aboutMark  = "about"
	rivalMark  = "or"
)

// Comment writes the doubt as the lines that [Doubts] reads.
func (d Doubt) Comment() string {
	line := func(indent, mark, text string) string {
		return "# " + indent + mark + ": " + plain.Text(strings.Join(strings.Fields(text), " ")) + "\n"
	}
	lines := line("", unsureMark, d.Text)
	if len(d.About) > 0 {
		lines += line("  ", aboutMark, strings.Join(d.About, ", "))
	}
	for _, set := range d.Rival {
		lines += line("  ", rivalMark, set)
	}
	return lines
}

// Doubts lists the doubts of a scenario's text, in file order.
func Doubts(scenario []byte) (all []Doubt) {
	inDoubt := false // the line before belongs to the last doubt
	for line := range strings.Lines(strings.TrimPrefix(string(scenario), "\uFEFF")) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "#")
		mark, text, _ := strings.Cut(comment, ":")
		mark, text = strings.ToLower(strings.TrimSpace(mark)), strings.TrimSpace(text)
		switch {
		case !isComment || text == "":
			inDoubt = false
		case mark == unsureMark:
			all, inDoubt = append(all, Doubt{Text: text}), true
		case inDoubt && mark == aboutMark:
			d := &all[len(all)-1]
			d.About = append(d.About, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		case inDoubt && mark == rivalMark:
			d := &all[len(all)-1]
			d.Rival = append(d.Rival, text)
		default:
			inDoubt = false
		}
	}
	return all
}
