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

// Failures are the recoveries that are no rescalings.
func Failures(all []model.Recovery) []model.Recovery {
	return filter(all, func(r model.Recovery) bool { return r.Cause != model.CauseRescale })
}

// RecoveryOf is that of a run's own restarts.
func RecoveryOf(result *model.Result) Recovery {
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

// Unrecovered is a test for [Seeds.Any]: [RecoveryTime] is a lower bound.
func Unrecovered(s Summary) bool { return s.Recovery.Slowest != nil && !s.Recovery.Slowest.Recovered }

// GivesUp is a test for [Seeds.Any]: the restart strategy ends the job at the added failure.
func GivesUp(s Summary) bool { return s.Recovery.GivesUp }

// Part is one of those that add up to [RecoveryTime].
type Part struct {
	Label string // for people
	In    func(model.RecoveryParts) model.Millis
	Metric
}

// Parts are in their order. Their metrics are named as the fields of [model.RecoveryParts].
var Parts = []Part{
	part("detection", "detection_ms", func(p model.RecoveryParts) model.Millis { return p.Detection }),
	part("restart", "restart_ms", func(p model.RecoveryParts) model.Millis { return p.Restart }),
	part("restore", "restore_ms", func(p model.RecoveryParts) model.Millis { return p.Restore }),
	part("in-flight data", "in_flight_ms", func(p model.RecoveryParts) model.Millis { return p.InFlight }),
	part("redone work", "redo_ms", func(p model.RecoveryParts) model.Millis { return p.Redo }),
	part("catch-up", "catch_up_ms", func(p model.RecoveryParts) model.Millis { return p.CatchUp }),
}

func part(label, name string, in func(model.RecoveryParts) model.Millis) Part {
	return Part{label, in, Metric{name, Millis, func(s Summary) (float64, bool) {
		if s.Recovery.Slowest == nil {
			return 0, false
		}
		return float64(in(s.Recovery.Slowest.Parts)), true
	}}}
}
