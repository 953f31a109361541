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
