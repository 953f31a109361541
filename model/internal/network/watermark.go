package network

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/work"
)

// Watermark says that no older record will follow. It has two times, because
// windows go by event time and mini-batches by the time of reading. A time of 0
// is none.
type Watermark struct{ Event, Ingestion time.Duration }

// InBand is a watermark at its place in a channel's stream. It takes up bytes
// there as a record does, so it waits in the same queues, and is persisted with them.
type InBand struct {
	Watermark
	Channel int32
	pos     int64
}

// WatermarkSize is a length, a tag and a timestamp.
const WatermarkSize = 4 + 1 + 8

// WriteWatermark sends a watermark to every channel. If the pool runs dry it
// reports false, and must be called again when the output is available.
func (w *Writer) WriteWatermark(m Watermark) bool {
	for w.unbook(); w.watermarked < len(w.lanes); w.watermarked++ {
		if w.left == 0 {
			w.begin(w.watermarked, WatermarkSize*int64(w.lanes[w.watermarked].streams))
			for _, c := range w.readers(w.target) {
				c.watermarks = append(c.watermarks, InBand{m, c.ID, c.Written()})
			}
		}
		if !w.writeRest() {
			return false
		}
	}
	w.watermarked = 0
	w.net.Work += work.Flush * work.Units(len(w.Channels))
	return true
}

// countRecords finds the whole records of the current channel that come before
// its next watermark.
func (g *Gate) countRecords() { g.records = max(0, g.endOfRecords()-g.current.consumed) / g.recordSize }

func (g *Gate) endOfRecords() int64 {
	c := g.current
	if g.watermarks && len(c.watermarks) > 0 {
		return min(c.taken, c.watermarks[0].pos)
	}
	return c.taken
}

// watermarkEvent stands for any watermark. [Gate.Watermark] has its times.
var watermarkEvent = Event{Kind: WatermarkRead}

// readWatermark is for a gate that has no record left. It reports whether the
// current channel had a whole watermark.
func (g *Gate) readWatermark() bool {
	c := g.current
	if c == nil || len(c.watermarks) == 0 || c.watermarks[0].pos+WatermarkSize*int64(c.streams) > c.taken {
		return false
	}
	g.Watermark, c.watermarks = c.watermarks[0].Watermark, c.watermarks[1:]
	c.consumed += WatermarkSize * int64(c.streams)
	g.countRecords()
	g.ReleaseIfRead()
	return true
}

// AppendWatermarks adds those that start in a chunk that is being persisted now.
func (c Chunk) AppendWatermarks(to []InBand) []InBand {
	for _, m := range c.channel.watermarks {
		if m.pos >= c.Pos+c.Size {
			break
		}
		if m.pos >= c.Pos {
			to = append(to, m)
		}
	}
	return to
}
