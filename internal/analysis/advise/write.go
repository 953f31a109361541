package advise

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

const indent = "   "

// Write prints the report for a terminal.
func (r *Report) Write(w io.Writer) {
	fmt.Fprint(w, layout.Paragraph("Goal: ", r.Goals.String()+"."))
	now := "meets the goal"
	if misses := r.Misses(); len(misses) > 0 {
		now = "misses it: " + strings.Join(misses, ", and ")
	}
	fmt.Fprint(w, layout.Paragraph("Now:  ", fmt.Sprintf("%s (variant %s) %s.", r.Scenario, r.Variant, now)), layout.Paragraph("Why:  ", r.Why))

	for i, a := range r.Advice {
		a.write(w, strconv.Itoa(i+1)+". ")
	}
	if a := r.NearestMiss; a != nil {
		fmt.Fprint(w, "\nNothing that was tried meets the goal.")
		a.write(w, "Nearest miss: ")
	}
	fmt.Fprint(w, "\n", r.Prices())
	if len(r.Notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range r.Notes {
		fmt.Fprint(w, layout.Paragraph("- ", note))
	}
}

// Misses lists, in words, the goals that the job misses as it is. A job that
// meets them all, but does not work, misses that.
func (r *Report) Misses() []string {
	misses := r.Goals.misses(r.Now)
	if len(misses) == 0 && r.harmNow != "" {
		return []string{r.harmNow}
	}
	return misses
}

// write keeps the lines to paste at the margin, where a config file needs them.
func (a *Advice) write(w io.Writer, label string) {
	fmt.Fprint(w, "\n", layout.Paragraph(label, a.Title))
	for _, text := range append(slices.Clone(a.Warnings), a.Verdict()) {
		fmt.Fprint(w, layout.Paragraph(indent, text))
	}
	if rest := a.Caveats[len(a.Warnings):]; len(rest) > 0 {
		fmt.Fprint(w, layout.Paragraph(indent, strings.Join(rest, " ")))
	}
	if a.Paste != "" {
		fmt.Fprint(w, "\n", a.Paste)
	}
}

// Overrides are the answer's changes as KEY=VALUE, as --set takes them.
func (a *Advice) Overrides() []string { return a.overrides }

// Verdict says how the answer fared in its checks, or which goals it still misses.
func (a *Advice) Verdict() string {
	if len(a.Misses) > 0 {
		return "Still, " + strings.Join(a.Misses, ", and ") + "."
	}
	if len(a.Seeds) == 0 {
		return "It meets the goal in one run, and has not been checked further."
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

// Prices is the table of the job's figures now, and under each answer or the nearest miss.
func (r *Report) Prices() *layout.Table {
	t := layout.New(layout.Left("Price"), layout.Right("Now"))
	all := []Figures{r.Now}
	column := func(label string, a *Advice) {
		if a != nil && len(a.Set) > 0 {
			t.Columns, all = append(t.Columns, layout.Right(label)), append(all, a.Figures)
		}
	}
	for i := range r.Advice {
		column(strconv.Itoa(i+1), &r.Advice[i])
	}
	column("Nearest miss", r.NearestMiss)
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
	// As for a goal, the checkpoints that did not complete count with the time that they ran.
	row("Duration, p90", func(f Figures) (string, bool) {
		return timeCell(max(f.atLeast, f.Duration), f.atLeast > f.Duration), f.Measured > 0
	})
	row("Duration, longest", func(f Figures) (string, bool) {
		return timeCell(f.Longest, f.unfinished > 0 || f.Longest >= f.timeout), true
	})
	row("Longest gap", func(f Figures) (string, bool) { return timeCell(f.Gap, f.GapCutShort), true })
	row("Size, p90", func(f Figures) (string, bool) { return units.Size(f.Size), f.Measured > 0 })
	row("Recovery", func(f Figures) (string, bool) {
		return timeCell(orZero(f.Recovery), f.RecoveryCutShort), f.Recovery != nil
	})
	row("Throughput", func(f Figures) (string, bool) { return units.Rate(f.Throughput), true })
	row("Record latency, p50", func(f Figures) (string, bool) { return units.Millis(f.Latency.P50), f.Latency.Samples > 0 })
	row("Record latency, p99", func(f Figures) (string, bool) { return units.Millis(f.Latency.P99), f.Latency.Samples > 0 })
	row("Records behind at the end", func(f Figures) (string, bool) { return units.Number(float64(orZero(f.Lag))), f.Lag != nil })
	row("Failed checkpoints", func(f Figures) (string, bool) { return strconv.Itoa(f.Failed), true })
	row("Restarts that they cause", func(f Figures) (string, bool) { return strconv.Itoa(f.Restarts), r.Now.Failed+f.Failed > 0 })
	return t
}

func timeCell(d model.Millis, lowerBound bool) string {
	if lowerBound {
		return "≥ " + units.Millis(d)
	}
	return units.Millis(d)
}

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
