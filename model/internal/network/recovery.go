package network

import (
	"cmp"
	"slices"
)

// After a restore, a channel gives its recovered input, then the sender's
// recovered output, then a marker, and only then new data.
type recovery struct {
	connected bool
	unread    int // chunks of recovered input that storage has yet to give
	markers   int
	// lumpsRecover says that markers are still to come on channels that stand for many.
	lumpsRecover bool
}

// Rewind sets a new channel to a checkpoint's cut: the receiver had consumed
// the stream up to read, and the sender had written it up to written. It
// reports whether records lie between, the last of which it marks.
func (c *Channel) Rewind(read, written int64, between []InBand) bool {
	read = min(read, written) // under at-least-once the overlap comes again
	c.consumed, c.taken, c.arrived, c.sent = read, read, read, read
	c.writer.lanes[c.lane].limit = written
	slices.SortFunc(between, func(a, b InBand) int { return cmp.Compare(a.pos, b.pos) })
	c.watermarks = between
	end := written // of the last record
	for _, m := range slices.Backward(between) {
		if m.pos+WatermarkSize*int64(c.streams) == end {
			end = m.pos
		}
	}
	if read < end {
		c.pushMark(Mark{LastRecovered: true, pos: end - c.gate.recordSize})
	}
	return read < end
}

// ExpectInput keeps the gate from connecting until r has been restored and read.
func (c *Channel) ExpectInput(r Range) {
	c.gate.unread++
	c.sent = r.Pos + r.Size
}

// RestoreInput queues a chunk that was expected.
func (c *Channel) RestoreInput(r Range) {
	c.arrived = r.Pos + r.Size
	c.gate.unread--
	c.in.push(slice{kind: recoveredSlice, end: c.arrived})
	c.gate.enqueue(c)
}

// RestoreOutput queues a chunk of output. If the pool is dry it reports false,
// and must be called again when the output is available.
func (c *Channel) RestoreOutput(r Range) bool {
	if !c.writer.request(uncharged, c.lump) {
		return false
	}
	c.addBuffer(slice{end: r.Pos + r.Size, shared: c.net.newShared(shared{channel: c, home: toPool})})
	c.notify()
	return true
}

var endOfRecovery = Event{Kind: recoveryMarker}

// EndRecovery sends the marker that follows the recovered output.
func (c *Channel) EndRecovery() {
	_, count := c.Counts()
	c.gate.lumpsRecover = c.gate.lumpsRecover || count > 1
	c.Emit(&endOfRecovery)
}

// HoldsBarrierBack is for a reduced run. In Flink, a channel that has delivered its recovery
// marker is blocked until all the gate's channels have, even for an overtaking barrier. Among many
// real channels, some have little to recover, and so are blocked almost from the start. A
// simulated channel has only their mean data, so the gate holds the barrier back in their place.
func (g *Gate) HoldsBarrierBack() bool { return g.lumpsRecover }

// Connected reports whether the gate has read all of its recovered input.
func (g *Gate) Connected() bool { return g.connected }

// Connect asks the senders for data, once no recovered input is left, and
// reports whether it has just done so. See also [Config.ConnectEarly].
func (g *Gate) Connect() bool {
	if g.connected || g.unread > 0 || g.turns.Len() > 0 && !g.net.cfg.ConnectEarly {
		return false
	}
	g.connected = true
	g.resumeAll()
	return true
}

// markerRead aligns the recovery markers, as if they were barriers.
func (g *Gate) markerRead() {
	if g.markers++; g.markers == len(g.Channels) {
		g.resumeAll()
		if g.lumpsRecover {
			g.lumpsRecover = false
			g.owner.BarrierLetThrough()
		}
	}
}

func (g *Gate) resumeAll() {
	for _, c := range g.Channels {
		c.resume()
	}
}
