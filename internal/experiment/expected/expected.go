// Package expected gives an imported job's predictions as ranges, each of which should hold
// Flink's figure nine times in ten.
//
// A range has three parts: the spread of the candidates that fit the real job, the chance in a
// few checkpoints, and the model's own error (width.go).
package expected

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// Range holds a figure of Flink's.
type Range[T ~float64] struct {
	Low  T `json:"low"`
	High T `json:"high"`
}

// MeanBytes is a mean of sizes.
type MeanBytes float64

// Expected has the ranges of the means over the checkpoints after the warm-up, and of the
// records a second that the vertices with no output read.
type Expected struct {
	Duration  Range[model.Millis] `json:"duration_ms"`
	Persisted Range[MeanBytes]    `json:"persisted_bytes"`
	SinkRate  Range[model.Rate]   `json:"sink_rate"`
	// NarrowedBy is the one reading or fact that would narrow them most, as a noun phrase.
	NarrowedBy string `json:"narrowed_by"`

	// Own is what the scenario itself gave, and Others what the other candidates did.
	Own    Means   `json:"-"`
	Others []Means `json:"-"`
}

// Means are the figures of one run.
type Means struct {
	Duration  model.Millis
	Persisted MeanBytes
	SinkRate  model.Rate

	candidate int
}

// MeansOf sums a run up. If no checkpoint has completed after the warm-up, the longest one
// stands for them, with its age. The newest may have only just begun. The age of one that was
// refused says nothing of how long a checkpoint takes, so such a run has no duration.
func MeansOf(job model.Job, r *model.Result) (m Means) {
	steady := slices.DeleteFunc(slices.Clone(r.Checkpoints), func(c model.Checkpoint) bool {
		return c.Status != model.Completed || c.Trigger.Duration() < job.Warmup || c.Type != model.TypeCheckpoint
	})
	failedBy := func(reasons ...model.FailureReason) bool {
		return slices.ContainsFunc(r.Checkpoints, func(c model.Checkpoint) bool { return slices.Contains(reasons, c.FailureReason) })
	}
	refused := failedBy(model.ReasonTooLarge, model.ReasonDeclined) && !failedBy(model.ReasonExpired)
	if len(steady) == 0 && len(r.Checkpoints) > 0 && !refused {
		steady = append(steady, slices.MaxFunc(r.Checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) }))
	}
	for _, c := range steady {
		m.Duration += c.Duration / model.Millis(len(steady))
		m.Persisted += MeanBytes(c.PersistedBytes) / MeanBytes(len(steady))
	}
	feeds := map[string]bool{}
	for _, v := range job.Vertices {
		for _, in := range v.Inputs {
			feeds[in.From] = true
		}
	}
	for _, v := range job.Vertices {
		if !feeds[v.Name] {
			m.SinkRate += r.Throughput[v.Name]
		}
	}
	return m
}

const (
	// work is the events that the further runs of one range may take, unless fewestRuns take more.
	work = 20_000_000
	// With fewer candidates than usualRuns, the scenario itself is run on other seeds.
	fewestRuns, usualRuns = 2, 7
)

// Of gives the ranges for a run of a variant, or nil if that was not imported. The variant's Job
// may have another seed or duration than it was loaded with.
func Of(ctx context.Context, v loader.Variant, own *model.Result, options model.Options) (*Expected, error) {
	if v.Fit == nil {
		return nil, nil
	}
	options.Progress = nil
	t := trials{v, options.Like(own)}
	affordable := int(work / max(1, own.Events))
	e := &Expected{Own: MeansOf(v.Job, own)}
	for i := 1; i <= min(max(usualRuns, v.Fit.Candidates()-1), max(fewestRuns, affordable)); i++ {
		if m, ok := t.run(ctx, i%v.Fit.Candidates(), uint64(i), v.Fit.Unknowns); ok {
			e.Others = append(e.Others, m)
		}
	}
	e.widen(v.Fit, v.Job)
	e.NarrowedBy = t.narrowest(ctx, e, affordable-len(e.Others))
	return e, ctx.Err()
}

// trials are the runs of a variant's candidates.
type trials struct {
	loader.Variant
	options model.Options
}

// run is not ok for a candidate that cannot have the variant's changes, or is past a limit with them.
func (t trials) run(ctx context.Context, k int, seed uint64, unknowns []fitted.Unknown) (Means, bool) {
	job, err := t.Candidate(k, unknowns...)
	if err != nil {
		return Means{}, false
	}
	job.Seed, job.Duration, job.Warmup = t.Job.Seed+seed, t.Job.Duration, t.Job.Warmup
	result, err := model.Run(ctx, job, t.options)
	if err != nil {
		return Means{}, false
	}
	m := MeansOf(job, result)
	m.candidate = k
	return m, true
}

// narrowest takes the candidate that is furthest from the scenario, and tries its unknowns one at a
// time, on the scenario's own seed. The one that moves the figures most is worth settling, if it
// explains much of that distance. Else the range is chance and the model's own error, which only Flink can settle.
func (t trials) narrowest(ctx context.Context, e *Expected, affordable int) string {
	ask := "a trial of these settings on the real job"
	if t.asObserved() {
		ask = "an import with a longer --sample"
	}
	if len(e.Others) == 0 {
		return ask
	}
	furthest := slices.MaxFunc(e.Others, func(a, b Means) int { return cmp.Compare(e.Own.apart(a), e.Own.apart(b)) })
	most := max(ofDuration.steady, e.Own.apart(furthest)/2)
	if e.Own.apart(furthest) <= most {
		return ask
	}
	for _, u := range t.Fit.Unknowns[:min(len(t.Fit.Unknowns), max(fewestRuns, affordable))] {
		if m, ok := t.run(ctx, furthest.candidate, 0, []fitted.Unknown{u}); ok && e.Own.apart(m) > most {
			ask, most = u.Ask+", for "+u.About, e.Own.apart(m)
		}
	}
	return ask
}

// asObserved reports whether the variant changes nothing of the job that was imported, but how it is run.
func (t trials) asObserved() bool {
	job := t.Job
	return t.Written != nil && job.Checkpointing == t.Written.Checkpointing && job.Buffers == t.Written.Buffers && job.Debloat == t.Written.Debloat &&
		reflect.DeepEqual(job.Vertices, t.Written.Vertices)
}
