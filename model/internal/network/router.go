package network

import "github.com/ckptsim/ckptsim/sim"

// Router is a partitioner. It gives the target of any record by its number, so
// a writer can look ahead. With no field set, all go to the subpartition First.
type Router struct {
	Broadcast bool
	// RoundRobin starts at First.
	RoundRobin bool
	First      int
	// Random draws each target from Draws: by Weights, or evenly without.
	Random  bool
	Draws   sim.Stream
	Weights *sim.Weights

	// Strided is for a reduced run. It sends 1<<StrideBits records in a row to one
	// target. One stride in RandomEvery is drawn, or none with 0. The others are
	// spread evenly by Weights, so the two numbers set how much the queues vary.
	Strided     bool
	StrideBits  uint8
	RandomEvery int64
	// Opposed, if set, makes the remaining strides random too. All senders of the edge share this
	// stream, and each adds its own Offset to a draw. So when one sends a receiver too much,
	// another sends it too little. Single channels then vary, but a receiver's total does not.
	Opposed *sim.Stream
	Offset  sim.Draw

	// Traverse, if not 0, is how many subpartitions [Writer.aim] looks at. It moves First
	// at the end of each stride.
	Traverse   int
	aimedUntil int64
}

// goldenRatio steps through the draws so that any stretch of them is spread evenly.
const goldenRatio = 0x9e3779b97f4a7c15

func (r *Router) strideTarget(stride int64) int {
	if r.RandomEvery > 0 {
		drawn := stride / r.RandomEvery
		if stride == drawn*r.RandomEvery {
			return r.Weights.Pick(r.Draws.Draw(stride))
		}
		stride -= drawn
	}
	if r.Opposed != nil {
		return r.Weights.PickInOrder(r.Opposed.Draw(stride) + r.Offset)
	}
	return r.Weights.PickInOrder(r.Draws.Draw(-1) + sim.Draw(stride)*goldenRatio)
}

// strideEnd is the record after the stride of record from, or to if that is sooner.
func (r *Router) strideEnd(from, to int64) int64 {
	return min(to, (from>>r.StrideBits+1)<<r.StrideBits)
}

func (r *Router) target(record int64, lanes int) int {
	switch {
	case r.Strided:
		return r.strideTarget(record >> r.StrideBits)
	case r.RoundRobin:
		return int((record + int64(r.First)) % int64(lanes))
	case !r.Random:
		return r.First
	case r.Weights != nil:
		return r.Weights.Pick(r.Draws.Draw(record))
	default:
		return int(r.Draws.Draw(record).Below(int64(lanes)))
	}
}

// fill takes size from the room of each record's target, starting at record from. It returns the
// first record that would use up its target's room, or to if none does. These loops are the only
// work that is done for every record.
func (r *Router) fill(room []int64, size, from, to int64) int64 {
	draws, lanes := r.Draws, int64(len(room))
	switch {
	case r.Strided:
		for from < to {
			left, n := &room[r.strideTarget(from>>r.StrideBits)], r.strideEnd(from, to)-from
			if *left <= n*size {
				n = max(0, *left-1) / size
				to = from + n
			}
			*left -= n * size
			from += n
		}
	case r.RoundRobin:
		lane := r.target(from, len(room))
		for ; from < to && room[lane] > size; from++ {
			room[lane] -= size
			if lane++; lane == len(room) {
				lane = 0
			}
		}
	case !r.Random:
		n := min(to-from, max(0, room[r.First]-1)/size)
		room[r.First] -= n * size
		from += n
	case r.Weights != nil:
		for weights := *r.Weights; from < to; from++ {
			left := &room[weights.Pick(draws.Draw(from))]
			if *left <= size {
				break
			}
			*left -= size
		}
	default:
		for ; from < to; from++ {
			left := &room[draws.Draw(from).Below(lanes)]
			if *left <= size {
				break
			}
			*left -= size
		}
	}
	return from
}

// tally adds size to the target of each record in a range.
func (r *Router) tally(bytes []int64, size, from, to int64) {
	switch {
	case from >= to:
	case r.Strided:
		for from < to {
			n := r.strideEnd(from, to) - from
			bytes[r.strideTarget(from>>r.StrideBits)] += n * size
			from += n
		}
	case !r.RoundRobin && !r.Random:
		bytes[r.First] += (to - from) * size
	case r.Random && r.Weights == nil:
		for draws, lanes := r.Draws, int64(len(bytes)); from < to; from++ {
			bytes[draws.Draw(from).Below(lanes)] += size
		}
	default:
		for ; from < to; from++ {
			bytes[r.target(from, len(bytes))] += size
		}
	}
}
