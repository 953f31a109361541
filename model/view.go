package model

import (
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

func (v view) Channel(i int) trace.Queues {
	if v.region(v.Channels[i].From).down {
		return trace.Queues{}
	}
	return v.channels[i].Queues()
}
