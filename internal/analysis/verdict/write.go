package verdict

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Sentences are the whole verdict in words: its findings or, with none, how checkpoints fare.
func (v *Verdict) Sentences() []string {
	all := v.statements()
	if v.extended() {
		all = append(all, fmt.Sprintf("This rests on a run of %s, as the scenario's %s had not settled.", units.Millis(v.Simulated), units.Duration(v.job.Duration)))
	}
	return all
}

// statements start with one for each finding.
func (v *Verdict) statements() (all []string) {
	for _, f := range v.Findings {
		all = append(all, f.Text)
	}
	if len(all) == 0 {
		all = []string{v.Run.Figures.allWell(v.imported) + "."}
	}
	all = slices.Concat(all, v.Run.Figures.Past.sentences(), v.Run.Figures.Ahead.Sentences(), v.Run.Figures.Loss.Sentences(v.goals.Recovery))
	if len(v.Run.Figures.Past.Left) > 0 && len(v.OfRuns()) == 0 {
		all = append(all, "The simulation does not show this, and all other figures here are simulated.")
	}
	if slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.stops }) {
		all = append(all, "The simulated figures are as if Flink had no such limit.")
	}
	return all
}

// extended reports whether the statements rest on a longer run, and may give other figures than
// the scenario's own run, which the reader may have beside them.
func (v *Verdict) extended() bool {
	if v.Run.Job.Duration <= v.job.Duration || slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Kind == Unsettled }) {
		return false
	}
	return v.Status != OK || v.Run.rose || v.own != nil && figuresOf(v.job, v.own, v.job).durations() != v.Run.Figures.durations()
}

func (f Figures) hasOutlier() bool { return f.Longest > 2*f.Median }

func (f Figures) allWell(imported bool) string {
	text := "Checkpoints take about "
	if expect := expected.Duration.Text(f.Expected); expect != "" {
		text = "Expect checkpoints to take " + expect + " on average: the simulated ones take a median of " // which may lie outside that range
	} else if imported {
		text = "Simulated checkpoints take about "
	}
	text += f.durations()
	switch f.Lost {
	case 0:
		return text + ", and none fails"
	case 1:
		return text + "; 1 is lost to a failure or a pause"
	}
	return fmt.Sprintf("%s; %s are lost to a failure or a pause", text, units.Count(int64(f.Lost)))
}

// durations are the median, and those that are far above it.
func (f Figures) durations() string {
	text, slowest := units.Millis(f.Median), f.Median
	if f.Duration > 2*f.Median {
		text, slowest = text+", one in ten "+units.Millis(f.Duration)+" or more", f.Duration
	}
	switch {
	case f.Longest <= 2*slowest:
		return text
	case f.longestIsSavepoint:
		return text + ", a savepoint " + units.Millis(f.Longest)
	}
	return text + ", the slowest " + units.Millis(f.Longest)
}

// Headline splits [Verdict.Sentences] for a page: a short claim, and all the rest.
func (v *Verdict) Headline() (headline string, rest []string) {
	all := v.Sentences()
	headline, grounds, ok := strings.Cut(all[0], ": ")
	if !ok {
		return strings.TrimSuffix(headline, "."), all[1:]
	}
	return headline, append([]string{words.Capital(grounds)}, all[1:]...)
}

// Write prints the verdict for a terminal, after a label such as "Verdict".
func (v *Verdict) Write(w io.Writer, label string) { v.WriteBeside(w, label, &Verdict{}) }

// WriteBeside is Write where another verdict has been printed. Of the findings that they
// share, it gives only the claim.
func (v *Verdict) WriteBeside(w io.Writer, label string, other *Verdict) {
	all := v.Sentences()
	if v.Status == OK {
		writeList(w, label, "ok. "+strings.Join(all, " "), nil)
		return
	}
	for i, f := range v.Findings {
		if slices.ContainsFunc(other.Findings, func(said Finding) bool { return said.Text == f.Text }) {
			all[i] = words.Stop(Claim(f.Text))
		}
	}
	writeList(w, label, string(v.Status), all)
}

func (f Finding) saidIn(text string) bool {
	return slices.ContainsFunc(f.warnings, func(part string) bool { return strings.Contains(text, part) })
}

// Unsaid drops the loader's warnings that the verdict has as findings, so that each stands once.
func (v *Verdict) Unsaid(warnings []string) []string {
	return slices.DeleteFunc(slices.Clone(warnings), func(warning string) bool {
		return slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.saidIn(warning) })
	})
}
