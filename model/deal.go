package model

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/coordinator"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/task"
)

// dealer is Flink's StateAssignmentOperation: it moves a checkpoint from one plan to another.
// A subtask owns a range of its vertex's keys, and gets what the old ones had in that range:
//
//	old  |    0    |    1    |
//	new  |  0  |  1  |   2   |     1 gets a third of 0, and a third of 1
type dealer struct {
	from, to *plan
	now      time.Duration
}

// deal gives each new subtask of a vertex its part of an amount that each old one has.
func (d dealer) deal(vertex int, amount func(subtask int) int64) []int64 {
	old, q := d.from.Real.Of(vertex), int64(d.to.Vertices[vertex].Parallelism)
	p, sums := int64(old.Len()), make([]int64, old.Len()+1)
	for i := range old.Len() {
		sums[i+1] = min(sums[i]+amount(d.from.ClassOf[old.From+i]), fixed.Huge)
	}
	upTo := func(j int64) int64 {
		i, rest := j*p/q, j*p%q
		if rest == 0 {
			return sums[i]
		}
		return sums[i] + fixed.MulDiv(sums[i+1]-sums[i], rest, q)
	}
	return d.byClass(vertex, func(j int) int64 { return upTo(int64(j+1)) - upTo(int64(j)) })
}

// byClass gives each new class of a vertex the mean of its members.
func (d dealer) byClass(vertex int, amount func(index int) int64) (means []int64) {
	for _, members := range d.to.Members[d.to.First[vertex]:d.to.First[vertex+1]] {
		var sum int64
		for _, index := range members {
			sum = min(sum+amount(index), fixed.Huge)
		}
		means = append(means, sum/int64(len(members)))
	}
	return means
}

func (d dealer) checkpoint(old *coordinator.Checkpoint) *coordinator.Checkpoint {
	cp := &coordinator.Checkpoint{Checkpoint: old.Checkpoint, Acks: make([]coordinator.Ack, len(d.to.tasks)), Dealt: true}
	for vertex := range d.to.Vertices {
		states, bytes := d.states(vertex, old), d.restoredBytes(vertex, old)
		for j, state := range states {
			i := d.to.First[vertex] + j
			cp.Acks[i].Snapshot = d.to.tasks[i].NewSnapshot(state, bytes[j])
		}
	}
	cuts := old.Cuts(len(d.from.Channels))
	for i := range d.to.edges {
		d.inFlight(i, cuts, old, cp)
	}
	return cp
}

func (d dealer) states(vertex int, old *coordinator.Checkpoint) []task.State {
	first := old.Acks[d.from.First[vertex]].State
	states := make([]task.State, d.to.Of(vertex).Len())
	for _, field := range []func(*task.State) *int64{
		func(s *task.State) *int64 { return &s.Processed },
		func(s *task.State) *int64 { return &s.Emitted },
		func(s *task.State) *int64 { return &s.Timers },
		func(s *task.State) *int64 { return &s.Calls },
	} {
		for j, amount := range d.deal(vertex, func(i int) int64 { return *field(&old.Acks[i].State) }) {
			*field(&states[j]) = amount
		}
	}
	for j := range states {
		states[j].WindowEnd, states[j].Uncommitted = first.WindowEnd, first.Uncommitted
	}
	if len(d.to.Vertices[vertex].Rate) > 0 {
		d.moveOffsets(vertex, old, states)
	}
	return states
}

// moveOffsets leaves a source's new subtasks as many records to read as the old ones had.
func (d dealer) moveOffsets(vertex int, old *coordinator.Checkpoint, states []task.State) {
	unread := func(i int) int64 { return d.from.tasks[i].Source.Log.Arrived(d.now) - old.Acks[i].State.Processed }
	left := d.deal(vertex, unread)
	if len(d.to.Vertices[vertex].Splits) > 0 {
		left = d.unreadBySplit(vertex, unread)
	}
	// Rounding may give a subtask more unread records than have ever arrived for it. Those go to
	// another subtask.
	var over int64
	for range 2 {
		for j := range states {
			arrived := d.to.tasks[d.to.First[vertex]+j].Source.Log.Arrived(d.now)
			left[j], over = min(left[j]+over, arrived), max(0, left[j]+over-arrived)
			states[j].Processed = arrived - left[j]
		}
	}
}

// unreadBySplit assumes that an old subtask is equally far behind in all its splits. It moves each
// split's unread records to the split's new subtask.
func (d dealer) unreadBySplit(vertex int, unread func(subtask int) int64) []int64 {
	v, q := d.from.Vertices[vertex], d.to.Vertices[vertex].Parallelism
	arrived, ofSubtask, left := v.arrivedBySplit(d.now), make([]int64, v.Parallelism), make([]int64, q)
	for k, n := range arrived {
		ofSubtask[k%v.Parallelism] = min(ofSubtask[k%v.Parallelism]+n, fixed.Huge)
	}
	for k, n := range arrived {
		i := k % v.Parallelism
		left[k%q] += fixed.MulDiv(unread(d.from.ClassOf[d.from.Real.First[vertex]+i]), n, max(1, ofSubtask[i]))
	}
	return d.byClass(vertex, func(j int) int64 { return left[j] })
}

func (v Vertex) arrivedBySplit(at time.Duration) []int64 {
	total := 0.0
	for _, s := range v.Splits {
		total += s.Share
	}
	arrived := make([]int64, len(v.Splits))
	for k, s := range v.Splits {
		arrived[k] = v.newLog(s.Share/total, s.Backlog).Arrived(at)
	}
	return arrived
}

// restoredBytes is what each new subtask reads. From a checkpoint of RocksDB that is all the
// files of each old subtask whose range it overlaps, since a file is not sorted by subtask.
func (d dealer) restoredBytes(vertex int, old *coordinator.Checkpoint) []int64 {
	size := func(i int) int64 { return old.Acks[i].StateBytes }
	if old.Savepoint || d.to.tasks[d.to.First[vertex]].State.RocksDB == nil {
		return d.deal(vertex, size)
	}
	subtasks, q := d.from.Real.Of(vertex), d.to.Vertices[vertex].Parallelism
	return d.byClass(vertex, func(j int) (bytes int64) {
		for i := j * subtasks.Len() / q; i*q < (j+1)*subtasks.Len(); i++ {
			bytes = min(bytes+size(d.from.ClassOf[subtasks.From+i]), fixed.Huge)
		}
		return bytes
	})
}

// inFlight deals out the records that an edge had persisted. Those that a receiver held go to
// the new receivers, and those that a sender held to the new senders.
func (d dealer) inFlight(edge int, cuts []coordinator.Cut, old, cp *coordinator.Checkpoint) {
	e := &d.to.edges[edge]
	// These are by old receiver, in bytes of all that it stands for.
	held, all := map[int]int64{}, map[int]int64{}
	for i, c := range d.from.Channels {
		if c.Edge == edge {
			all[c.To] += cuts[i].RecordBytes(d.from.streams(c))
		}
	}
	receivers := d.from.Of(e.To)
	for i := receivers.From; i < receivers.To; i++ {
		for _, r := range old.Acks[i].Persisted {
			if !r.Output && d.from.Channels[r.Channel].Edge == edge {
				held[i] += r.Size
			}
		}
	}
	records := func(bytes int64, i int) int64 { return bytes / (e.recordSize * d.from.tasks[i].Weight) }
	input := d.deal(e.To, func(i int) int64 { return records(min(held[i], all[i]), i) })
	total := d.deal(e.To, func(i int) int64 { return records(all[i], i) })

	channels := map[int][]int{} // by new receiver
	for n, c := range e.channels {
		channels[c.To] = append(channels[c.To], e.firstChannel+n)
	}
	for j := range total {
		to := d.to.First[e.To] + j
		for n, id := range channels[to] {
			size := e.recordSize * d.to.tasks[to].Weight
			read, written := fixed.Share(min(input[j], total[j]), n, len(channels[to])), fixed.Share(total[j], n, len(channels[to]))
			d.persist(cp, id, 0, read*size, false)
			d.persist(cp, id, read*size, written*size, true)
			sender := cp.Acks[d.to.Channels[id].From]
			sender.Written = append(sender.Written, task.Position{Channel: int32(id), Pos: written * size})
		}
	}
}

// persist adds a part of a channel's stream to a checkpoint, a buffer at a time.
func (d dealer) persist(cp *coordinator.Checkpoint, channel int, from, to int64, output bool) {
	c := d.to.Channels[channel]
	owner := cp.Acks[c.To]
	if output {
		owner = cp.Acks[c.From]
	}
	for buffer := int64(d.to.Buffers.SegmentSize) * int64(c.Count); from < to; from += buffer {
		size := min(buffer, to-from)
		owner.Persisted = append(owner.Persisted, network.Range{
			Channel: int32(channel), Pos: from, Size: size, Output: output,
			Bytes: size / owner.Weight, Chunks: int32(max(1, int64(c.Count)/owner.Weight)),
		})
	}
}

// progress deals out how far the old subtasks had got beyond a checkpoint, which may be nil.
// The new subtasks are at that checkpoint.
func (d dealer) progress(old []progress, cp *coordinator.Checkpoint, into []progress) {
	for vertex := range d.to.Vertices {
		beyond := d.deal(vertex, func(i int) int64 {
			if cp == nil {
				return int64(old[i])
			}
			return int64(max(0, old[i]-d.from.progressOf(i, cp.Acks[i].State)))
		})
		for j, more := range beyond {
			into[d.to.First[vertex]+j] += progress(more)
		}
	}
}
