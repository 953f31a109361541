package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/ring"
	"github.com/ckptsim/ckptsim/model/internal/work"
	"github.com/ckptsim/ckptsim/sim"
)

// absorber handles the flush timer's small slices in bulk.
//
// In a job that keeps up, most slices meet a thread that is idle or nearly so, and
// hold only quiet records. All that follows from such a slice is known when it
// arrives. So an idle task offers its gate a number of quiet records, and the gate
// only notes each slice, with the time at which the thread would be through it.
// When anything else happens, the task recalls its offer. The gate then reports the
// records that are done, and puts the other slices into its queues after all.
type absorber struct {
	offered bool
	// waking says that the thread has yet to start on the first slice, because its
	// wake is still to come at this instant.
	waking bool
	room   int64         // the quiet records that are left of the offer
	cost   time.Duration // of each record
	thread sim.Timer     // the task's, which orders what happens at one instant

	absorbed ring.Queue[absorbed]
	freeAt   time.Duration // when the thread is through the last of them
	done     int64         // records that the task has not been told of
}

type absorbed struct {
	channel *Channel
	records int64
	end     time.Duration
}

// Offer is for a task that is idle, and has only this gate. It promises that so many
// next records are quiet, and each take cost. It reports whether the gate accepts.
func (g *Gate) Offer(records int64, cost time.Duration, thread sim.Timer) bool {
	g.offered = records > 0 && g.waiters.Len() == 0
	g.room, g.cost, g.thread, g.freeAt = records, cost, thread, -1
	return g.offered
}

// CanAbsorb reports whether an offer is of any use.
func (g *Gate) CanAbsorb() bool {
	return g.anyRemote && !g.weightsDiffer && g.meter == nil && !g.net.cfg.Reference
}

// absorb notes a slice in place of receiving it, and reports whether it could.
func (g *Gate) absorb(c *Channel, end int64) bool {
	if !c.canFloat() || c.arrived != c.taken {
		g.retire()
	}
	// The channel must be at rest. Then it takes an exclusive buffer for the slice, and
	// a floating one in its place, which it gives back afterwards with no message.
	atRest := c.arrived == c.taken && c.exclusive == c.own && c.floating == 0 && !c.noExclusive && !c.capturing && !c.paused
	if !atRest || !c.canFloat() || c.nextMark < end || g.watermarks && len(c.watermarks) > 0 && c.watermarks[0].pos < end {
		return false
	}
	records := (end - c.consumed) / g.recordSize
	if records == 0 || records > g.room {
		return false
	}
	if g.freeAt <= g.thread.Passed() {
		g.freeAt, g.waking = g.net.clock.Now(), true
		g.thread.Wake()
	}
	g.room -= records
	g.freeAt += time.Duration(records) * g.cost
	a := g.absorbed.Extend()
	a.channel, a.records, a.end = c, records, g.freeAt
	g.floating -= int64(c.lump)
	g.net.Work += work.Absorbed
	c.arrived, c.required = end, c.own
	c.grant(1)
	return true
}

// Woken reports whether the thread's wake was only for an absorbed slice.
func (g *Gate) Woken() bool {
	woken := g.waking
	g.waking = false
	return woken
}

// retire counts the absorbed slices that the thread is through by now.
func (g *Gate) retire() {
	for passed := g.thread.Passed(); g.absorbed.Len() > 0 && g.absorbed.At(0).end <= passed; g.absorbed.Drop() {
		a := g.absorbed.At(0)
		c := a.channel
		g.done += a.records
		g.taken += c.arrived - c.taken
		g.floating += int64(c.lump)
		if c.lump > 1 {
			c.noteSlice(c.arrived - c.taken)
		}
		c.taken = c.arrived
		c.consumed += a.records * g.recordSize
	}
}

// Recalled is how far a thread has got with an offer.
type Recalled struct {
	Records int64         // that it has finished
	Cost    time.Duration // of each
	// Waking says that its wake is still to come. Working says that it has begun
	// another record, at Since.
	Waking, Working bool
	Since           time.Duration
}

// Recall ends an offer.
func (g *Gate) Recall() Recalled {
	g.retire()
	r := Recalled{Records: g.done, Cost: g.cost, Waking: g.Woken()}
	g.offered, g.done = false, 0
	if g.absorbed.Len() == 0 {
		return r
	}
	first := g.absorbed.Peek()
	for g.absorbed.Len() > 0 {
		c := g.absorbed.Pop().channel
		c.takeBuffer()
		c.floating++
		c.in.push(slice{kind: dataSlice, end: c.arrived})
		c.inTurn = true
		g.turns.Push(turn{c, c.ticket})
	}
	if g.dry = false; r.Waking {
		return r
	}
	start := first.end - time.Duration(first.records)*g.cost
	ended := int64(max(0, g.thread.Passed()-start) / g.cost)
	g.Fetch()
	g.Skip(ended)
	r.Records += ended
	r.Working, r.Since = true, start+time.Duration(ended)*g.cost
	return r
}
