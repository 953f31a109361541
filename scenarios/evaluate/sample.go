package evaluate

import (
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

// The figures of a sample, in the order of [Row.figures].
const (
	duration = iota
	persisted
	throughput
	failed
	useful
	figureCount
)

// sample is one run. A figure that it lacks is NaN.
type sample struct {
	figures           [figureCount]float64
	completed, failed int
	unfinished        bool // some checkpoint in the duration did not complete
	restarted         bool
	reduction         *model.Reduction
}

func sampleOf(job model.Job, result *model.Result, s summary.Summary) sample {
	out := sample{completed: s.Completed, failed: s.Failed, restarted: summary.Restarted(s), reduction: s.Reduction}
	out.figures = [...]float64{duration: math.NaN(), persisted: math.NaN(), throughput: float64(s.Throughput), failed: float64(s.Failed), useful: float64(s.Useful)}
	if timed := timed(job, result, s); len(timed) > 0 {
		out.figures[duration] = float64(summary.SpreadOf(timed, func(c model.Checkpoint) model.Millis { return c.Duration }).P90)
		out.unfinished = slices.ContainsFunc(timed, func(c model.Checkpoint) bool { return c.Status != model.Completed })
	}
	// The mean, since a median would hide a policy that persists much, but seldom.
	if measured := summary.Measured(job, result); len(measured) > 0 {
		var total model.Bytes
		for _, c := range measured {
			total += c.PersistedBytes
		}
		out.figures[persisted] = float64(total) / float64(len(measured))
	}
	return out
}

// timed are the checkpoints whose durations count. One that failed counts with the time
// that it ran, or else a policy would look fast by failing its slow checkpoints. One
// that the end of the run cut off counts only if it was already the slowest.
func timed(job model.Job, result *model.Result, s summary.Summary) []model.Checkpoint {
	all := slices.DeleteFunc(slices.Clone(result.Checkpoints), func(c model.Checkpoint) bool {
		return c.Type == model.TypeSavepoint || c.Status == model.InProgress && c.Duration <= s.Duration.Max
	})
	if first := slices.IndexFunc(all, func(c model.Checkpoint) bool { return c.Trigger.Duration() >= job.Warmup }); first >= 0 {
		return all[first:]
	}
	return all // the job died, or hung, during the warm-up
}
