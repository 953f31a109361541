package verdict

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

// What was observed is of the job as the scenario is written. It stays a finding under a variant,
// an override or a config file, unless the simulation shows both the trouble without that
// change, and none with it. So a failure that the model lacks is never mended.

// Past is what a run makes of the findings on the real job.
type Past struct {
	// Left are those that still hold.
	Left []Finding
	// Mendable are the missed goals among them that the simulation reproduces, so that a stronger change may meet them.
	Mendable []Finding
	mended   []Finding
}

// baseline is the run of the job as it is written. All copies of a [Case] share it.
type baseline struct {
	sync.Mutex
	figures *Figures
}

// asWritten is nil if that job is too large to simulate, or if there is none.
func (c Case) asWritten(ctx context.Context, run Run, options model.Options) (*Figures, error) {
	if c.Written == nil || c.baseline == nil {
		return nil, nil
	} else if reflect.DeepEqual(*c.Written, c.Job) {
		return &run.Figures, nil
	}
	c.baseline.Lock()
	defer c.baseline.Unlock()
	if c.baseline.figures == nil {
		written := Case{Variant: c.Variant, Goals: c.Goals, Hurried: c.Hurried}
		written.Job, written.Observed, options.Progress = *c.Written, nil, nil
		run, err := written.Measure(ctx, nil, options, ToTheEnd)
		if errors.Is(err, model.ErrLimit) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		c.baseline.figures = &run.Figures
	}
	return c.baseline.figures, nil
}

// recall sets a run's [Past].
func (c Case) recall(ctx context.Context, run *Run, options model.Options) error {
	if c.Observed == nil {
		return nil
	}
	p := newPast(c.Observed, c.Goals)
	// The real timeout counts, which the scenario may only guess, unless the change is to the timeout.
	if timeout := c.Job.Checkpointing.Timeout; c.Written == nil || timeout != c.Written.Checkpointing.Timeout || p.timeout == 0 {
		p.timeout = timeout
	}
	found := p.findings()
	if len(found) == 0 {
		return nil
	}
	before, err := c.asWritten(ctx, *run, options)
	if err != nil {
		return err
	}
	var past Past
	_, outgrows := run.Figures.Ahead.First()
	for _, f := range found {
		switch {
		case f.ofState && f.Status == Unknown && run.Figures.Ahead != nil && c.Job.Grows() && !outgrows: // the forecast shows that no harm comes of it
		case before != nil && c.mends(f, p, *before, run.Figures):
			past.mended = append(past.mended, f)
		default:
			past.Left = append(past.Left, f)
			if before != nil && f.Status == Problems && reproduces(f, *before) {
				past.Mendable = append(past.Mendable, f)
			}
		}
	}
	run.Figures.Past = past
	return nil
}

func (c Case) mends(f Finding, p past, before, after Figures) bool {
	failsNoMore := after.Failed == 0 && after.Measured > 0
	mendsAllListed := func() bool {
		listed := slices.DeleteFunc(slices.Concat(p.failures(), p.restarts()), func(other Finding) bool { return other.unlisted })
		return len(listed) > 0 && !slices.ContainsFunc(listed, func(other Finding) bool { return !c.mends(other, p, before, after) })
	}
	if f.unlisted { // they are taken to be like those that Flink lists
		return mendsAllListed()
	}
	switch f.Kind {
	case ObservedEnd, ObservedCrashLoop, ObservedFailures, ObservedRestarts:
		switch f.Cause {
		case observed.Expired, observed.TooManyFailures:
			return before.expired > 0 && failsNoMore
		case observed.TooLarge:
			leavesMemory := c.Written.Checkpointing.StreamLimit > 0 && c.Job.Checkpointing.StreamLimit == 0
			return failsNoMore && (leavesMemory || before.Failed > before.expired)
		}
	case ObservedGap: // it goes with the failures that made it
		return mendsAllListed() ||
			before.Gap > c.Goals.gap(before.period) && after.Gap <= c.Goals.gap(after.period)
	case ObservedGrowth:
		if f.ofState {
			_, outgrew := before.Ahead.First()
			_, outgrows := after.Ahead.First()
			return outgrew && !outgrows && failsNoMore
		}
		// The rise is that of queues, if the simulated ones make checkpoints as slow.
		return failsNoMore && float64(before.Longest) >= likeness*float64(millis(p.last.Duration)) && after.Longest < likeness*millis(p.last.Duration)/2
	case ObservedDuration, ObservedSize, ObservedRecovery, ObservedNarrow:
		// The simulation says by what factor the change moves the real figure.
		return failsNoMore && reproduces(f, before) && f.figure*simulated(f.Kind, after)/simulated(f.Kind, before) <= f.goal
	}
	return false
}

// likeness is the least share of a real figure that a simulated one must reach to stand for it.
const likeness = 0.5

func reproduces(f Finding, before Figures) bool {
	return f.figure > 0 && simulated(f.Kind, before) >= likeness*f.figure
}

// simulated is a run's counterpart of the figure in a finding.
func simulated(kind Kind, f Figures) float64 {
	switch kind {
	case ObservedDuration:
		return float64(f.Slow())
	case ObservedSize:
		return float64(f.Size)
	case ObservedRecovery:
		return float64(f.RecoveryTime())
	}
	return float64(f.Longest)
}

// sentences say what the change has mended, so that no fact drops out of sight.
func (p Past) sentences() (all []string) {
	var claims []string
	for _, f := range p.mended {
		if !f.unlisted {
			claims = append(claims, Claim(f.clause))
		}
	}
	if len(claims) > 0 {
		all = append(all, "In the simulation, this change mends what was observed: "+strings.Join(claims, "; ")+".")
	}
	return all
}
