package advise

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// A change can meet every goal for checkpoints and still ruin the job: a long
// timeout may let checkpoints take all of its time. So each trial is compared
// with two others: the job as it is, and the job with no checkpoints at all.

const (
	// keptShare is the share of its throughput that an answer must leave the job.
	keptShare = 0.9
	// starvedShare is the share of the throughput without checkpoints below which
	// a job does not work, even if it does no better now.
	starvedShare = 0.5
	// Lag that changes by less than this share of the records read has not changed.
	lagNoise = 0.01
)

// progress is how much work a run got done after the warm-up.
type progress struct {
	rates map[string]model.Rate // by vertex
	// busiest is the vertex that sets the pace. Its rate is steadier than that of
	// the sources, which fill buffers in bursts.
	busiest string
	seconds float64
	// rated says that every source has a rate, and so a lag. Lag rises during a
	// slow checkpoint and falls after it, so only its low points show a trend:
	// these are the lowest in the first and in the last third of the time.
	rated             bool
	earlyLag, lateLag int64
}

func progressOf(job model.Job, result *model.Result) progress {
	length := job.Duration - job.Warmup
	p := progress{rates: result.Throughput, seconds: length.Seconds(), rated: true, busiest: job.Vertices[0].Name}
	for _, v := range job.Vertices {
		if result.Vertices[v.Name].Busy > result.Vertices[p.busiest].Busy {
			p.busiest = v.Name
		}
		if lag, ok := result.Lag[v.Name]; ok {
			p.earlyLag += lowest(lag, job.Warmup, job.Warmup+length/3)
			p.lateLag += lowest(lag, job.Duration-length/3, job.Duration)
		} else if len(v.Inputs) == 0 {
			p.rated = false
		}
	}
	return p
}

func lowest(lag model.Lag, from, to time.Duration) int64 {
	least := int64(math.MaxInt64)
	for _, point := range lag.Series {
		if at := point.At.Duration(); at >= from && at <= to {
			least = min(least, point.Records)
		}
	}
	if least == math.MaxInt64 {
		return lag.End
	}
	return least
}

// runWithoutCheckpoints finds what the job can do when checkpoints cost it nothing.
func (s *search) runWithoutCheckpoints(ctx context.Context) error {
	job := s.job
	job.Checkpointing.Interval, job.Savepoints = 0, nil
	if job.Restart.Type == model.RestartDefault {
		job.Restart.Type = model.RestartExponentialDelay // the default needs checkpoints
	}
	_, err := s.each(ctx, []model.Job{job}, func(ctx context.Context, _ int, options model.Options) error {
		result, err := model.Run(ctx, job, options)
		if err == nil {
			s.free = new(figuresOf(job, result))
		}
		return err
	})
	return err
}

// shareOf is the share of another run's work that f does. It is 1 if f is no
// further behind its input, since no job can do more than read what arrives.
func (f Figures) shareOf(other Figures) float64 {
	p, q := f.progress, other.progress
	if other.Throughput == 0 || p.rated && float64(p.lateLag-q.lateLag) <= other.noise() {
		return 1
	}
	share := float64(f.Throughput / other.Throughput)
	if pace := q.rates[q.busiest]; pace > 0 {
		share = max(share, float64(p.rates[q.busiest]/pace))
	}
	return share
}

func (f Figures) noise() float64 { return lagNoise * float64(f.Throughput) * f.progress.seconds }

// fallsBehind reports whether f's lag grows while another run's does not.
func (f Figures) fallsBehind(other Figures) bool {
	return f.progress.rated && other.lagGrowth() <= other.noise()/2 && f.lagGrowth() > other.noise() && f.shareOf(other) < 1-lagNoise
}

func (f Figures) lagGrowth() float64 { return float64(f.progress.lateLag - f.progress.earlyLag) }

// overloaded reports whether a run is too slow for its input.
func (f Figures) overloaded() bool {
	return f.progress.rated && f.backpressured > backpressured && f.lagGrowth() > f.noise()
}

// shareOfFree is the share of the work without checkpoints that f does.
func (s *search) shareOfFree(f Figures) float64 {
	if s.free == nil { // that run was past a limit
		return 1
	}
	return f.shareOf(*s.free)
}

// harm says, as a clause, how a trial keeps the job from working. It is empty if
// the job works.
func (s *search) harm(t *trial) string {
	switch lost := s.lostThroughput(t); {
	case lost != "":
		return lost
	case t.loopsAfterRestore():
		return fmt.Sprintf("after a restore, checkpoints expire before the recovery of %s is over, so the job restarts again and again",
			orMore(*t.figures.Recovery, t.figures.RecoveryCutShort))
	case persists(t.job):
		return s.unalignedHarm
	default:
		return ""
	}
}

// lostThroughput is the harm of a trial under which the job does too little work.
func (s *search) lostThroughput(t *trial) string {
	f, now := t.figures, s.now.figures
	// The throughput of a job that restarts counts work that is thrown away.
	steady := now.Restarts == 0
	switch {
	case s.shareOfFree(f) < starvedShare:
		return fmt.Sprintf("the job's throughput is only %s, against %s with no checkpoints",
			units.Rate(f.Throughput), units.Rate(s.free.Throughput))
	case f.shareOf(now) < keptShare && (steady || s.shareOfFree(f) < keptShare):
		return fmt.Sprintf("the job loses %s of its throughput", units.Percent(float64(1-f.Throughput/now.Throughput)))
	case steady && f.fallsBehind(now) || s.free != nil && f.fallsBehind(*s.free):
		return fmt.Sprintf("checkpoints take so much of the job's throughput that it cannot keep up with its input, and ends %s records behind",
			units.Number(float64(*f.Lag)))
	default:
		return ""
	}
}

// loopsAfterRestore is known only once the trial's recovery has been measured.
func (t *trial) loopsAfterRestore() bool {
	return t.figures.Failed == 0 && t.figures.expiredInRecovery > t.job.Checkpointing.TolerableFailures
}

// checkpointCostCaveat is for an answer that does no harm, but under which checkpoints
// still take much of the job's time.
func (s *search) checkpointCostCaveat(t *trial) string {
	if s.shareOfFree(t.figures) >= keptShare || t.figures.Restarts > 0 {
		return ""
	}
	return fmt.Sprintf("Checkpoints still cost throughput: it is %s, against %s with none.", units.Rate(t.figures.Throughput), units.Rate(s.free.Throughput))
}

// throughputCaveat tells of a lower throughput that is no harm, so that the
// figure in the price does not surprise. The least is the lowest on any seed.
func (s *search) throughputCaveat(t *trial, least model.Rate) string {
	// The throughput of a job that restarts varies a lot from seed to seed.
	const worthSaying, restartSpread = 0.95, 1.4
	f, now := t.figures, s.now.figures
	lower := "The throughput is up to " + units.Percent(float64(1-least/now.Throughput)) + " lower than now"
	switch {
	case t == s.now:
		return ""
	case now.Restarts > 0 && least < worthSaying*now.Throughput:
		return lower + ", but the figure now counts work that restarts throw away."
	case now.Restarts > 0 && least < restartSpread*now.Throughput:
		return "The throughput may be lower than now, but the figure now counts work that restarts throw away."
	case least >= worthSaying*now.Throughput:
		return ""
	case f.progress.rated && f.shareOf(now) == 1:
		return lower + ", but the job is no further behind its input."
	default:
		return lower + "."
	}
}
