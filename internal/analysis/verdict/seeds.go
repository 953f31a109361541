package verdict

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

// Check is one more run of a job.
type Check struct {
	Name    string   `json:"name"`
	Misses  []string `json:"misses"`
	Figures Figures  `json:"-"`
	// Candidate is its number in an imported job's fit, and 0 for the scenario itself.
	Candidate int `json:"-"`
}

const (
	fewSeeds, manySeeds = 2, 8
	// seedEvents bounds the work for other seeds, unless the verdict needs them.
	seedEvents = 6_000_000
	// near is the share of its bound from which chance may carry a figure past it.
	near = 0.45
)

// trySeeds runs a job that is well on its own seed on some others.
func (c Case) trySeeds(ctx context.Context, run Run, seeds []uint64, options runs.Options) (checks []Check, err error) {
	checks = []Check{}
	err = batch.Each(ctx, len(seeds), options.Workers(),
		func(ctx context.Context, i int) (Figures, error) {
			job := run.Job
			job.Seed = seeds[i]
			return c.tryOther(ctx, run, job, options.Model(job, i, len(seeds)))
		},
		func(i int, f Figures) error {
			checks = append(checks, Check{Name: fmt.Sprint("seed ", seeds[i]), Misses: Clauses(c.Goals.Findings(f)), Figures: f})
			return nil
		})
	return checks, err
}

// tryOther runs a job that is much like that of a run, up to its first problem.
func (c Case) tryOther(ctx context.Context, run Run, job model.Job, options model.Options) (Figures, error) {
	like := options.Like(run.Result)
	other, err := c.settle(ctx, job, nil, like, ToAProblem)
	if err == nil && c.Goals.Recovery > 0 {
		err = c.probe(ctx, &other, like)
	}
	if errors.Is(err, model.ErrLimit) {
		other.Figures, err = run.Figures, nil
		other.Figures.seed, other.Figures.unsettled = job.Seed, unsettled{kind: Unsettled, why: "it is too large to simulate"}
	}
	return other.Figures, err
}

// seedsFor chooses the seeds: more of them where chance matters, and fewer where a run is much work.
// The verdict needs the first few, and any others are for [Case.LeastSeeds].
func (c Case) seedsFor(run Run) (seeds []uint64, needed int) {
	moments := worstMoments(run)
	wanted, least := fewSeeds, min(1, len(c.Suspects))
	if len(moments) > 0 {
		wanted, least = manySeeds, max(least, 1)
	}
	if c.Goals.Near(run) {
		wanted = manySeeds
		// A run's own checkpoints show how near the timeout they come by chance. They do
		// not show how a percentile varies, or what happens at a moment that they missed.
		if len(moments) > 0 || c.Goals.Duration+c.Goals.Recovery > 0 || c.Goals.Size > 0 {
			least = max(least, fewSeeds)
		}
	}
	needed = max(least, min(wanted, int(seedEvents/max(1, run.Result.Events))))
	n := max(needed, c.LeastSeeds)

	// Each moment has its turn before any has a second.
	seeds = slices.Clone(c.Suspects)
	add := func(seed uint64) {
		if !slices.Contains(seeds, seed) {
			seeds = append(seeds, seed)
		}
	}
	var aimed [][]uint64
	for _, m := range moments {
		aimed = append(aimed, m.seeds(run.Job))
	}
	for turn := 0; len(seeds) < n; turn++ {
		for _, best := range aimed {
			if turn < len(best) {
				add(best[turn])
			}
		}
		add(run.Job.Seed + uint64(turn) + 1)
	}
	return seeds[:n], needed
}

// Near reports whether a run comes so near a bound that chance matters. Its checkpoints
// may have missed a stall, so the longest one is added.
func (g Goals) Near(run Run) bool {
	f := run.Figures
	var stall model.Millis
	for _, v := range run.Job.Vertices {
		for _, s := range v.Stalls {
			stall = max(stall, millis(s.For))
		}
	}
	f.Longest, f.AtLeast = f.Longest+stall, f.AtLeast+stall
	return slices.ContainsFunc(g.bounds(f), func(b bound) bool { return b.value-b.fixed > near*(b.most-b.fixed) })
}

// moment is a bad time for a checkpoint to start. The seed decides whether one does, so
// a few seeds at random would often miss it.
type moment struct {
	at     func(model.Job) time.Duration // under the job's seed
	length time.Duration                 // of the trouble, roughly
}

// worstMoments lists a few, the longest trouble first.
func worstMoments(run Run) (all []moment) {
	const most = 3
	job, period := run.Job, Period(run.Job)
	add := func(at, length time.Duration) {
		all = append(all, moment{func(model.Job) time.Duration { return at }, length})
	}
	for _, v := range job.Vertices {
		for _, s := range v.Stalls {
			add(s.At, s.For)
		}
		for i, phase := range v.Rate { // queues are longest at the end of a spike
			if i > 0 && phase.Rate < v.Rate[i-1].Rate {
				add(phase.At, phase.At-v.Rate[i-1].At)
			}
		}
		// Any seed meets a backlog that outlasts the interval.
		if caughtUp := run.Result.Lag[v.Name].CaughtUp; v.FirstRead > 0 || explain.StartsBehind(v) && caughtUp != nil && caughtUp.Duration() < period {
			add(time.Second, period)
		}
		if v.Window != nil { // it fires when the next watermark or record has come
			fires := func(j model.Job) time.Duration { return j.FirstWindowEnd(v) + j.WatermarkInterval + j.Buffers.Timeout }
			all = append(all, moment{fires, v.Window.Every})
		}
	}
	slices.SortStableFunc(all, func(a, b moment) int { return cmp.Compare(b.length, a.length) })
	return all[:min(len(all), most)]
}

// seeds are the two, among the next thousand, on which a checkpoint starts soonest after the moment.
func (m moment) seeds(job model.Job) []uint64 {
	const scanned = 1000
	period, seeds, delay := Period(job), make([]uint64, scanned), map[uint64]time.Duration{}
	for i := range seeds {
		job.Seed++
		seeds[i], delay[job.Seed] = job.Seed, ((job.FirstTrigger()-m.at(job))%period+period)%period
	}
	slices.SortStableFunc(seeds, func(a, b uint64) int { return cmp.Compare(delay[a], delay[b]) })
	return seeds[:2]
}

// A reduced run may be off by the first factor, and by the second if it has doubts.
const reductionError, doubtedReductionError = 1.15, 2

// acrossSeeds gives the findings of a job whose first run has none: those of the first
// other seed that has any, or else the bounds that yet another seed might pass.
func (g Goals) acrossSeeds(all []Figures) (findings []Finding) {
	for _, f := range all[1:] {
		other := g.Findings(f)
		if len(other) > 0 && (findings == nil || findings[0].Status == Unknown && other[0].Status == Problems) {
			for i := range other {
				other[i] = other[i].onSeed(f.seed)
			}
			findings = other
		}
	}
	if findings != nil {
		return findings
	}
	room, cause := 1.0, "chance"
	if r := all[0].Reduction; r != nil {
		if room, cause = reductionError, "the error of a reduced run"; len(r.Doubts) > 0 {
			room = doubtedReductionError
		}
	}
	for i, b := range g.bounds(all[0]) {
		worst := slices.MaxFunc(all, func(x, y Figures) int { return cmp.Compare(g.bounds(x)[i].value, g.bounds(y)[i].value) })
		var values []float64
		for _, f := range all {
			values = append(values, g.bounds(f)[i].value)
		}
		if len(all) == 1 {
			values = append(values, b.others...)
		}
		if b.fixed+float64(max(room, b.room)*(reach(values)-b.fixed)) > b.most {
			if b.room > room {
				cause = "chance or the model's error"
			}
			findings = append(findings, worst.finding(Narrow, Unknown, "%s is too near the %s of %s: it reaches %s, and %s may add the rest",
				b.figure, b.limit, b.format(b.most), b.format(slices.Max(values)), cause))
		}
	}
	return findings
}

// reach is how high a figure may go on a seed that was not tried. The step from the
// second highest to the highest shows how thin the tail is.
func reach(values []float64) float64 {
	slices.Sort(values)
	n := len(values)
	lowest, second, highest := values[0], values[max(0, n-2)], values[n-1]
	return highest + min(highest-lowest, max(float64(2*(highest-second)), (highest-values[n/2])/2))
}
