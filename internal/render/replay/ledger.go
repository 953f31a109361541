package replay

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/trace"
)

const (
	// mostChunks bounds the persisted buffers that a take lists one by one.
	mostChunks = 600
	// The headers that Flink counts: see [trace.InputPersisted].
	chunkHeader, inlineHeader = 4, 8
)

// ledger accounts for a checkpoint's persisted_bytes, buffer by buffer.
type ledger struct {
	chunks                      []Chunk
	undrawnChunks               int
	undrawnBytes, undrawnStored int64
	accounts                    map[int]*account    // by subtask
	ranges                      map[int][]byteRange // by lane
}

type byteRange struct{ from, to int64 }

func newLedger() ledger {
	return ledger{chunks: []Chunk{}, accounts: map[int]*account{}, ranges: map[int][]byteRange{}}
}

// covers reports whether some of a buffer's data has been persisted.
func (l *ledger) covers(lane int, it trace.Item) bool {
	return slices.ContainsFunc(l.ranges[lane], func(r byteRange) bool { return r.from < it.Pos+it.Bytes && it.Pos < r.to })
}

func (l *ledger) cover(lane int, from, to int64) {
	if r := l.ranges[lane]; len(r) > 0 && r[len(r)-1].to == from {
		r[len(r)-1].to = to
	} else if to > from {
		l.ranges[lane] = append(r, byteRange{from, to})
	}
}

// account is what one subtask has persisted.
type account struct {
	entries []entry
	inline  bool
}

type entry struct {
	channel int
	bytes   int64
	copies  int64 // the real channels that hold such a chunk
	chunk   int   // its position in the ledger's, or none
}

func (l *ledger) persist(e trace.Event, lane, copies int) {
	if lane != none {
		l.cover(lane, e.Pos, e.Pos+e.Bytes)
	}
	chunk, undrawn := none, copies
	if lane != none && len(l.chunks) < mostChunks {
		chunk, undrawn = len(l.chunks), copies-1
		l.chunks = append(l.chunks, Chunk{Lane: lane, Input: e.Kind == trace.InputPersisted, Pos: e.Pos, Bytes: e.Bytes})
	}
	l.undrawnChunks += undrawn
	l.undrawnBytes += e.Bytes * int64(undrawn)
	if l.accounts[e.Subtask] == nil {
		l.accounts[e.Subtask] = &account{}
	}
	a := l.accounts[e.Subtask]
	a.entries = append(a.entries, entry{e.Channel, e.Bytes, int64(copies), chunk})
}

// uncounted is what the subtasks that have not acknowledged have persisted.
func (l *ledger) uncounted() (bytes int64) {
	for _, a := range l.accounts {
		for _, e := range a.entries {
			bytes += e.bytes * e.copies
		}
	}
	return bytes
}

// close tells from a subtask's total which kind of header its chunks got.
func (l *ledger) close(subtask int, total int64) {
	if a := l.accounts[subtask]; a != nil {
		for _, e := range a.entries {
			total -= (e.bytes + chunkHeader) * e.copies
		}
		a.inline = total != 0
	}
}

// count adds the chunks of a subtask that has acknowledged to the checkpoint.
func (l *ledger) count(subtask int) {
	a := l.accounts[subtask]
	if a == nil {
		return
	}
	delete(l.accounts, subtask)
	seen := map[int]bool{}
	for _, e := range a.entries {
		stored := e.bytes
		if !a.inline {
			stored += chunkHeader
		} else if !seen[e.channel] {
			seen[e.channel] = true
			stored += inlineHeader
		}
		l.undrawnStored += stored * e.copies
		if e.chunk != none {
			l.chunks[e.chunk].Stored = stored
			l.undrawnStored -= stored
		}
	}
}
