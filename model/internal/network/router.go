package network

import "github.com/ckptsim/ckptsim/sim"

// Router is a partitioner. It gives the target of any record by its number, so
// a writer can look ahead. With no field set, all go to the first subpartition.
type Router struct {
	Broadcast bool
	// RoundRobin starts at First.
	RoundRobin bool
	First      int
	// Random draws each target from Draws: by Weights, or evenly without.
	Random  bool
	Draws   sim.Stream
	Weights *sim.Weights
}

func (r *Router) target(record int64, lanes int) int {
	switch {
	case r.RoundRobin:
		return int((record + int64(r.First)) % int64(lanes))
	case !r.Random:
		return 0
	case r.Weights != nil:
		return r.Weights.Pick(r.Draws.Draw(record))
	default:
		return int(r.Draws.Draw(record).Below(int64(lanes)))
	}
}

// fill takes size from the room of each record's target, from record from on,
// and returns the first that it would leave with none, or else to.
// These loops are the only work that is done for every record.
func (r *Router) fill(room []int32, size int32, from, to int64) int64 {
	draws, lanes := r.Draws, int64(len(room))
	switch {
	case r.RoundRobin:
		lane := r.target(from, len(room))
		for ; from < to && room[lane] > size; from++ {
			room[lane] -= size
			if lane++; lane == len(room) {
				lane = 0
			}
		}
	case !r.Random:
		n := min(to-from, int64(max(0, room[0]-1)/size))
		room[0] -= int32(n) * size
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
func (r *Router) tally(bytes []int32, size int32, from, to int64) {
	switch {
	case from >= to:
	case !r.RoundRobin && !r.Random:
		bytes[0] += int32(to-from) * size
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
