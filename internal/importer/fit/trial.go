package fit

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
	"github.com/ckptsim/ckptsim/model"
)

// trial is a point, and how its runs compare with the job.
type trial struct {
	point propose.Point
	propose.Proposal
	runs      [][]observation.Figure
	residuals []float64
	// misfit and surprise are minus the logarithms of how likely the figures are with this point, and
	// of how likely the point was before any figure.
	misfit, surprise float64
	reduction        *model.Reduction
	work             int64
	err              error
}

func (t *trial) score() float64 { return t.misfit + t.surprise }

// structure tells trials with other causes apart.
func (t *trial) structure() string {
	flipped := num.Filter(t.Draws, func(d propose.Draw) bool { return d.Choice && t.point[d.Name] != 0 })
	return strings.Join(num.Map(flipped, func(d propose.Draw) string { return d.Name }), "\n")
}

func (s *search) newTrial(point propose.Point) *trial {
	// Runs are noisy, so a parameter leaves its first guess only for a gain that chance would not give.
	const toMove = 0.5
	t := &trial{point: point, Proposal: propose.At(s.job, point), misfit: math.Inf(1)}
	for _, d := range t.Draws {
		if z := point[d.Name]; z != 0 {
			t.surprise += num.Pick(d.Choice, 2*d.Odds, num.Square(z)/2) + toMove
		}
	}
	return t
}

// try runs as many of the points as the work that is left allows, and returns them in their order.
func (s *search) try(ctx context.Context, points []propose.Point, left int64) ([]*trial, error) {
	trials := num.Map(points[:min(int64(len(points)), max(0, left)/(s.perRun*int64(s.repeats)))], s.newTrial)
	err := s.run(ctx, trials, s.repeats)
	s.tried = append(s.tried, trials...)
	return trials, err
}

// run gives each trial more runs. All have the same seeds, so that they differ by less chance.
func (s *search) run(ctx context.Context, trials []*trial, more int) error {
	// A point may take far more work than the first did, but all together no more than is left.
	allowed := max(1, min(s.left()/int64(max(1, len(trials)*more)), 20*s.perRun))
	return batch.Each(ctx, len(trials), runtime.GOMAXPROCS(0), func(ctx context.Context, i int) (*trial, error) {
		t := trials[i]
		t.work = 0
		if t.err = s.simulate(ctx, t, more, allowed); t.err != nil {
			t.misfit = math.Inf(1)
			return t, ctx.Err()
		}
		t.residuals = s.residuals(pool(t.runs))
		t.misfit = num.Sum(num.Map(t.residuals, num.Square)) / 2
		return t, nil
	}, func(_ int, t *trial) error {
		s.spent += t.work
		s.progress(min(1, float64(s.spent)/float64(s.budget)))
		return nil
	})
}

// The work of a trial beside its events, counted in events.
const workPerByte, workPerRow = 3, 4

func (s *search) simulate(ctx context.Context, t *trial, more int, allowed int64) error {
	scenario := s.job.With(t.Values)
	loaded, err := scenario.Load()
	if t.work += workPerByte * int64(len(scenario.Text())); err != nil {
		return err
	}
	job := s.watched(loaded.Job)
	for range more {
		job.Seed = s.seed + uint64(len(t.runs)+1)
		seen, result, err := observation.Run(ctx, job, model.Options{Detail: s.detail, MaxEvents: allowed})
		if errors.Is(err, model.ErrLimit) {
			t.work += min(allowed, judgedAfter)
		}
		if err != nil {
			return err
		}
		t.reduction, t.work = result.Reduction, t.work+result.Events
		for _, v := range seen.Vertices {
			t.work += workPerRow * int64(len(v.Subtasks)*(8+len(seen.History)))
		}
		t.runs = append(t.runs, seen.Figures(s.frameOf(seen)))
	}
	return nil
}

// judgedAfter is about the events after which the model ends a run that would pass its bound.
const judgedAfter = 12_000_000

// watched sets a job back in time, so that its run ends where the real one was read. Flink's
// counters leave out the time that a job is down, so it does not restart.
func (s *search) watched(job model.Job) model.Job {
	w := s.watch
	job.Duration, job.Warmup = num.ToDuration(max(w.Length, 1)), num.ToDuration(w.Counters)
	job.Checkpointing.TolerableFailures, job.Checkpointing.StreamLimit = math.MaxInt32, 0
	job.Vertices = slices.Clone(job.Vertices)
	for i := range job.Vertices {
		v := &job.Vertices[i]
		if v.State.Grows > 0 {
			job.Start, v.State.Total = model.StartRunning, max(0, v.State.Total-model.Bytes(float64(v.State.Grows)*w.Length))
		}
		if len(v.Rate) == 1 && v.Backlog > 0 && s.job.Vertices[i].Counted {
			v.Backlog = int64(num.Clamp(float64(v.Backlog)-float64((float64(v.Rate[0].Rate)-s.job.Vertices[i].Records())*w.Length), 0, 1e15))
		}
	}
	return job
}

// frameOf is the part of a run that stands for what was seen of the job. If no checkpoint has
// ended in it, it takes the last one that did.
func (s *search) frameOf(run *observation.Job) observation.Frame {
	f := observation.Frame{Unaligned: s.job.Unaligned(), Counters: true}
	for c, checkpoint := range run.History {
		if observation.RanItsCourse(checkpoint) {
			if f.From = c; checkpoint.Trigger >= dump.Number(1000*s.watch.Checkpoints) {
				break
			}
		}
	}
	return f
}
