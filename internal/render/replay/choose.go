package replay

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/model"
)

// Choose picks at most so many checkpoint IDs, the most telling first: the one
// that is asked for, if it is not 0; a typical one; each variant's first failed
// one, longest one and first savepoint; and then others, spread over the run.
func Choose(all []runs.Run, asked int64, most int) (ids []int64) {
	var last int64
	for _, run := range all {
		if n := len(run.Checkpoints); n > 0 {
			last = max(last, run.Checkpoints[n-1].ID)
		}
	}
	add := func(id int64) {
		if id >= 1 && id <= last && len(ids) < most && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	add(asked)
	add(typical(all))
	for _, run := range all {
		add(first(run, func(c model.Checkpoint) bool { return c.Status == model.Failed }))
	}
	for _, run := range all {
		if len(run.Checkpoints) > 0 {
			add(slices.MaxFunc(run.Checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(a.Duration, b.Duration) }).ID)
		}
		add(first(run, func(c model.Checkpoint) bool { return c.Type == model.TypeSavepoint }))
	}
	// Each round halves the gaps.
	for parts := int64(1); len(ids) < most && parts < 2*last; parts *= 2 {
		for i := range parts + 1 {
			add(1 + (last-1)*i/parts)
		}
	}
	return ids
}

func first(run runs.Run, test func(model.Checkpoint) bool) int64 {
	if i := slices.IndexFunc(run.Checkpoints, test); i >= 0 {
		return run.Checkpoints[i].ID
	}
	return 0
}

// typical is the checkpoint that most needs explaining in the first variant, or
// the nearest to it that the most variants see to its end.
func typical(all []runs.Run) int64 {
	var want int64
	ended := map[int64]int{}
	for _, run := range all {
		if c, ok := explain.Choose(run.Job, run.Result); ok && want == 0 {
			want = c.ID
		}
		for _, c := range run.Checkpoints {
			if c.Status != model.InProgress && c.Type != model.TypeSavepoint {
				ended[c.ID]++
			}
		}
	}
	best := want
	distance := func(id int64) int64 { return max(id-want, want-id) }
	for id, n := range ended {
		if cmp.Or(cmp.Compare(ended[best], n), cmp.Compare(distance(id), distance(best)), cmp.Compare(id, best)) < 0 {
			best = id
		}
	}
	return best
}
