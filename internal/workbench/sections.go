package workbench

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/advise"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// viewRequest asks for one of the report's parts.
type viewRequest struct {
	Draft draft `json:"draft"`
	// Before, if set, is what the draft is compared with, in place of its other variants.
	Before     *draft `json:"before"`
	Section    string `json:"section"`
	Checkpoint int64  `json:"checkpoint"` // that the replay must have; 0 leaves the choice
	Goal       string `json:"goal"`       // the duration that advice must reach; "" leaves the choice
}

var sections = map[string]report.Section{"replay": report.Replay, "why": report.Why, "plots": report.Plots, "tables": report.Tables}

func (b *Bench) section(ctx context.Context, r viewRequest) ([]byte, error) {
	if r.Section == "real" {
		return b.realJob(ctx, r.Draft)
	}
	wanted, ok := sections[r.Section]
	if !ok {
		return nil, fmt.Errorf("there is no section %s", units.Quote(r.Section))
	}
	l, err := b.load(r.Draft)
	if err != nil {
		return nil, err
	}
	request, err := b.compare(ctx, l, r)
	if err != nil {
		return nil, err
	}
	return report.Sections(ctx, request, wanted)
}

func (b *Bench) compare(ctx context.Context, l loaded, r viewRequest) (report.Request, error) {
	request := report.Request{Source: l.source, Checkpoint: r.Checkpoint, Options: b.runOptions(), Subject: l.chosen.Name}
	if r.Before != nil {
		request.Subject = changed
	} else if !l.scenario.HasVariants {
		request.Subject = runs.PolicyOf(l.chosen.Job)
	}
	scenario, err := b.compared(l, r.Before)
	if err == nil {
		err = affordable(scenario.Variants...)
	}
	if err == nil {
		request.Comparison, err = runs.Compare(ctx, scenario, 1, b.runOptions())
	}
	if err == nil && sections[r.Section] == report.Tables {
		err = request.Comparison.Expect(ctx, b.runOptions())
	}
	return request, err
}

// These name the two sides of a change.
const unchanged, changed = "before", "now"

// compared has the variants that a section puts side by side.
func (b *Bench) compared(l loaded, before *draft) (*loader.Scenario, error) {
	if before != nil {
		earlier, err := b.load(*before)
		pair := *l.scenario
		pair.Variants = []loader.Variant{earlier.chosen.Named(unchanged), l.chosen.Named(changed)}
		return &pair, err
	}
	scenario, err := l.source.Compared()
	if err != nil {
		return nil, err
	}
	// The replay has room for the first few only, and the chosen one must be among them.
	all := scenario.Variants
	if i := slices.IndexFunc(all, func(v loader.Variant) bool { return v.Name == l.chosen.Name }); i >= report.MostPanels {
		all[i], all[report.MostPanels-1] = all[report.MostPanels-1], all[i]
	}
	return scenario, nil
}

func (b *Bench) advice(ctx context.Context, r viewRequest) ([]byte, error) {
	l, err := b.load(r.Draft)
	if err != nil {
		return nil, err
	}
	conclusion, err := b.conclude(ctx, l, r.Goal)
	if err != nil {
		return nil, err
	}
	return conclusion.AdviceHTML()
}

func (b *Bench) conclude(ctx context.Context, l loaded, goalText string) (_ *report.Conclusion, err error) {
	var goal time.Duration
	if strings.TrimSpace(goalText) != "" {
		if goal, err = units.ParseDuration(goalText); err != nil {
			return nil, fmt.Errorf("the goal: %w", err)
		}
	}
	if err := affordable(l.chosen); err != nil {
		return nil, err
	}
	c := &report.Conclusion{Variant: l.declared()}
	c.Conclusion, err = advise.Conclude(ctx, l.alone(), goal, b.runOptions())
	return c, err
}

// report gives the page that `ckptsim report` writes for the draft.
func (b *Bench) report(ctx context.Context, d draft) ([]byte, error) {
	l, err := b.load(d)
	if err != nil {
		return nil, err
	}
	scenario, err := l.source.Compared()
	if err == nil {
		err = affordable(scenario.Variants...)
	}
	if err != nil {
		return nil, err
	}
	request := report.Request{Source: l.source, Options: b.runOptions()}
	if request.Comparison, err = runs.Compare(ctx, scenario, 1, b.runOptions()); err != nil {
		return nil, err
	}
	if err := request.Conclude(ctx); err != nil {
		return nil, err
	}
	return report.Page(ctx, request)
}

// run gives what `ckptsim run --format json` prints for the draft.
func (b *Bench) run(ctx context.Context, d draft) ([]byte, error) {
	l, err := b.load(d)
	if err == nil {
		err = affordable(l.scenario.Variants...)
	}
	if err != nil {
		return nil, err
	}
	all, err := runs.All(ctx, l.scenario.Variants, b.runOptions())
	if err == nil {
		err = runs.Expect(ctx, l.scenario.Variants, all, b.runOptions())
	}
	if err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	err = runs.WriteJSON(&printed, l.scenario.Name, all)
	return printed.Bytes(), err
}
