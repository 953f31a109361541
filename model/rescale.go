package model

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/stats/resize"
	"github.com/ckptsim/ckptsim/model/internal/coordinator"
)

// scheduleRescalings lets those of one moment share a restart, which the first of them describes.
func (s *simulation) scheduleRescalings() {
	for i, r := range s.plan.Rescalings {
		if slices.IndexFunc(s.plan.Rescalings, func(other Rescaling) bool { return other.At == r.At }) < i {
			continue
		}
		s.clock.At(r.At, func() {
			if r.FromSavepoint {
				s.rescalings = append(s.rescalings, r)
				s.coordinator.RequestSavepoint(true)
			} else {
				s.rescale(r, s.coordinator.Latest)
			}
		})
	}
}

// savepointEnded goes on with the rescaling that asked for it. Flink gives that up if the
// savepoint fails. If the job has failed instead, it asks again.
func (s *simulation) savepointEnded(cp *coordinator.Checkpoint) {
	r, d := s.rescalings[0], s.current
	s.rescalings = s.rescalings[1:]
	s.clock.After(0, func() { // the coordinator is still busy with it
		switch {
		case cp.Reason == coordinator.Completed && d == s.current:
			s.rescale(r, cp)
		case cp.Reason == coordinator.Completed || cp.Reason == coordinator.JobFailed:
			s.rescalings = append(s.rescalings, r)
			s.coordinator.RequestSavepoint(true)
		}
	})
}

func (s *simulation) rescale(r Rescaling, from *coordinator.Checkpoint) {
	if s.result.Outcome == JobFailed {
		return
	}
	old := s.current
	next, err := newPlan(old.rescaledAt(r.At), s.opts.Like(s.result))
	if err != nil {
		s.err = cmp.Or(s.err, err)
		return
	}
	rec := s.newRecovery(CauseRescale, everyPart)
	rec.failed, s.coordinator.Latest = r.At, from
	s.result.Restarts = append(s.result.Restarts, s.takeDown(old.regions, rec))
	s.closeWindow()
	s.budget.retired += old.fabric.Work
	old.clock.Close()
	s.storage.Forget()

	s.adopt(next)
	deal := dealer{from: old.plan, to: next, now: s.clock.Now()}
	if from != nil {
		s.coordinator.Latest = deal.checkpoint(from)
		s.checkCut(s.coordinator.Latest)
	}
	// Measurements need tasks to read while the job is down, so build them now.
	d := s.current
	s.build(d.regions)
	s.stop(d.regions)
	deal.progress(old.reached, from, d.reached)
	s.openWindow()

	rec.regions, rec.catchUp = nil, catchUp{}
	for _, region := range d.regions {
		rec.follow(region)
	}
	rec.Subtasks, s.result.Restarts[len(s.result.Restarts)-1].Subtasks = len(next.ClassOf), len(next.ClassOf)
	s.cluster.grow(old.TaskManagers, next.TaskManagers, s.clock.Now())
	s.restartAfter(r.Wait, d.regions, rec)
	s.beginWatching()
}

// grow adds new TaskManagers. Their first tasks start slowly, as on one that replaces a lost
// TaskManager.
func (c *cluster) grow(from, to int, now time.Duration) {
	for host := from; host < to; host++ {
		c.losses = append(c.losses, &loss{host: host, givenUp: now, replaced: now, cold: true})
	}
}

// During is the job with the parallelism that it had at a moment of a run.
func (j Job) During(r *Result, at time.Duration) Job {
	for _, rec := range r.Recoveries {
		// The margin is for rounding. A checkpoint that starts just as the job stops is still its old one.
		if rec.Cause == CauseRescale && (rec.Failed+rec.Parts.Detection).Duration()+2*time.Microsecond < at {
			j = j.rescaledAt(j.nearestRescaling(rec.Failed.Duration()))
		}
	}
	return j
}

// Rescaled gives the job as each of its rescalings leaves it, in their order. The job must be valid.
func (j Job) Rescaled() iter.Seq[Job] {
	var moments []time.Duration
	for _, r := range j.Rescalings {
		moments = append(moments, r.At)
	}
	slices.Sort(moments)
	moments = slices.Compact(moments)
	return func(yield func(Job) bool) {
		next := j
		for _, at := range moments {
			if next = next.rescaledAt(at); !yield(next) {
				return
			}
		}
	}
}

// nearestRescaling undoes the rounding of a result's time.
func (j Job) nearestRescaling(at time.Duration) time.Duration {
	return slices.MinFunc(j.Rescalings, func(a, b Rescaling) int { return cmp.Compare((a.At - at).Abs(), (b.At - at).Abs()) }).At
}

// rescaledAt applies the rescalings of one moment. The job keeps its key groups, and the bytes
// that a record adds to its state.
func (j Job) rescaledAt(at time.Duration) Job {
	j = j.WithGrowthFixed(j)
	j.Vertices = slices.Clone(j.Vertices)
	for _, r := range j.Rescalings {
		for i, v := range j.Vertices {
			if r.At == at && r.names(v) && r.Parallelism != v.Parallelism {
				j.Vertices[i] = j.resized(v, r.Parallelism)
			}
		}
	}
	position := j.positions()
	for i := range j.Vertices {
		v := &j.Vertices[i]
		v.Inputs = slices.Clone(v.Inputs)
		for k, in := range v.Inputs {
			if in.Partition == Forward && j.Vertices[position[in.From]].Parallelism != v.Parallelism {
				v.Inputs[k].Partition = Rebalance // as Flink does
			}
		}
	}
	return j
}

// parallelismAt is what the rescalings up to a moment ask for.
func (j Job) parallelismAt(v Vertex, at time.Duration) int {
	var latest time.Duration
	for _, r := range j.Rescalings {
		if r.names(v) && latest <= r.At && r.At < at {
			latest, v.Parallelism = r.At, r.Parallelism
		}
	}
	return v.Parallelism
}

func (r Rescaling) names(v Vertex) bool {
	return len(r.Vertices) == 0 || slices.Contains(r.Vertices, v.Name)
}

func (j Job) resized(v Vertex, parallelism int) Vertex {
	old := v
	v.MaxParallelism, v.Parallelism = j.KeyGroups(v), parallelism
	v.Cost, v.Sync = resize.Times(v.Cost, parallelism), resize.Times(v.Sync, parallelism)
	v.TaskManagers, v.ChannelStateFiles = nil, nil
	v.Stalls = slices.DeleteFunc(slices.Clone(v.Stalls), func(s Stall) bool { return s.Subtask != nil && *s.Subtask >= parallelism })
	v.Inputs = slices.Clone(v.Inputs)
	for k, in := range v.Inputs {
		v.Inputs[k].Cost = resize.Times(in.Cost, parallelism)
		if len(in.Weights) > 0 {
			even := Input{Partition: in.Partition}
			v.Inputs[k].Weights = resize.Weights(in.Weights, j.Shares(old, even), j.Shares(v, even), parallelism)
		}
	}
	return v
}
