package report

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// slowFrom is the p90 duration from which advice is sought for checkpoints that do not fail.
const slowFrom = time.Second

// Conclusion is what goes wrong in one variant, what fixes it, and at what price.
type Conclusion struct {
	Finding
	subject string
	reduced bool
	advice  *advise.Report
	// ownGoal says that the bound on the duration is the report's choice, and not the user's.
	ownGoal  bool
	noAdvice string // why advice is nil
}

// Troubled is the name of the variant to conclude on: the first whose checkpoints
// fail, or else the first. It is empty for a scenario that declares none.
func Troubled(c *runs.Comparison) string {
	if !c.Scenario.HasVariants {
		return ""
	}
	failing := slices.IndexFunc(c.Runs, func(run runs.Run) bool { return slices.ContainsFunc(run.Checkpoints, failedOnItsOwn) })
	return c.Runs[max(0, failing)].Variant
}

// Conclude searches for advice on one variant, or on the job as it is written if
// variant is empty. Without a goal for the duration it asks that no checkpoint
// fails or, if none does and they are slow, that they take half as long.
func Conclude(ctx context.Context, source runs.Source, variant string, goal time.Duration, options runs.Options) (*Conclusion, error) {
	source.Options.Variant = variant
	scenario, err := source.Load()
	if err != nil {
		return nil, err
	}
	all, err := runs.All(ctx, scenario.Variants[:1], options)
	if err != nil {
		return nil, err
	}
	run, c := all[0], &Conclusion{subject: "The job as it is written."}
	c.reduced = run.Reduction != nil
	if scenario.HasVariants {
		c.subject = "Variant " + abridge(run.Variant) + "."
	}
	if c.Finding, err = Find(ctx, run, options); err != nil {
		return nil, err
	}

	if goal == 0 && !c.Trouble && c.Why != nil {
		p90 := summary.Of(run.Job, run.Result).Duration.P90
		if p90.Duration() < slowFrom {
			c.noAdvice = "There is nothing to fix: no checkpoint fails, and nine in ten take under " + units.Duration(slowFrom) + "."
			return c, nil
		}
		goal, c.ownGoal = model.Millis(units.Round(float64(p90/2), 2)).Duration(), true
	}
	c.advice, err = advise.Search(ctx, advise.Request{Source: source, Scenario: scenario, Goals: advise.NewGoals(goal, 0, 0), Options: options})
	if errors.Is(err, advise.ErrNoCheckpoints) || errors.Is(err, model.ErrLimit) {
		c.noAdvice = "There is no advice: " + err.Error() + "."
		return c, nil
	}
	return c, err
}

// AdviceHTML is the advice alone, with buttons that apply it, for a page that has the [Assets].
func (c *Conclusion) AdviceHTML() ([]byte, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, "advice.html", c.view(&page{detail: details[0], Live: true}))
	return html.Bytes(), err
}

// conclusionView is what the templates read of a [Conclusion].
type conclusionView struct {
	Finding
	Live              bool
	Subject, NoAdvice string
	Goal              string
	OwnGoal           bool
	// Missed says that nothing meets the goal, and that the one answer is the nearest miss.
	Missed  bool
	Answers []answer
	Prices  []table
	Notes   []string
}

type answer struct {
	*advise.Advice
	Number int
}

func (c *Conclusion) view(p *page) *conclusionView {
	if c == nil {
		return nil
	}
	v := &conclusionView{Finding: c.Finding, Live: p.Live, Subject: c.subject, NoAdvice: c.noAdvice, OwnGoal: c.ownGoal}
	if r := c.advice; r != nil {
		v.Goal, v.Prices, v.Notes, v.Missed = r.Goals.String(), p.tables(r.Prices()), r.Notes, len(r.Advice) == 0
		if c.reduced { // the page says so at its top
			v.Notes = slices.DeleteFunc(slices.Clone(v.Notes), func(note string) bool { return note == runs.ReductionNote(r.Reduction) })
		}
		if slices.ContainsFunc(v.Notes, func(note string) bool { return strings.Contains(note, " --") }) {
			v.Notes = append(slices.Clip(v.Notes), "These flags are those of “ckptsim advise”, which searches in the same way.")
		}
		for i := range r.Advice {
			v.Answers = append(v.Answers, answer{&r.Advice[i], i + 1})
		}
		if r.NearestMiss != nil {
			v.Answers = append(v.Answers, answer{Advice: r.NearestMiss})
		}
	}
	return v
}
