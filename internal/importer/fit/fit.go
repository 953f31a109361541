// Package fit finds the proposals whose simulation behaves as the observed job did. It has one
// distance over all that was observed (distance.go), a search for the nearest point (search.go),
// and then looks around that for others that fit as well (candidates.go). All of it is seeded, and its
// work is counted in events, so a dump gives the same scenario however fast the machine is.
package fit

import (
	"context"
	"math"

	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/model"
)

const (
	// mostWork bounds a fit, in events. A small job stops at mostTrials, each of up to mostRepeats runs.
	mostWork                = 60_000_000
	mostTrials, mostRepeats = 160, 4
	// workPerSubtask is what it has taken to read and to measure one, and is taken off that bound.
	workPerSubtask = 300
)

// Result is the scenario's values, and its `fit`.
type Result struct {
	Values sketch.Values
	fitted.Fit
	Reduction *model.Reduction
	// Unchecked says why not even the first guess could be simulated, or is nil.
	Unchecked error
}

// search is one fit.
type search struct {
	job      *measure.Job
	watch    measure.Watched
	observed []observation.Figure
	// roughness is the further noise in a rate, for counters that cover only a few bursts.
	roughness float64
	detail    model.Detail
	progress  func(share float64)

	budget, spent, perRun int64
	repeats               int    // runs of a trial
	seed                  uint64 // of the run before a trial's first
	tried                 []*trial
	// freedom is by how much each parameter can move before the figures notice; 1 if they never do.
	freedom map[string]float64
}

func (s *search) left() int64 { return s.budget - s.spent }

// Job fits a measured job. Its only error is the context's.
func Job(ctx context.Context, job *measure.Job, detail model.Detail, progress func(share float64)) (*Result, error) {
	s := &search{
		job: job, watch: job.Watched(), observed: job.Figures(job.Frame()), roughness: job.Roughness(), detail: detail,
		progress: func(float64) {}, budget: mostWork, perRun: mostWork, repeats: 1, freedom: map[string]float64{},
	}
	for _, v := range job.Vertices {
		s.budget -= workPerSubtask * int64(len(v.Subtasks))
	}
	first, err := s.start(ctx)
	if err != nil {
		return nil, err
	}
	best := first
	if first.err == nil {
		if progress != nil {
			s.progress = progress
		}
		if best, err = s.nearest(ctx); err != nil {
			return nil, err
		}
	}
	others, err := s.candidates(ctx, best)
	r := &Result{Values: best.Values, Reduction: best.reduction, Unchecked: best.err}
	if r.Unknowns = s.unknowns(append([]*trial{best}, others...)); best.err == nil {
		r.Figures = s.figures(pool(best.runs))
	}
	return r, err
}

// start runs the first guess, whose work decides how many runs there can be. What is quick for
// one run is not for hundreds, so it takes a reduced run unless a full one is very quick.
func (s *search) start(ctx context.Context) (*trial, error) {
	if s.detail == model.Auto {
		s.detail = num.Pick(s.job.Wide(), model.Reduced, model.Full)
	}
	first := s.newTrial(propose.Point{})
	err := s.run(ctx, []*trial{first}, 1)
	s.tried, s.perRun = []*trial{first}, max(1, first.work)
	if err != nil || first.err != nil {
		s.budget = 0
		return first, err
	}
	// A job whose runs differ much by chance needs more of them to tell two points apart.
	for before := math.Inf(1); s.repeats < mostRepeats && math.Abs(first.misfit-before) > 1 && mostWork > mostTrials*int64(s.repeats)*s.perRun; {
		before = first.misfit
		if err = s.run(ctx, []*trial{first}, s.repeats); err != nil {
			break
		}
		s.repeats *= 2
	}
	s.budget = min(s.budget, mostTrials*int64(s.repeats)*s.perRun)
	return first, err
}
