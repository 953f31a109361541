package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/render/tables"
)

// Conclusion opens a page. It is that of one variant.
type Conclusion struct {
	*advise.Conclusion
	// Variant is its name, or "" for a scenario that declares none.
	Variant string

	recoveries []verdict.Tried
}

// Conclude judges a request's variants, and gives it the conclusion on the first that is not
// well, or else on the first. For a scenario with no variants that is the job as it is written.
func (r *Request) Conclude(ctx context.Context) error {
	return r.conclude(ctx, func(source runs.Source, suspects []uint64) (*advise.Conclusion, error) {
		return advise.Conclude(ctx, source, 0, r.Options, suspects...)
	})
}

// conclude takes its search as a function, since that is most of the work, which a test may spare.
func (r *Request) conclude(ctx context.Context, search func(runs.Source, []uint64) (*advise.Conclusion, error)) (err error) {
	if err := r.Comparison.Expect(ctx, r.Options); err != nil {
		return err
	}
	if r.Verdicts, err = verdict.OfComparison(ctx, r.Source, r.Comparison, r.Options); err != nil {
		return err
	}
	source := r.Source
	if source.Options.Variant = ""; r.Comparison.Scenario.HasVariants {
		troubled := max(0, slices.IndexFunc(r.Verdicts, func(v verdict.Named) bool { return v.Status != verdict.OK }))
		source.Options.Variant = r.Verdicts[troubled].Variant
		r.givePanel(troubled)
	}
	concluded, err := source.Load()
	if err != nil {
		return err
	}
	// A comparison holds a variant to the policy in its name, so its job may not be this one.
	policy := runs.PolicyOf(concluded.Variants[0].Job)
	var suspects []uint64
	for i, run := range r.Comparison.Runs {
		if run.Variant == cmp.Or(source.Options.Variant, policy) && runs.PolicyOf(run.Job) == policy {
			r.Subject, suspects = run.Variant, verdict.Suspects(r.Comparison.Seeds[i])
		}
	}
	r.Conclusion = &Conclusion{Variant: source.Options.Variant}
	if r.Conclusion.Conclusion, err = search(source, suspects); err != nil {
		return err
	}
	return r.Conclusion.measureRecoveries(ctx, r.Options)
}

// givePanel moves a variant among those that are replayed.
func (r *Request) givePanel(i int) {
	if c, last := r.Comparison, MostPanels-1; i > last {
		c.Runs[i], c.Runs[last] = c.Runs[last], c.Runs[i]
		c.Seeds[i], c.Seeds[last] = c.Seeds[last], c.Seeds[i]
		c.Scenario.Variants[i], c.Scenario.Variants[last] = c.Scenario.Variants[last], c.Scenario.Variants[i]
		r.Verdicts[i], r.Verdicts[last] = r.Verdicts[last], r.Verdicts[i]
	}
}

// measureRecoveries adds a killed TaskManager to the failures that the price has tried.
func (c *Conclusion) measureRecoveries(ctx context.Context, options runs.Options) error {
	f, like := c.Run.Figures, options.Model(c.Run.Job, 0, 1)
	if c.Advice != nil {
		f = c.Advice.Now
	}
	_, err := f.MeasureRecovery(ctx, like)
	if err == nil {
		_, err = f.MeasureLoss(ctx, like)
	}
	c.recoveries = f.Recoveries
	return err
}

// AdviceHTML is the advice alone, with buttons that apply it, for a page that has the [Assets].
func (c *Conclusion) AdviceHTML() ([]byte, error) {
	return render("advice.html", c.view(livePage()))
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
	// Below is the variant that the job as it is written is, in the other sections.
	Below string
	// Watch is the checkpoint that is explained, if the replay has it.
	Watch int64
	// Differences say why a figure here may not be the one further down.
	Differences []string
}

func (r *report) addConclusion(p *page) {
	c := r.Conclusion
	v, i := c.view(p), r.subject()
	if c.Variant == "" && i >= 0 {
		v.Below = p.Panels[i].Name
	}
	if c.Why != nil && !c.Why.OtherRun && i >= 0 && p.replays(c.Why.Checkpoint) {
		v.Watch = c.Why.Checkpoint
	}
	v.Forecast, v.Differences = forecast(p, c.Verdict, ""), append(v.Differences, r.differences()...)
	p.Conclusion, p.Variants = v, r.variants(p)

	recoveries := tables.Tried(c.recoveries)
	recoveries.Title = "Recovery of " + v.Subject + ", and its parts"
	recoveries.Notes = slices.Insert(recoveries.Notes, 0, triedNote)
	p.Ahead = p.tables(recoveries)
	for _, other := range r.Verdicts[:min(len(r.Verdicts), p.detail.variants)] {
		if other.Variant != r.Subject {
			p.Ahead = append(p.Ahead, forecast(p, other.Verdict, "Forecast of variant "+abridge(other.Variant))...)
		}
	}
}

const triedNote = "The parts add up to the recovery. A failure that is not the scenario's own comes " + runs.WorstMoment + ", in an extra run."

// forecast has one table if the job's state grows.
func forecast(p *page, v *verdict.Verdict, title string) []table {
	t := v.Run.Figures.Ahead.Table()
	if t == nil {
		return nil
	}
	t.Title = title
	return p.tables(t)
}

func (c *Conclusion) view(p *page) *conclusionView {
	v := &conclusionView{Conclusion: c.Conclusion, Live: p.Live, Subject: "the job as it is written", Heading: "What to change"}
	if c.Variant != "" {
		v.Subject = "variant " + abridge(c.Variant)
	}
	v.Headline, v.Reasons = c.Headline()
	v.Differences = c.differences()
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
