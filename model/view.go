package model

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// view is the [trace.View] of a run.
type view struct{ s *simulation }

func (v view) Now() time.Duration              { return v.s.clock.Now() }
func (v view) At(t time.Duration, look func()) { v.s.clock.At(t, look) }
func (v view) Subtask(i int) trace.Thread      { return v.s.current.tasks[i].Thread() }

func (v view) Channel(i int) trace.Queues {
	d := v.s.current
	if d.down {
		return trace.Queues{}
	}
	return d.channels[i].Queues()
}
