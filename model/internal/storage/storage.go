// Package storage is checkpoint storage, and the files of in-flight data that
// subtasks share on it.
package storage

import (
	"container/heap"
	"math"
	"slices"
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

	// All transfers run at the same speed, so one number tracks them all. served is the bytes that
	// a transfer would have moved since the storage was last idle.
	served    float64
	updated   time.Duration
	transfers transfers
	sharers   float64 // the real transfers that those stand for
	started   int64
	timer     sim.Timer
}

// New returns idle storage.
func New(cfg Config, clock *sim.Scope) *Storage {
	s := &Storage{cfg: cfg, clock: clock}
	s.timer = clock.NewTimer(s.finishFirst)
	return s
}

// Inline reports whether data of this size travels in a message, and needs no file.
func (s *Storage) Inline(bytes int64) bool { return bytes <= s.cfg.InlineThreshold }

// Client is somebody who uses the storage.
type Client struct {
	*Storage
	// Weight is how many real clients it stands for, which all do the same.
	Weight float64
	// Clock is the client's own. Once it is closed, the client's transfers call nothing back.
	Clock *sim.Scope
}

// State writes or reads a subtask's state, at once if it is inline.
func (s Client) State(bytes int64, done func()) {
	if s.Inline(bytes) {
		done()
	} else {
		s.File(bytes, done)
	}
}

// File writes or reads a whole file, or the last of one.
func (s Client) File(bytes int64, done func()) {
	s.Transfer(bytes, func() { s.Clock.After(s.cfg.Latency, done) })
}

// Files writes or reads state that is cut into files of one size. Each thread
// takes one file at a time.
func (s Client) Files(bytes, files int64, threads int, done func()) {
	if files <= 1 || s.Inline(bytes) {
		s.State(bytes, done)
		return
	}
	threads = int(min(files, int64(threads), maxThreads))
	busy := threads
	for i := range threads {
		own := fixed.Share(files, i, threads)
		s.Transfer(fixed.MulDiv(bytes, own, files), func() {
			s.Clock.After(time.Duration(fixed.MulDiv(own, int64(s.cfg.Latency), 1)), func() {
				if busy--; busy == 0 {
					done()
				}
			})
		})
	}
}

// maxThreads bounds the events of one upload.
const maxThreads = 1024

// Transfer writes or reads a part of a file.
func (s Client) Transfer(bytes int64, done func()) {
	if s.cfg.TotalBandwidth == 0 {
		s.Clock.After(fixed.Transfer(bytes, s.cfg.Bandwidth), done)
		return
	}
	s.update()
	s.started++
	s.sharers += s.Weight
	heap.Push(&s.transfers, &transfer{end: s.served + float64(bytes), seq: s.started, weight: s.Weight, client: s.Clock, done: done})
	s.schedule()
}

// Forget ends the transfers of clients whose clocks have closed.
func (s *Storage) Forget() {
	s.update()
	s.transfers = slices.DeleteFunc(s.transfers, func(t *transfer) bool {
		if t.client.Closed() {
			s.sharers -= t.weight
		}
		return t.client.Closed()
	})
	heap.Init(&s.transfers)
	s.timer.Set(sim.Never)
	s.schedule()
}

// speed is each transfer's, in bytes a nanosecond.
func (s *Storage) speed() float64 {
	speed := float64(s.cfg.TotalBandwidth) / max(1, s.sharers)
	if s.cfg.Bandwidth > 0 {
		speed = min(speed, float64(s.cfg.Bandwidth))
	}
	return speed / float64(time.Second)
}

func (s *Storage) update() {
	now := s.clock.Now()
	if len(s.transfers) == 0 {
		s.served, s.sharers = 0, 0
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
	s.sharers -= s.transfers[0].weight
	heap.Pop(&s.transfers)
	s.schedule()
	done()
}

type transfer struct {
	end    float64 // the value of served at which it is done
	seq    int64
	weight float64
	client *sim.Scope
	done   func()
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
