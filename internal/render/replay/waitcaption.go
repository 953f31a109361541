package replay

import (
	"fmt"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// waiting is the caption between steps: what the checkpoint waits for in a frame.
// It is about the critical path if that is under way, and empty if nothing drawn is.
func (c *camera) waiting(f Frame) string {
	if f.Ended {
		return ""
	}
	for _, critical := range []bool{true, false} {
		candidate := func(node int) bool { return c.nodes[node].Others == 0 && (c.nodes[node].Critical || !critical) }
		if text := c.waitingForBarrier(f, candidate); text != "" {
			return text
		}
		for _, phase := range []Phase{phaseFlush, phaseSync, phaseWaiting, phaseUpload, phaseFile, phaseSent} {
			for node, state := range f.Nodes {
				if candidate(node) && state.Phase == phase {
					if text := c.waitingForThread(node, state); text != "" {
						return text
					}
				}
			}
		}
	}
	return ""
}

// waitingForBarrier is about the barrier with the most data ahead of it.
func (c *camera) waitingForBarrier(f Frame, candidate func(node int) bool) (text string) {
	most := int64(-1)
	for i, lane := range c.lanes {
		ahead, ok := f.Lanes[i].ahead(c.id)
		if !ok || ahead <= most || !candidate(lane.From) || !candidate(lane.To) {
			continue
		}
		from, to, doing := c.who(c.subtaskOf[lane.From]).name, c.who(c.subtaskOf[lane.To]).name, f.Nodes[lane.To].Doing
		switch most = ahead; {
		case ahead == 0 || c.tracks[i].style.Overtakes:
			text = fmt.Sprintf("The barrier from %s waits for the thread of %s, which is %s.", from, to, doing)
		default:
			text = fmt.Sprintf("The barrier from %s waits behind %s, which %s must work off first.", from, size(ahead), to)
			if isHeldUp(c.view.Subtask(c.subtaskOf[lane.To])) {
				text += " Just now it is " + doing + "."
			}
		}
	}
	return text
}

func (c *camera) waitingForThread(node int, state NodeState) string {
	name := c.who(c.subtaskOf[node]).name
	switch {
	case state.Doing == activities[trace.Frozen]:
		return name + " cannot acknowledge: its TaskManager does not answer."
	case state.Phase == phaseFlush:
		return fmt.Sprintf("%s cannot take its snapshot until its flush is done. Its thread is %s.", name, state.Doing)
	case state.Phase == phaseSync:
		return name + " is in its sync phase, and processes nothing."
	case state.Phase == phaseUpload:
		return name + " stores its state, while it processes records again."
	case state.Phase == phaseFile:
		return name + " cannot acknowledge until its channel-state file is closed."
	case state.Phase == phaseWaiting && c.progress[c.subtaskOf[node]].triggered:
		return mailboxCaption(name, state.Doing)
	default:
		return ""
	}
}
