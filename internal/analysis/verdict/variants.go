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
				variant.suspects = expiring(c.Seeds[i][1:])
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

func expiring(seeds summary.Seeds) (numbers []uint64) {
	for _, s := range seeds {
		if s.Expired > 0 {
			numbers = append(numbers, s.Seed)
		}
	}
	return numbers
}

// Overview sums several verdicts up: a line with their statuses, and then each sentence
// once, after the names of the variants that it is about. Of a finding that one of the
// warnings has in full, it gives only the claim.
func Overview(all []Named, warnings []string) (statuses string, sentences []string) {
	names := func(has func(Named) bool) (names []string) {
		for _, v := range all {
			if has(v) {
				names = append(names, v.Variant)
			}
		}
		return names
	}
	var groups []string
	for _, status := range []Status{Problems, Unknown, OK} {
		if some := names(func(v Named) bool { return v.Status == status }); len(some) > 0 {
			groups = append(groups, string(status)+" for "+words.SomeOf(some))
		}
	}
	var seen []string
	for _, v := range all {
		for _, text := range v.news(warnings) {
			if !slices.Contains(seen, text) {
				seen = append(seen, text)
				sentences = append(sentences, words.SomeOf(names(func(v Named) bool { return slices.Contains(v.news(warnings), text) }))+": "+text)
			}
		}
	}
	return strings.Join(groups, "; "), sentences
}

// news are the sentences that tables of the scenario's own run do not show already.
func (v *Verdict) news(warnings []string) []string {
	all := v.Sentences()
	if v.Status == OK && !v.Run.rose && !v.Run.Figures.hasOutlier() && v.Run.Figures.Ahead == nil {
		return nil
	}
	for i, f := range v.Findings {
		if slices.ContainsFunc(warnings, f.saidIn) {
			all[i] = words.Stop(Claim(f.Text))
		}
	}
	return all
}

// WriteOverview prints an [Overview] for a terminal.
func WriteOverview(w io.Writer, all []Named, warnings []string) {
	statuses, sentences := Overview(all, warnings)
	writeList(w, "Verdict", statuses, sentences)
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
