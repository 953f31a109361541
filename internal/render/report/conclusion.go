package report

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
)

// Conclusion opens a page. It is that of one variant.
type Conclusion struct {
	*advise.Conclusion
	// Variant is its name, or "" for a scenario that declares none.
	Variant string
}

// Conclude judges a request's variants, and gives it the conclusion on the first that is not
// well, or else on the first. For a scenario with no variants that is the job as it is written.
func (r *Request) Conclude(ctx context.Context) (err error) {
	if err := r.Comparison.Expect(ctx, r.Options); err != nil {
		return err
	}
	if r.Verdicts, err = verdict.OfComparison(ctx, r.Source, r.Comparison, r.Options); err != nil {
		return err
	}
	source := r.Source
	if source.Options.Variant = ""; r.Comparison.Scenario.HasVariants {
		troubled := slices.IndexFunc(r.Verdicts, func(v verdict.Named) bool { return v.Status != verdict.OK })
		source.Options.Variant = r.Verdicts[max(0, troubled)].Variant
	}
	r.Conclusion = &Conclusion{Variant: source.Options.Variant}
	r.Conclusion.Conclusion, err = advise.Conclude(ctx, source, 0, r.Options)
	return err
}

// AdviceHTML is the advice alone, with buttons that apply it, for a page that has the [Assets].
func (c *Conclusion) AdviceHTML() ([]byte, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, "advice.html", c.view(&page{detail: details[0], Live: true}))
	return html.Bytes(), err
}

// conclusionView is what the templates read of a [Conclusion].
type conclusionView struct {
	*advise.Conclusion
	Live              bool
	Subject, Headline string
	Reasons           []string
	// Forecast has one table if the job's state grows.
	Forecast []table
	// Heading is that of the advice.
	Heading, Goal string
	Answers       []advise.Shown
	Prices        []table
	Notes         []string
}

func (c *Conclusion) view(p *page) *conclusionView {
	if c == nil {
		return nil
	}
	v := &conclusionView{Conclusion: c.Conclusion, Live: p.Live, Subject: "the job as it is written", Heading: "What to change"}
	if c.Variant != "" {
		v.Subject = "variant " + abridge(c.Variant)
	}
	v.Headline, v.Reasons = c.Headline()
	if t := c.Run.Figures.Ahead.Table(); t != nil {
		v.Forecast = p.tables(t)
	}
	r := c.Advice
	if r == nil {
		return v
	}
	v.Goal, v.Answers, v.Prices, v.Notes = r.Goals.String(), r.Shown(), p.tables(r.Prices()...), slices.Concat(r.SharedCaveats(), r.Notes)
	if r.NearestMiss != nil {
		v.Heading = r.NoAnswer()
	} else if c.OwnGoal {
		v.Heading = "To make them twice as fast"
	}
	if c.Run.Figures.Reduction != nil { // the page says so at its top
		v.Notes = slices.DeleteFunc(v.Notes, func(note string) bool { return note == runs.ReductionNote(r.Reduction) })
	}
	if slices.ContainsFunc(v.Notes, func(note string) bool { return strings.Contains(note, " --") }) {
		v.Notes = append(v.Notes, "These flags are those of “ckptsim advise”, which searches in the same way.")
	}
	return v
}
