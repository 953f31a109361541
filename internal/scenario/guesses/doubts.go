package guesses

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
	"github.com/ckptsim/ckptsim/internal/text/plain"
)

// Doubt is a [fitted.Doubt] for the importer to write.
type Doubt fitted.Doubt

// Comment writes the doubt as the lines that [Doubts] reads.
func (d Doubt) Comment() string {
	line := func(indent, mark, text string) string {
		return "# " + indent + mark + ": " + plain.Text(strings.Join(strings.Fields(text), " ")) + "\n"
	}
	lines := line("", "unsure", d.Text)
	if len(d.About) > 0 {
		lines += line("  ", "about", strings.Join(d.About, ", "))
	}
	for _, set := range d.Rival {
		lines += line("  ", "or", set)
	}
	return lines
}

// Doubts lists the doubts of a scenario's text, in file order.
func Doubts(scenario []byte) (all []Doubt) {
	for _, d := range fitted.Doubts(strings.TrimPrefix(string(scenario), "\uFEFF")) {
		all = append(all, Doubt(d))
	}
	return all
}
