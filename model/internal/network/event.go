package network

import (
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// Event travels in a channel, with no segment and no credit. Channels share
// one, so it never changes.
type Event struct {
	Kind       EventKind
	Checkpoint barrier.Checkpoint
	Style      barrier.Style
	// Forced says that the edge has made an aligned barrier of an Intended one.
	Forced   bool
	Intended barrier.Style
	// Switched says that the checkpoint began aligned, and overtakes by now.
	Switched bool
	// Sent is when a barrier was put into its channel. It is not set for one that switched to
	// overtaking there.
	Sent time.Duration
}

// EventKind is the kind of an [Event].
type EventKind uint8

// The kinds of event.
const (
	Barrier EventKind = iota
	Announcement
	CancelMarker
	// WatermarkRead is no event on the wire. It is how a gate reports a watermark.
	WatermarkRead
	recoveryMarker
)

func (e *Event) blocks() bool {
	return e.Kind == recoveryMarker || e.Kind == Barrier && e.Style.Blocks
}

func (e *Event) timeoutable() bool { return e.Kind == Barrier && e.Style.Timeoutable }

func (e *Event) traceStyle() trace.Style {
	return trace.Style{
		Overtakes:   e.Style.Overtakes,
		Blocks:      e.Style.Blocks,
		Timeoutable: e.Style.Timeoutable,
		Forced:      e.Forced,
	}
}

// report traces a step of e's way along c.
func (c *Channel) report(kind trace.Kind, e *Event, bytes int64) {
	subtask := c.gate.subtask
	if kind <= trace.BarrierLeft {
		subtask = c.writer.subtask
	}
	c.net.emit(trace.Event{
		Kind:       kind,
		Checkpoint: int64(e.Checkpoint.ID),
		Subtask:    subtask,
		Channel:    int(c.ID),
		Bytes:      c.PerChannel(bytes),
		Style:      e.traceStyle(),
	})
}
