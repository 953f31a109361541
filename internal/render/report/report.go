// Package report writes a comparison as one HTML page that loads nothing: the
// replay, the explanation, the tables, the plots and the scenario.
//
// The page's own HTML, CSS and JavaScript are in web/, which .ci/web checks.
package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/render/replay"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// MaxSize is what a page stays under, in bytes.
const MaxSize = 3_000_000

const (
	mostPanels = 6 // the variants that are replayed and explained
	mostScenes = 16
	// A scene of a job with over wideJob subtasks is costly to follow, so it gets fewer.
	wideJob, mostWideScenes = 100, 4
)

// Request is what to report on.
type Request struct {
	Source     runs.Source
	Comparison *runs.Comparison
	// Checkpoint is the one to open at and to explain; 0 leaves the choice.
	Checkpoint int64
	Options    runs.Options
}

// report is all that a page may show.
type report struct {
	Request
	panels []runs.Run
	ids    []int64 // of the scenes, the most telling first
	scenes []replay.Scene
	// explained has, by panel and ID, each scene's checkpoint and the one in why.
	explained []map[int64]*explain.Explanation
}

// Page runs the variants again to explain and to film them, and returns the page.
func Page(ctx context.Context, request Request) ([]byte, error) {
	r, err := gather(ctx, request)
	if err != nil {
		return nil, err
	}
	return r.fit(MaxSize)
}

func gather(ctx context.Context, request Request) (*report, error) {
	all := request.Comparison.Runs
	r := &report{Request: request, panels: all[:min(mostPanels, len(all))]}
	most := mostScenes
	if slices.ContainsFunc(r.panels, func(run runs.Run) bool { return subtasksOf(run.Job) > wideJob }) {
		most = mostWideScenes
	}
	r.ids = replay.Choose(r.panels, r.Checkpoint, most)
	err := r.explain(ctx)
	if err == nil {
		r.scenes, err = replay.Record(ctx, r.panels, r.ids, r.criticalPath, r.Options)
	}
	return r, err
}

func subtasksOf(job model.Job) (n int) {
	for _, v := range job.Vertices {
		n += v.Parallelism
	}
	return n
}

// why is the checkpoint to explain at length: the one that the replay opens at,
// unless that would pass over one that did not complete.
func (r *report) why(run runs.Run) (model.Checkpoint, bool) {
	needy, ok := explain.Choose(run.Job, run.Result)
	if !ok {
		return needy, false
	}
	opening, ok := run.Checkpoint(r.ids[0])
	if ok && (r.Checkpoint != 0 || needy.Status == model.Completed || needy.Status == opening.Status) {
		return opening, true
	}
	return needy, true
}

func (r *report) explain(ctx context.Context) error {
	return batch.Each(ctx, len(r.panels), r.Options.Workers(),
		func(ctx context.Context, i int) ([]*explain.Explanation, error) {
			run := r.panels[i]
			why, _ := r.why(run)
			wanted := slices.DeleteFunc(slices.Clone(run.Checkpoints), func(c model.Checkpoint) bool {
				return c.ID != why.ID && !slices.Contains(r.ids, c.ID)
			})
			explained, err := explain.Checkpoints(ctx, run.Job, run.Result, wanted, r.Options.Model(run.Job, i, len(r.panels)))
			if err != nil {
				return nil, fmt.Errorf("variant %s: %w", units.Quote(run.Variant), err)
			}
			return explained, nil
		},
		func(_ int, explained []*explain.Explanation) error {
			byID := map[int64]*explain.Explanation{}
			for _, e := range explained {
				byID[e.Checkpoint] = e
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
