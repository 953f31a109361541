package model

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

// leastMeanTime keeps random failures from being all that a run does.
const leastMeanTime, maxRescalings = 100 * time.Millisecond, 1_000

// mishaps checks what happens to a job whose graph is valid.
func (v *validator) mishaps(j Job) {
	if j.MeanTimeBetweenFailures != 0 {
		v.duration("MeanTimeBetweenFailures", j.MeanTimeBetweenFailures, leastMeanTime)
	}
	v.require(j.Age >= 0 && j.Age <= maxAge, "Age", "is out of range; it must be from 0 to the limit of 10 years")
	v.duration("Failover.SlotTimeout", j.Failover.SlotTimeout, 0)
	if beat := j.Failover.Heartbeat; slices.ContainsFunc(j.Failures, func(f Failure) bool { return f.TaskManager != nil }) {
		_ = v.duration("Failover.Heartbeat.Interval", beat.Interval, time.Nanosecond) &&
			v.duration("Failover.Heartbeat.Timeout", beat.Timeout, beat.Interval)
	}
	if len(v.problems) > 0 { // the rest needs the job's subtasks
		return
	}
	if v.require(len(j.Rescalings) <= maxRescalings, "Rescalings", "%d are past the limit of 1,000", len(j.Rescalings)) {
		for i, r := range j.Rescalings {
			v.rescaling(indexed("Rescalings", i), r, j)
		}
	}
	hosts := 0
	for i, f := range j.Failures {
		at := indexed("Failures", i)
		if f.TaskManager == nil {
			v.throw(at, f, j)
			continue
		}
		if hosts == 0 {
			hosts = j.TaskManagersUsed()
		}
		v.require(*f.TaskManager >= 0 && (*f.TaskManager < hosts || len(j.Rescalings) > 0), at+".TaskManager",
			"the job runs on no TaskManager %d; it has %d, counted from 0", *f.TaskManager, hosts)
		v.require(f.Vertex == "" && f.Subtask == 0, at+".Vertex", "names a task that throws, but here a TaskManager is lost; keep one of the two")
		if v.duration(at+".SilentFor", f.SilentFor, 0) && f.BackAfter != nil {
			v.duration(at+".BackAfter", *f.BackAfter, 0)
		}
	}
}

func (v *validator) throw(at string, f Failure, j Job) {
	const needsOne = "is for a TaskManager that is lost; say which, counted from 0"
	v.require(f.SilentFor == 0, at+".SilentFor", needsOne)
	v.require(f.BackAfter == nil, at+".BackAfter", needsOne)
	if f.Vertex == "" {
		v.require(f.Subtask == 0, at+".Subtask", "needs its vertex")
	} else if x, known := v.named(at+".Vertex", f.Vertex, j); known {
		v.between(at+".Subtask", f.Subtask, 0, j.parallelismAt(x, f.At)-1)
	}
}

func (v *validator) rescaling(at string, r Rescaling, j Job) {
	v.duration(at+".At", r.At, 0)
	v.duration(at+".Wait", r.Wait, 0)
	for i, name := range r.Vertices {
		v.named(indexed(at+".Vertices", i), name, j)
	}
	if !v.between(at+".Parallelism", r.Parallelism, 1, maxParallelism) {
		return
	}
	subtasks := 0
	for _, x := range j.Vertices {
		if r.names(x) {
			subtasks += r.Parallelism
			if !v.require(r.Parallelism <= j.KeyGroups(x), at+".Parallelism",
				"%d is above the %d key groups of %s, and Flink cannot restore state into more subtasks than that; lower it, or set max-parallelism",
				r.Parallelism, j.KeyGroups(x), x.Name) {
				return
			}
		}
	}
	v.require(subtasks <= maxSubtasks, at+".Parallelism", "%d subtasks are past the limit of 1,000,000", subtasks)
}

func (v *validator) named(field, name string, j Job) (Vertex, bool) {
	if i := slices.IndexFunc(j.Vertices, func(x Vertex) bool { return x.Name == name }); i >= 0 {
		return j.Vertices[i], true
	}
	var names []string
	for _, x := range j.Vertices {
		names = append(names, x.Name)
	}
	return Vertex{}, v.require(false, field, "there is no vertex %.300q; %s", name, suggest.Hint(name, names))
}

func (v *validator) growth(at string, s State) {
	v.bandwidth(at+".Grows", s.Grows)
	v.size(at+".Limit", s.Limit)
	v.duration(at+".TTL", s.TTL, 0)
	v.require(s.AtRate >= 0 && s.AtRate <= maxRate, at+".AtRate", "%v is out of range; it must be from 0 to the limit of 1e12 records a second", s.AtRate)
	v.require(s.Limit == 0 || s.Limit >= s.Total, at+".Limit", "is below the state's total; it is the size at which the state stops growing")
}
