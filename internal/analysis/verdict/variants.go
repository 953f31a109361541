package verdict

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// Named is the verdict on one of several variants.
type Named struct {
	Variant string
	*Verdict
}

// OfComparison judges each variant of a comparison, with no goals of the user's. Its
// Seeds may be nil.
func OfComparison(ctx context.Context, source runs.Source, c *runs.Comparison, options runs.Options) (all []Named, err error) {
	err = batch.Each(ctx, len(c.Runs), options.WorkersFor(len(c.Runs)),
		func(ctx context.Context, i int) (*Verdict, error) {
			variant := NewCase(source, c.Scenario.Variants[i], Goals{})
			if variant.known = c.Runs[i].Expected; c.Seeds != nil {
				variant.Suspects = Suspects(c.Seeds[i])
			}
			v, err := variant.Judge(ctx, c.Runs[i].Result, options)
			if err != nil {
				return nil, fmt.Errorf("variant %s: %w", units.Quote(variant.Name), err)
			}
			v.Run = v.Run.Slim()
			return v, nil
		},
		func(i int, v *Verdict) error {
			all = append(all, Named{c.Runs[i].Variant, v})
			return nil
		})
	return all, err
}

// Suspects are the seeds of a comparison, after its first, on which a checkpoint has expired.
func Suspects(seeds summary.Seeds) (numbers []uint64) {
	for _, s := range seeds[1:] {
		if s.Expired > 0 {
			numbers = append(numbers, s.Seed)
		}
	}
	return numbers
}

// Statuses sums several verdicts up in a line.
func Statuses(all []Named) string {
	var groups []string
	for _, status := range []Status{Problems, Unknown, OK} {
		var names []string
		for _, v := range all {
			if v.Status == status {
				names = append(names, v.Variant)
			}
		}
		if len(names) > 0 {
			groups = append(groups, string(status)+" for "+words.SomeOf(names))
		}
	}
	return strings.Join(groups, "; ")
}

// claimed is a claim of one variant or more, with the sentence of the first.
type claimed struct {
	sentence string
	variants []string
	// differs says that another variant has other grounds for it.
	differs bool
}

func (c claimed) String() string {
	if claim, grounds, _ := strings.Cut(c.sentence, ": "); c.differs && grounds != "" {
		return claim + ": for " + c.variants[0] + ", " + grounds
	}
	return c.sentence
}

// Overview has each claim of several verdicts once, after the names of the variants that it is about. It
// leaves out the grounds of a finding whose claim the reader has seen: in a warning, or in the verdict above.
// That may be nil.
func Overview(all []Named, warnings []string, above *Verdict) (items []string) {
	var claims []claimed
	for _, v := range all {
		for _, text := range v.news(warnings, above) {
			i := slices.IndexFunc(claims, func(c claimed) bool { return Claim(c.sentence) == Claim(text) })
			switch {
			case i < 0:
				claims = append(claims, claimed{sentence: text, variants: []string{v.Variant}})
			case !slices.Contains(claims[i].variants, v.Variant):
				claims[i].variants, claims[i].differs = append(claims[i].variants, v.Variant), claims[i].differs || text != claims[i].sentence
			case text != claims[i].sentence: // two findings of one variant start alike
				claims = append(claims, claimed{sentence: text, variants: []string{v.Variant}})
			}
		}
	}
	for _, c := range claims {
		items = append(items, words.SomeOf(c.variants)+": "+c.String())
	}
	return append(items, longerRuns(all)...)
}

// longerRuns is the sentence, if one is needed, on the verdicts that rest on a longer run.
func longerRuns(all []Named) []string {
	var lengths []string
	for _, v := range all {
		if v.hasNews() && v.extended() {
			lengths = append(lengths, fmt.Sprintf("%s for %s", units.Millis(v.Simulated), v.Variant))
		}
	}
	if lengths == nil {
		return nil
	}
	return []string{"The scenario's own run had not settled, so this rests on a longer one: " + words.SomeOf(lengths) + "."}
}

// hasNews reports whether it says more than the tables of the scenario's own run show.
func (v *Verdict) hasNews() bool {
	return v.Status != OK || v.Run.rose || v.Run.Figures.hasOutlier() || v.Run.Figures.Ahead != nil
}

func (v *Verdict) news(warnings []string, above *Verdict) []string {
	if !v.hasNews() {
		return nil
	}
	all, seen := v.statements(), 0
	for i, f := range v.Findings {
		isAbove := above != nil && slices.ContainsFunc(above.Findings, func(said Finding) bool { return Claim(said.Text) == Claim(f.Text) })
		if isAbove {
			seen++
		}
		if isAbove || slices.ContainsFunc(warnings, f.saidIn) {
			all[i] = words.Stop(Claim(f.Text))
		}
	}
	if seen > 1 && seen == len(above.Findings) && seen == len(v.Findings) {
		return slices.Replace(all, 0, seen, "The same findings as above.")
	}
	return all
}

// WriteOverview prints an [Overview] for a terminal.
func WriteOverview(w io.Writer, all []Named, warnings []string) {
	writeList(w, "Verdict", Statuses(all), Overview(all, warnings, nil))
}

func writeList(w io.Writer, label, line string, items []string) {
	fmt.Fprint(w, layout.Paragraph(label+": ", line))
	for _, item := range items {
		fmt.Fprint(w, layout.Paragraph("  - ", item))
	}
}

// Comparison is what `compare --format json` prints.
type Comparison struct {
	runs.ComparisonJSON
	Variants []ComparedVariant `json:"variants"`
}

// ComparedVariant is one variant's figures, after its verdict.
type ComparedVariant struct {
	*Verdict
	runs.VariantJSON
}

// ComparisonJSON joins a comparison to its verdicts, of which it may have none.
func ComparisonJSON(c *runs.Comparison, verdicts []Named) Comparison {
	out := Comparison{ComparisonJSON: c.JSON()}
	for i, variant := range out.ComparisonJSON.Variants {
		out.Variants = append(out.Variants, ComparedVariant{VariantJSON: variant})
		if i < len(verdicts) {
			out.Variants[i].Verdict = verdicts[i].Verdict
		}
	}
	return out
}
