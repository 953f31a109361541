package summary

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/model"
)

// Recovery is what a run's restarts cost.
type Recovery struct {
	Restarts int
	// Slowest is the recovery that took longest from end to end, or nil if there was none.
	// Its Total is the one figure that every output calls the recovery.
	Slowest *model.Recovery
	// Replay and Drain are over all recoveries. CutShort says that they are lower bounds.
	Replay, Drain Spread[model.Millis]
	CutShort      bool
	// Expired counts the checkpoints that expired after starting during a recovery.
	Expired int
	// Redone and Duplicates are records, over all restarts.
	Redone, Duplicates int64
	// Added says that the figures come from an extra run with one added failure. GivesUp says
	// that the job's restart strategy would end it there, so that they are of one that does not.
	Added, GivesUp bool
}

// Restoring is the longest time from a deployment until the restored data had been processed.
func (r Recovery) Restoring() model.Millis { return max(r.Replay.Max, r.Drain.Max) }

func recoveryOf(result *model.Result) Recovery {
	r := Recovery{
		Restarts: len(result.Restarts),
		Replay:   SpreadOf(result.Recoveries, func(r model.Recovery) model.Millis { return r.Replay }),
		Drain:    SpreadOf(result.Recoveries, func(r model.Recovery) model.Millis { return r.Drain }),
		CutShort: slices.ContainsFunc(result.Recoveries, func(r model.Recovery) bool { return !r.Finished }),
	}
	if len(result.Recoveries) > 0 {
		r.Slowest = new(slices.MaxFunc(result.Recoveries, func(a, b model.Recovery) int { return cmp.Compare(a.Total, b.Total) }))
	}
	for _, restart := range result.Restarts {
		r.Redone += restart.RedoneRecords
		r.Duplicates += restart.DuplicateRecords
	}
	for _, c := range result.Checkpoints {
		during := func(r model.Recovery) bool { return r.At <= c.Trigger && c.Trigger < r.Failed+r.Total }
		if c.FailureReason == model.ReasonExpired && slices.ContainsFunc(result.Recoveries, during) {
			r.Expired++
		}
	}
	return r
}

// Part is one of a recovery's.
type Part struct {
	Name string
	Time model.Millis
}

// PartsOf names the parts of a recovery, in their order.
func PartsOf(p model.RecoveryParts) []Part {
	return []Part{
		{"detection", p.Detection}, {"restart", p.Restart}, {"restore", p.Restore},
		{"in-flight data", p.InFlight}, {"redone work", p.Redo}, {"catch-up", p.CatchUp},
	}
}
