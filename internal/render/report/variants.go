package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// variantsView is the part of the conclusion that is about all variants.
type variantsView struct {
	Statuses string
	// Causes has one table, with what holds each variant's slow checkpoint up.
	Causes   []table
	Findings []string
}

const mostFindings = 12

func (r *report) variants(p *page) *variantsView {
	if len(r.Verdicts) < 2 {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(r.Verdicts), func(v verdict.Named) bool { return v.Variant == r.Subject })
	findings := append(r.slowerForAnotherCause(p), verdict.Overview(others, nil, r.Conclusion.Verdict)...)
	if len(findings) > mostFindings {
		p.leaveOut("The conclusion lists %d of the variants' %s findings; “ckptsim compare” has them all.", mostFindings, count(len(findings)))
	}
	return &variantsView{clip(verdict.Statuses(r.Verdicts), longestText), p.tables(r.causes(p)), findings[:min(len(findings), mostFindings)]}
}

func (r *report) causes(p *page) *layout.Table {
	t := layout.New(layout.Left("Variant"), layout.Left("Slow checkpoint"), layout.Right("Its duration"), layout.Left("Main cause"))
	for i, byID := range r.explained {
		if e := byID[r.slow[i]]; e != nil {
			which := fmt.Sprint(e.Checkpoint)
			if e.Type == model.TypeSavepoint {
				which += ", a savepoint"
			}
			if e.Status != model.Completed {
				which += " (" + strings.ReplaceAll(string(e.FailureReason), "-", " ") + ")"
			}
			t.Row(p.Panels[i].Name, which, units.Millis(e.Duration), e.Cause.Title())
		}
	}
	return t
}

// slowerForAnotherCause explains the slowest variant, if the conclusion's cause does not tell why it loses.
func (r *report) slowerForAnotherCause(p *page) (sentence []string) {
	concluded := r.Conclusion.Why
	if concluded == nil {
		return nil
	}
	slowest := concluded
	for i, byID := range r.explained {
		e := byID[r.slow[i]]
		if e != nil && e.Cause.Kind() != concluded.Cause.Kind() && explain.ClearlySlower(e.Duration, concluded.Duration) && e.Duration > slowest.Duration {
			slowest, sentence = e, []string{p.Panels[i].Name + " is slower, for another cause. " + e.Summary}
		}
	}
	return sentence
}

// differences say how the runs behind the conclusion and the price differ from those of the other sections.
func (r *report) differences() (all []string) {
	c, i := r.Conclusion, r.subject()
	if c.Advice != nil {
		all = []string{priceNote}
	}
	if i < 0 {
		return append(all, "The sections below are of other variants than the conclusion.")
	}
	own := r.panels[i]
	if longest := c.longestRun(); longest.Duration() > own.Job.Duration {
		all = append(all, fmt.Sprintf("The sections below are of the scenario's own %s. The figures above are of runs that went on until they had settled, for up to %s.",
			units.Duration(own.Job.Duration), units.Millis(longest)))
	}
	if c.Why != nil && c.Why.OtherRun {
		all = append(all, "The checkpoint that is explained above is of another run than the replay's. --seed and --set duration= choose the run.")
	}
	if own.Job.MeanTimeBetweenFailures > 0 {
		all = append(all, "The sections below include the scenario's random failures. The verdict and the price are of runs without them, and add their cost by a forecast.")
	}
	if seeds := len(r.Comparison.Seeds[i]); seeds > 1 {
		all = append(all, fmt.Sprintf("The figures above are of seed %d, and those of the comparison are means over %d seeds.", own.Job.Seed, seeds))
	}
	if c.Advice != nil && c.Advice.Detail != own.Detail {
		all = append(all, fmt.Sprintf("The answers' runs were %s, and those of the sections below %s.", c.Advice.Detail, own.Detail))
	}
	return all
}

const priceNote = "“Duration, longest of all” counts the warm-up, savepoints, and checkpoints that did not complete. " +
	"“Recovery, longest” is the longest of the scenario's own failures and of some tries at which a task fails; the comparison has only one of them."

// longestRun is among those of the verdict and of the price.
func (c *Conclusion) longestRun() model.Millis {
	longest := c.Simulated
	if c.Advice != nil {
		for _, answer := range c.Advice.Shown() {
			longest = max(longest, answer.Figures.Simulated)
		}
	}
	return longest
}
