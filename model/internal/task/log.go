package task

import (
	"cmp"
	"math"
	"sort"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/fixed"
)

// Log is the records that arrive for a source, as in a Kafka topic. It outlives
// restarts. Record g of the log goes to subtask g mod parallelism.
type Log struct {
	// The first phase is the backlog, which is all there at time 0.
	phases []phase
	// firstRate is the first that is not 0. The backlog is taken to have come at it.
	firstRate int64
}

// phase is a time of even arrivals. Its counts have a fraction, out of whole.
type phase struct {
	start           time.Duration
	first, fraction int64 // how many had arrived by start
	rate            int64 // fractions a nanosecond: millionths of a record a second
}

const whole = int64(time.Second) * 1e6

// NewLog returns a log that holds a backlog, and gets nothing more.
func NewLog(backlog int64) *Log {
	return &Log{phases: []phase{{}, {first: min(backlog, fixed.Huge)}}}
}

// SetRate sets the records a second from start on. Calls come in order of start.
func (l *Log) SetRate(start time.Duration, rate float64) {
	first, fraction := l.phases[len(l.phases)-1].arrived(start)
	l.phases = append(l.phases, phase{start, first, fraction, int64(math.Round(rate * 1e6))})
	l.firstRate = cmp.Or(l.firstRate, l.phases[len(l.phases)-1].rate)
}

func (p *phase) arrived(t time.Duration) (records, fraction int64) {
	records, fraction = fixed.MulAddDiv(int64(t-p.start), p.rate, p.fraction, whole)
	return min(p.first+records, fixed.Huge), fraction
}

// Arrived is how many records have arrived by t.
func (l *Log) Arrived(t time.Duration) int64 {
	if t < 0 {
		return 0
	}
	i := sort.Search(len(l.phases), func(i int) bool { return l.phases[i].start > t })
	records, _ := l.phases[i-1].arrived(t)
	return records
}

// phaseOf is the phase in which record g arrives, if it ever does.
func (l *Log) phaseOf(g int64) int {
	return sort.Search(len(l.phases), func(i int) bool { return l.phases[i].first > g }) - 1
}

// Partition is one subtask's part of a [Log].
type Partition struct {
	log                *Log
	index, parallelism int64
}

// Partition returns the part of subtask index.
func (l *Log) Partition(index, parallelism int) *Partition {
	return &Partition{l, int64(index), int64(parallelism)}
}

// Arrived is how many of the partition's records have arrived by t.
func (p *Partition) Arrived(t time.Duration) int64 { return p.share(p.log.Arrived(t)) }

func (p *Partition) share(records int64) int64 {
	return fixed.Share(records, int(p.index), int(p.parallelism))
}

// arrival is when the partition's record i arrives. Call it only for a record that does arrive.
func (p *Partition) arrival(i int64) time.Duration {
	g := i*p.parallelism + p.index
	ph := &p.log.phases[p.log.phaseOf(g)]
	if ph.rate == 0 {
		return 0 // of the backlog
	}
	wait, _ := fixed.MulAddDiv(g-ph.first, whole, whole-ph.fraction+ph.rate-1, ph.rate)
	return ph.start + time.Duration(wait)
}

// eventTime is the arrival of record i, which is before the run for the backlog.
func (p *Partition) eventTime(i int64) time.Duration {
	if later := p.log.phases[1].first - (i*p.parallelism + p.index); later > 0 {
		return -time.Duration(fixed.MulDiv(later, whole, p.log.firstRate))
	}
	return p.arrival(i)
}

// sameRate is how many records from i on arrive in its phase; 0 if it never does.
func (p *Partition) sameRate(i int64) int64 {
	phases := p.log.phases
	at := p.log.phaseOf(i*p.parallelism + p.index)
	switch {
	case at+1 < len(phases):
		return p.share(phases[at+1].first) - i
	case phases[at].rate == 0:
		return 0
	default:
		return maxRun
	}
}
