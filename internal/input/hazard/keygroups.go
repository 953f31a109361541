package hazard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// tooWide is for a deployed parallelism that passes the key groups, but that no
// vertex of the scenario has taken. The loader judges the vertices that have.
func tooWide(s Setup) []Hazard {
	n, stated := s.Config.Parallelism(), s.Job.MaxParallelism
	if !s.Config.DeploysParallelism() || !s.onlyOptions() && slices.ContainsFunc(s.Job.Vertices, func(v model.Vertex) bool { return v.Parallelism == n }) {
		return nil
	}
	h := Hazard{ID: IDKeyGroups, Key: s.Config.ParallelismKey(), Harm: Refused, Bearing: Problem}
	if stated > 0 && n > stated {
		h.claim = fmt.Sprintf("the job does not start with a parallelism of %d", n)
		h.Why, h.Mend = fmt.Sprintf("pipeline.max-parallelism is %d", stated), "lower the one, or raise the other and start without state"
		return []Hazard{h}
	}
	if s.onlyOptions() || len(s.Job.Vertices) == 0 || s.Job.Start == model.StartFresh {
		return nil
	}
	widest := slices.MaxFunc(s.Job.Vertices, func(a, b model.Vertex) int { return cmp.Compare(a.Parallelism, b.Parallelism) })
	groups, _ := SureKeyGroups(s.Job, widest)
	if n <= groups {
		return nil
	}
	h.Seen, h.Harm, h.Bearing = widest.Name, Unsafe, Doubt
	h.claim = fmt.Sprintf("Flink may not restore %s with a parallelism of %d", units.Quote(widest.Name), n)
	h.Why, h.Mend = fmt.Sprintf("only %d key groups are sure", groups), "keep to that many subtasks"
	return []Hazard{h}
}
