package model

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/sim"
)

// view is the [trace.View] of a run under one plan.
type view struct {
	clock *sim.Clock
	*deployment
}

func (v view) Now() time.Duration              { return v.clock.Now() }
func (v view) At(t time.Duration, look func()) { v.clock.At(max(t, v.clock.Now()), look) }
func (v view) Subtask(i int) trace.Thread      { return v.tasks[i].Thread() }
func (v view) Holders(i int) []trace.Holder    { return v.tasks[i].Holders() }
func (v view) Mail(i int, run func())          { v.tasks[i].Probe(run) }

func (v view) Channel(i int) trace.Queues {
	if v.region(v.Channels[i].From).down {
		return trace.Queues{}
	}
	return v.channels[i].Queues()
}

// outageOf describes regions, in which so many real subtasks restart.
func (s *simulation) outageOf(regions []*region, subtasks int) *trace.Outage {
	if s.result.Outcome == JobFailed {
		subtasks = len(s.plan.ClassOf)
	}
	outage := &trace.Outage{Real: subtasks, Whole: subtasks == len(s.plan.ClassOf)}
	for _, r := range regions {
		outage.Subtasks = append(outage.Subtasks, r.subtasks...)
	}
	return outage
}

// traceDeployed leaves out the regions that have failed again since they were built.
func (s *simulation) traceDeployed(regions []*region, hits func(*realRegion) bool) {
	started := slices.DeleteFunc(slices.Clone(regions), func(r *region) bool { return r.startedAt != s.clock.Now() })
	if len(started) == 0 {
		return
	}
	subtasks := 0
	for _, r := range started {
		subtasks += r.subtasksHit(hits)
	}
	s.trace(trace.Event{
		Kind: trace.Deployed, Checkpoint: started[0].restored, Subtask: trace.None, Channel: trace.None, Outage: s.outageOf(started, subtasks),
	})
}
