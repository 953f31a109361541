package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// queueSteps is how often in a run the queues are sampled. That is less often than the lag,
// because each sample visits every channel.
const queueSteps = 120

// every calls sample now, and then at even steps until the run ends.
func (s *simulation) every(steps int64, sample func()) {
	var step int64
	var tick func()
	tick = func() {
		sample()
		if step++; step < steps {
			s.clock.At(time.Duration(fixed.MulDiv(int64(s.plan.Duration), step, steps)), tick)
		}
	}
	tick()
}

func (s *simulation) sampleQueues() {
	s.updateQueues(func(q *Queue, records int64) {
		q.End, q.Series = records, append(q.Series, LagPoint{millis(s.clock.Now()), records})
	})
}

// updateQueues calls update for each vertex that has inputs, with the records that wait for it now.
func (s *simulation) updateQueues(update func(q *Queue, records int64)) {
	records := make([]int64, len(s.plan.Vertices))
	d, bytes := s.current, make([]int64, len(s.plan.JobEdges))
	for _, r := range d.regions {
		if r.down {
			continue
		}
		for _, i := range r.channels {
			c := d.channels[i]
			consumed := c.Consumed()
			bytes[d.Channels[i].Edge] += c.InAll(max(0, c.Written()-consumed))
		}
	}
	for i, e := range d.JobEdges {
		records[e.To] += bytes[i] / e.RecordSize
	}
	for i, v := range s.plan.Vertices {
		if len(v.Inputs) > 0 {
			q := s.result.Queues[v.Name]
			update(&q, records[i])
			s.result.Queues[v.Name] = q
		}
	}
}
