// Package report writes a comparison as one HTML page that loads nothing: the
// conclusion, the replay, the explanation, the tables, the plots and the scenario.
// The workbench shows the same sections, one at a time.
//
// The page's own HTML, CSS and JavaScript are in web/, which .ci/web checks.
package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/render/replay"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// MaxSize is what a page stays under, in bytes.
const MaxSize = 3_000_000

// MostPanels is how many variants are replayed and explained: the first ones.
const MostPanels = 6

const (
	mostScenes = 16
	// A scene of a job with over wideJob subtasks is costly to follow, so it gets fewer.
	wideJob, mostWideScenes = 100, 4
)

// Request is what to report on.
type Request struct {
	Source     runs.Source
	Comparison *runs.Comparison
	// Conclusion opens the page, unless it is nil.
	Conclusion *Conclusion
	// Verdicts are those of the comparison's variants, or nil.
	Verdicts []verdict.Named
	// Subject names the variant at whose slow checkpoint the replay opens. It may be empty.
	Subject string
	// Checkpoint is the one to open at and to explain; 0 leaves the choice.
	Checkpoint int64
	Options    runs.Options
}

// Section is a set of the page's sections.
type Section uint8

// The sections that can be asked for.
const (
	Replay Section = 1 << iota
	Why
	Tables
	Plots

	// frame is what makes a file of them: the heading, the scenario and the scripts.
	frame
	wholePage = Replay | Why | Tables | Plots | frame
)

// report is all that a page may show.
type report struct {
	Request
	wanted Section
	panels []runs.Run
	ids    []int64 // of the scenes, the most telling first
	scenes []replay.Scene
	// slow has each panel's slow checkpoint, or 0 if it has none.
	slow []int64
	// explained has, by panel and ID, each scene's checkpoint.
	explained []map[int64]*explain.Explanation
}

func (r *report) wants(some Section) bool { return r.wanted&some != 0 }

// Page runs the variants again to explain and to film them, and returns the page.
func Page(ctx context.Context, request Request) ([]byte, error) {
	return Sections(ctx, request, wholePage)
}

// Sections returns the HTML of some sections, for a page that has the [Assets].
// It does only the work that those sections need.
func Sections(ctx context.Context, request Request, wanted Section) ([]byte, error) {
	r, err := gather(ctx, request, wanted, mostScenes)
	if err != nil {
		return nil, err
	}
	return r.fit(MaxSize)
}

func gather(ctx context.Context, request Request, wanted Section, most int) (*report, error) {
	all := request.Comparison.Runs
	r := &report{Request: request, wanted: wanted, panels: all[:min(MostPanels, len(all))]}
	if slices.ContainsFunc(r.panels, func(run runs.Run) bool { return runs.MostSubtasks(run.Job) > wideJob }) {
		most = min(most, mostWideScenes)
	}
	r.choose(most)
	var err error
	if r.wants(Replay | Why) {
		err = r.explain(ctx)
	}
	if err == nil && r.wants(Replay) {
		r.scenes, err = replay.Record(ctx, r.panels, r.ids, r.criticalPath, r.Options)
	}
	return r, err
}

// choose picks the scenes. The first is the one that was asked for, or else the subject's slow
// checkpoint. Each panel's slow one is among them, even if that makes more than the most.
func (r *report) choose(most int) {
	for _, run := range r.panels {
		c, _ := explain.Choose(run.Job, run.Result)
		r.slow = append(r.slow, c.ID)
	}
	opening := r.Checkpoint
	if i := r.subject(); opening == 0 && i >= 0 {
		opening = r.slow[i]
	}
	others := replay.Choose(r.panels, opening, most)
	first := slices.Concat(others[:min(1, len(others))], r.slow)
	if !r.wants(Replay) {
		others = nil
	}
	for n, id := range slices.Concat(first, others) {
		if id != 0 && !slices.Contains(r.ids, id) && (n < len(first) || len(r.ids) < most) {
			r.ids = append(r.ids, id)
		}
	}
}

// subject is the panel of the request's Subject, or -1.
func (r *report) subject() int {
	return slices.IndexFunc(r.panels, func(run runs.Run) bool { return run.Variant == r.Subject })
}

// why explains the checkpoint that was asked for, or else a panel's slow one. It is nil if there is none.
func (r *report) why(panel int) *explain.Explanation {
	return cmp.Or(r.explained[panel][r.Checkpoint], r.explained[panel][r.slow[panel]])
}

func (r *report) explain(ctx context.Context) error {
	return batch.Each(ctx, len(r.panels), r.Options.Workers(),
		func(ctx context.Context, i int) ([]*explain.Explanation, error) {
			run := r.panels[i]
			wanted := slices.DeleteFunc(slices.Clone(run.Checkpoints), func(c model.Checkpoint) bool {
				return !slices.Contains(r.ids, c.ID) || !r.wants(Replay) && c.ID != r.slow[i] && c.ID != r.Checkpoint
			})
			explained, err := explain.Checkpoints(ctx, run.Job, run.Result, wanted, r.Options.Model(run.Job, i, len(r.panels)).Like(run.Result))
			if err != nil {
				return nil, fmt.Errorf("variant %s: %w", units.Quote(run.Variant), err)
			}
			return explained, nil
		},
		func(i int, explained []*explain.Explanation) error {
			byID := map[int64]*explain.Explanation{}
			for _, e := range explained {
				byID[e.Checkpoint] = e.Simulated(r.panels[i].Origin.Imported)
			}
			r.explained = append(r.explained, byID)
			return nil
		})
}

// criticalPath is a [replay.Paths].
func (r *report) criticalPath(panel int, id int64) []int {
	e := r.explained[panel][id]
	spent := map[int]model.Millis{}
	for _, step := range e.Steps {
		spent[step.SubtaskAt] += step.Duration
	}
	path := slices.Clone(e.Subtasks)
	slices.SortStableFunc(path, func(a, b int) int { return cmp.Compare(spent[b], spent[a]) })
	return path
}
