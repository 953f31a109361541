package task

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// committer is Flink's CommitterOperator. When it hears that a checkpoint is
// complete, it commits that one and every older one that it still holds.
type committer struct {
	link
	cost        time.Duration // of each commit
	uncommitted []barrier.ID  // rising
	due         int64
}

// open commits again what the restored checkpoint holds.
func (c *committer) open() {
	c.due = c.t.state.Uncommitted
	c.schedule()
}

func (c *committer) snapshot(p *part) time.Duration {
	c.uncommitted = append(c.uncommitted, p.cp.ID)
	p.State.Uncommitted = int64(len(c.uncommitted))
	return 0
}

func (c *committer) completed(id barrier.ID) {
	n, _ := slices.BinarySearch(c.uncommitted, id+1)
	c.due, c.uncommitted = c.due+int64(n), c.uncommitted[n:]
	c.schedule()
}

func (c *committer) work() progress {
	if c.due == 0 {
		return finished
	}
	c.t.pause(trace.Committing, time.Duration(fixed.MulDiv(c.due, int64(c.cost), 1)))
	c.due = 0
	return advanced
}
