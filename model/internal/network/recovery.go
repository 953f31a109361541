package network

// After a restore, a channel gives its recovered input, then the sender's
// recovered output, then a marker, and only then new data.
type recovery struct {
	connected bool
	unread    int // chunks of recovered input that storage has yet to give
	markers   int
}

// Rewind sets a new channel to a checkpoint's cut: the receiver had consumed
// the stream up to read, and the sender had written it up to written. It
// reports whether data lies between, the last record of which it marks.
func (c *Channel) Rewind(read, written int64) bool {
	read = min(read, written) // under at-least-once the overlap comes again
	c.consumed, c.taken, c.arrived, c.sent = read, read, read, read
	c.writer.limit[c.lane] = written
	if read < written {
		c.pushMark(Mark{LastRecovered: true, pos: written - c.gate.recordSize})
	}
	return read < written
}

// ExpectInput keeps the gate from connecting until r has been restored and read.
func (c *Channel) ExpectInput(r Range) {
	c.gate.unread++
	c.sent = r.Pos + r.Size
}

// RestoreInput queues a chunk that was expected.
func (c *Channel) RestoreInput(r Range) {
	s := c.net.newSlice(recoveredSlice)
	s.pos, s.size = r.Pos, int32(r.Size)
	c.arrived = s.end()
	c.gate.unread--
	c.in.push(s)
	c.gate.enqueue(c)
}

// RestoreOutput queues a chunk of output. If the pool is dry it reports false,
// and must be called again when the output is available.
func (c *Channel) RestoreOutput(r Range) bool {
	s := c.writer.request(uncharged)
	if s == nil {
		return false
	}
	c.addBuffer(s, r.Pos, int32(r.Size))
	s.release()
	c.notify()
	return true
}

var endOfRecovery = Event{Kind: recoveryMarker}

// EndRecovery sends the marker that follows the recovered output.
func (c *Channel) EndRecovery() { c.Emit(&endOfRecovery) }

// Connected reports whether the gate has read all of its recovered input.
func (g *Gate) Connected() bool { return g.connected }

// Connect asks the senders for data, once no recovered input is left, and
// reports whether it has just done so.
func (g *Gate) Connect() bool {
	if g.connected || g.unread > 0 || g.turns.Len() > 0 {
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
	}
}

func (g *Gate) resumeAll() {
	for _, c := range g.Channels {
		c.resume()
	}
}
