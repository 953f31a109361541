// Package storage is checkpoint storage, and the files of in-flight data that
// subtasks share on it.
package storage

import (
	"container/heap"
	"math"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/sim"
)

// Config is how fast the storage is. Bandwidths are bytes a second; 0 is unlimited.
type Config struct {
	Latency         time.Duration
	Bandwidth       int64 // of each file
	TotalBandwidth  int64
	InlineThreshold int64
}

// Storage shares its total bandwidth equally among the transfers under way.
type Storage struct {
	cfg   Config
	clock *sim.Scope

	// All transfers go at one speed, so one number tells how far each has got:
	// served is the bytes that one would have moved since there last was none.
	served    float64
	updated   time.Duration
	transfers transfers
	started   int64
	timer     sim.Timer
}

// New returns idle storage.
func New(cfg Config, clock *sim.Scope) *Storage {
	s := &Storage{cfg: cfg, clock: clock}
	s.timer = clock.NewTimer(s.finishFirst)
	return s
}

// Inline reports whether so little travels in a message, and needs no file.
func (s *Storage) Inline(bytes int64) bool { return bytes <= s.cfg.InlineThreshold }

// State writes or reads a subtask's state, at once if it is inline.
func (s *Storage) State(bytes int64, done func()) {
	if s.Inline(bytes) {
		done()
	} else {
		s.File(bytes, done)
	}
}

// File writes or reads a whole file, or the last of one.
func (s *Storage) File(bytes int64, done func()) {
	s.Transfer(bytes, func() { s.clock.After(s.cfg.Latency, done) })
}

// Transfer writes or reads a part of a file.
func (s *Storage) Transfer(bytes int64, done func()) {
	if s.cfg.TotalBandwidth == 0 {
		s.clock.After(fixed.Transfer(bytes, s.cfg.Bandwidth), done)
		return
	}
	s.update()
	s.started++
	heap.Push(&s.transfers, &transfer{end: s.served + float64(bytes), seq: s.started, done: done})
	s.schedule()
}

// speed is each transfer's, in bytes a nanosecond.
func (s *Storage) speed() float64 {
	speed := float64(s.cfg.TotalBandwidth) / float64(len(s.transfers))
	if s.cfg.Bandwidth > 0 {
		speed = min(speed, float64(s.cfg.Bandwidth))
	}
	return speed / float64(time.Second)
}

func (s *Storage) update() {
	now := s.clock.Now()
	if len(s.transfers) == 0 {
		s.served = 0
	} else {
		s.served += float64(s.speed() * float64(now-s.updated))
	}
	s.updated = now
}

func (s *Storage) schedule() {
	if len(s.transfers) > 0 {
		left := math.Ceil((s.transfers[0].end - s.served) / s.speed())
		s.timer.Set(s.clock.Now() + time.Duration(max(0, min(left, fixed.Huge))))
	}
}

func (s *Storage) finishFirst() {
	s.update()
	done := s.transfers[0].done
	heap.Pop(&s.transfers)
	s.schedule()
	done()
}

type transfer struct {
	end  float64 // the value of served at which it is done
	seq  int64
	done func()
}

// transfers is a heap, the first to end first.
type transfers []*transfer

func (t transfers) Len() int      { return len(t) }
func (t transfers) Swap(i, j int) { t[i], t[j] = t[j], t[i] }
func (t *transfers) Push(x any)   { *t = append(*t, x.(*transfer)) }

func (t transfers) Less(i, j int) bool {
	return t[i].end < t[j].end || t[i].end == t[j].end && t[i].seq < t[j].seq
}

func (t *transfers) Pop() any {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last
}
