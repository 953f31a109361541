package task

import (
	"sort"

	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
)

// ends is a task's input channels, or its output channels. A policy always sees a real subtask's
// channels. So in a reduced run, several of the policy's channel numbers refer to one simulated
// channel.
type ends struct {
	all   []*network.Channel
	first []int // by channel: the policy's first number for it
	count int   // how many numbers there are
}

func (e *ends) add(c *network.Channel, count int) {
	e.all, e.first = append(e.all, c), append(e.first, e.count)
	e.count += count
}

// numbered is the channel of one of a policy's numbers.
func (e *ends) numbered(i int) *network.Channel {
	if e.count == len(e.all) {
		return e.all[i]
	}
	return e.all[sort.SearchInts(e.first, i+1)-1]
}

// tellOfInput tells the policy of an event once for each real channel.
func (t *Task) tellOfInput(c *network.Channel, e barrier.Event) {
	_, count := c.Counts()
	e.Input = t.inputs.first[c.Input]
	t.echoed, t.echoes = e, int32(count-1)
	t.tell(e)
}

// echo repeats the last event for the next real channel. The thread's loop calls
// it, since a sync phase may come between two of them.
func (t *Task) echo() {
	t.echoes--
	t.echoed.Input++
	t.tell(t.echoed)
}
