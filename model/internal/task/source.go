package task

import (
	"time"

	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/sim"
)

// Source is a subtask's share of a source.
type Source struct {
	Cost time.Duration // of reading a record; at least 1
	Log  *Partition    // nil for an endless log
	// A Legacy source does not wait between records for its output to be available.
	// It handles no mail until it has read FirstRead records.
	Legacy    bool
	FirstRead int64
	// Its lock is unfair. After a wait for a buffer it has the chance Barging to take the
	// lock again before any mail does. It then keeps it for up to BargingFor.
	Barging    float64
	BargingFor time.Duration
	Watermarks
}

// source is the head of a task that has no inputs.
type source struct {
	link
	Source
	// The record with the number nextSample is timed, and stands for stride records.
	nextSample, stride int64
	sent               network.Watermark
	lockDraws          sim.Stream
}

func (s *source) open() { s.startWatermarks() }

// locked reports whether a legacy source holds the checkpoint lock between records.
func (t *Task) locked() bool { return t.legacy && t.state.Processed < t.lockedUntil() }

// lockedUntil is the record after which a legacy source lets mail have the lock.
func (t *Task) lockedUntil() int64 { return max(t.cfg.Source.FirstRead, t.bargesUntil) }

// raceForLock decides who gets the lock when a legacy source's wait for a buffer ends.
func (s *source) raceForLock() {
	t := s.t
	if t.bargesUntil = 0; s.lockDraws.Draw(t.state.Processed).Uniform() < s.Barging {
		t.bargesUntil = t.state.Processed + int64(s.BargingFor/s.Cost)
	}
}

func (s *source) read() bool {
	t := s.t
	if t.halted {
		return false
	}
	n := s.untilSample()
	if t.locked() {
		n = min(n, t.lockedUntil()-t.state.Processed)
	}
	if s.Log != nil {
		if t.locked() && t.state.Processed >= s.FirstRead { // it never waits for a record with the lock that it has won
			n = min(n, s.Log.Arrived(t.clock.Now())-t.state.Processed)
		}
		if n = min(n, s.Log.sameRate(t.state.Processed)); n <= 0 {
			barged := t.bargesUntil > 0
			t.bargesUntil = 0 // with nothing to read it lets go, and the loop looks for mail again
			return barged
		}
	}
	t.startRun(n, pace{cost: s.Cost, drawn: t.cfg.Exponential, log: s.Log}, t.clock.Now())
	return true
}

func (s *source) skip(n int64) int64 {
	s.t.countProcessed(n)
	return n
}

func (s *source) take() int64 {
	if s.t.countProcessed(1); s.t.state.Processed >= s.nextSample {
		s.sample()
	}
	return 1
}
