package advise

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

const indent = "   "

// Write prints the report for a terminal.
func (r *Report) Write(w io.Writer) {
	fmt.Fprint(w, layout.Paragraph("Goal: ", r.Goals.String()+"."))
	now := "meets the goal"
	if misses := r.Goals.misses(r.Now); len(misses) > 0 {
		now = "misses it: " + strings.Join(misses, ", and ")
	}
	fmt.Fprint(w, layout.Paragraph("Now:  ", fmt.Sprintf("%s (variant %s) %s.", r.Scenario, r.Variant, now)), layout.Paragraph("Why:  ", r.Why))

	shown, labels := r.Advice, []string{}
	for i, a := range r.Advice {
		labels = append(labels, strconv.Itoa(i+1))
		fmt.Fprint(w, "\n", layout.Paragraph(labels[i]+". ", a.Title))
		a.write(w)
	}
	if a := r.NearestMiss; a != nil {
		shown, labels = []Advice{*a}, []string{"Nearest miss"}
		fmt.Fprint(w, "\nNothing that was tried meets the goal.\n", layout.Paragraph("Nearest miss: ", a.Title))
		a.write(w)
	}
	fmt.Fprint(w, "\n", r.prices(shown, labels))
	if len(r.Notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range r.Notes {
		fmt.Fprint(w, layout.Paragraph("- ", note))
	}
}

// write keeps the lines to paste at the margin, where a config file needs them.
func (a *Advice) write(w io.Writer) {
	fmt.Fprint(w, layout.Paragraph(indent, a.verdict()))
	caveats := a.Caveats
	if slices.ContainsFunc(a.changes, func(c change) bool { return strings.HasPrefix(c.key, "taskmanager.") }) {
		caveats = append(slices.Clone(caveats), "A taskmanager option needs the TaskManagers restarted.")
	}
	if len(caveats) > 0 {
		fmt.Fprint(w, layout.Paragraph(indent, strings.Join(caveats, " ")))
	}
	if len(a.changes) > 0 {
		fmt.Fprintln(w)
	}
	for _, c := range a.changes {
		if c.code == "" {
			fmt.Fprintf(w, "%s: %s\n", c.key, c.value)
		} else {
			fmt.Fprintf(w, "# In the job: %s.\n# To simulate it: --set %s\n", plain.Text(c.code), plain.Text(c.String()))
		}
	}
}

func (a *Advice) verdict() string {
	if len(a.Misses) > 0 {
		return "Still, " + strings.Join(a.Misses, ", and ") + "."
	}
	text := fmt.Sprintf("Holds on %s", plural(len(a.Seeds), "more seed"))
	if missed := failed(a.Seeds); len(missed) > 0 {
		text = fmt.Sprintf("Does not hold on %d of %s (%s: %s)", len(missed), plural(len(a.Seeds), "more seed"), missed[0].Name, missed[0].Misses[0])
	} else if a.thin {
		text += ", though narrowly"
	}
	missed := failed(a.Variations)
	switch {
	case len(a.Variations) == 0:
		return text + "."
	case len(missed) == 0:
		return text + ". Holds with the uncertain inputs halved and doubled."
	}
	var cases []string
	for _, c := range missed {
		cases = append(cases, fmt.Sprintf("%s (%s)", c.Name, c.Misses[0]))
	}
	return text + ". Does not hold with " + strings.Join(cases, ", or with ") + "."
}

func (r *Report) prices(shown []Advice, labels []string) *layout.Table {
	t := layout.New(layout.Left("Price"), layout.Right("Now"))
	all := []Figures{r.Now}
	for i, a := range shown {
		if len(a.changes) > 0 {
			t.Columns, all = append(t.Columns, layout.Right(labels[i])), append(all, a.Figures)
		}
	}
	row := func(name string, cell func(Figures) (string, bool)) {
		cells, some := []string{name}, false
		for _, f := range all {
			text, ok := cell(f)
			if some = some || ok; !ok {
				text = layout.None
			}
			cells = append(cells, text)
		}
		if some {
			t.Row(cells...)
		}
	}
	row("Duration, p90", func(f Figures) (string, bool) {
		if f.atLeast > f.Duration { // with those that did not complete, as a goal counts them
			return "≥ " + units.Millis(f.atLeast), f.Measured > 0
		}
		return units.Millis(f.Duration), f.Measured > 0
	})
	row("Size, p90", func(f Figures) (string, bool) { return units.Size(f.Size), f.Measured > 0 })
	row("Recovery", func(f Figures) (string, bool) { return units.Millis(orZero(f.Recovery)), f.Recovery != nil })
	row("Throughput", func(f Figures) (string, bool) { return units.Rate(f.Throughput), true })
	row("Record latency, p50", func(f Figures) (string, bool) { return units.Millis(f.Latency.P50), f.Latency.Samples > 0 })
	row("Record latency, p99", func(f Figures) (string, bool) { return units.Millis(f.Latency.P99), f.Latency.Samples > 0 })
	row("Records behind at the end", func(f Figures) (string, bool) { return units.Number(float64(orZero(f.Lag))), f.Lag != nil })
	row("Failed checkpoints", func(f Figures) (string, bool) { return strconv.Itoa(f.Failed), true })
	row("Restarts that they cause", func(f Figures) (string, bool) { return strconv.Itoa(f.Restarts), r.Now.Failed+f.Failed > 0 })
	return t
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
