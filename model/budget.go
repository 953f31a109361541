package model

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model/internal/fixed"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/task"
	"github.com/ckptsim/ckptsim/model/internal/work"
)

// budget stops a run that would take too long or use too much memory. It forecasts from the work
// so far, so it can stop early. It counts work and not time, so it stops at the same point on
// every machine.
type budget struct {
	steps   int64      // of the clock
	retired work.Units // the work that no task or network counts
	tally   task.Tally
	rows    int64 // of subtasks, in the checkpoints that have ended

	// The event rate is estimated from the later part of the run, to leave out the start, when the
	// buffers fill. It is measured from older. Each time that the event count doubles, newer
	// becomes older.
	older, newer mark

	stuckAt    time.Duration
	stuckSince int64 // the events when the clock got to stuckAt
}

type mark struct {
	at     time.Duration
	events int64
}

// expected is the events of the whole run, if it goes on at its recent pace.
func (b *budget) expected(now mark, duration time.Duration) int64 {
	if now.events >= 2*b.newer.events {
		b.older, b.newer = b.newer, now
	}
	return now.events + fixed.MulDiv(now.events-b.older.events, int64(duration-now.at), int64(max(1, now.at-b.older.at)))
}

const (
	manyChannels = 1_000
	maxRows      = 5_000_000
	maxRestarts  = 1_000_000
	// The pace of a run is judged once it has come this far.
	eventsToJudge, eventsToJudgePerChannel = 10_000_000, 100
	rowsToJudge                            = 100_000
	// Time is taken to have stopped if one instant has more events than maxStuck, plus
	// maxStuckPerChannel for each channel.
	maxStuck, maxStuckPerChannel = 5_000_000, 50
	// No Flink thread handles more records or bytes than this in a second. A scenario in which one
	// does probably has a mistake, so its run gets only maxIncredibleEvents.
	maxCredibleRecords  = 50_000_000
	maxCredibleBytes    = 10_000_000_000
	maxIncredibleEvents = 50_000_000
)

func (s *simulation) work() work.Units {
	b := &s.budget
	return b.retired + s.current.fabric.Work + b.tally.Work + work.PolicyTimer*work.Units(b.tally.PolicyTimers)
}

func (s *simulation) events() int64 { return s.budget.steps + s.work().Events() }

func (s *simulation) checkBudget() error {
	b, now := &s.budget, s.clock.Now()
	events := s.events()
	rows := b.rows + int64(s.coordinator.Pending()*len(s.plan.ClassOf))
	inAll := func(soFar int64) int64 { return fixed.MulDiv(soFar, int64(s.plan.Duration), int64(max(1, now))) }
	if now != b.stuckAt {
		b.stuckAt, b.stuckSince = now, events
	}
	limit := cmp.Or(s.opts.MaxEvents, DefaultMaxEvents)
	expected := b.expected(mark{now, events}, s.plan.Duration)
	judged := events > eventsToJudge+eventsToJudgePerChannel*int64(len(s.plan.Channels))
	switch {
	case s.current.fabric.Full():
		return fmt.Errorf("%w: over %s buffers and barriers are in flight; lower the buffer counts or the parallelism",
			ErrLimit, roughly(network.MaxBuffers))
	case events-b.stuckSince > maxStuck+maxStuckPerChannel*int64(len(s.plan.Channels)):
		return fmt.Errorf("%w %q: it never lets time advance past %v; look for a timer of 0 that sets itself again, "+
			"or a Snapshot on SyncDone", ErrPolicy, s.plan.Policy.Name, now)
	case s.opts.UntilRecovered: // its duration is only a bound, so its pace says nothing
		s.over = s.over || events > limit || rows > maxRows
	case len(s.result.Restarts) > maxRestarts:
		return fmt.Errorf("%w: the job restarts over %s times; shorten the duration", ErrLimit, roughly(maxRestarts))
	case rows > maxRows || rows > rowsToJudge && inAll(rows) > maxRows+maxRows/20:
		return tooManyRows(fmt.Sprintf("the checkpoints would have about %s rows", roughly(inAll(rows))))
	case events > limit || judged && expected > limit:
		return s.tooManyEvents(expected, limit)
	case judged && limit == DefaultMaxEvents && expected > maxIncredibleEvents && s.busiest().strain() > 1:
		return s.tooManyEvents(expected, maxIncredibleEvents)
	}
	return nil
}

// checkRequests refuses at once a job that asks for more checkpoints than a
// result holds, however few of them it would get to start.
func (j Job) checkRequests() error {
	c := j.Checkpointing
	if c.Interval == 0 || j.Duration/max(c.Interval, c.MinPause) <= maxRows {
		return nil
	}
	return tooManyRows(fmt.Sprintf("the interval asks for %s checkpoints", roughly(int64(j.Duration/max(c.Interval, c.MinPause)))))
}

func tooManyRows(cause string) error {
	return fmt.Errorf("%w: %s, and a result holds 5,000,000 subtask rows; shorten the duration or lengthen the checkpoint interval",
		ErrLimit, cause)
}

func (s *simulation) tooManyEvents(events, limit int64) error {
	busiest := s.busiest()
	cause := fmt.Sprintf("%s handles %s records a second", s.plan.subtaskName(busiest.subtask), roughly(busiest.records))
	mend := "shorten the duration"
	switch {
	case busiest.records > maxCredibleRecords:
		mend = "give it a cost, lower its selectivity, or give its source a rate"
	case busiest.bytes > maxCredibleBytes:
		cause = fmt.Sprintf("%s emits %s bytes a second", s.plan.subtaskName(busiest.subtask), roughly(busiest.bytes))
		mend = "lower its record-size, or raise the cost of its records"
	case s.budget.tally.PolicyTimers > s.budget.steps/8:
		cause, mend = fmt.Sprintf("the timers of policy %q keep time from advancing", s.plan.Policy.Name), "set longer ones"
	case float64(busiest.records)*s.clock.Now().Seconds()*float64(len(s.current.meters)) < float64(s.budget.steps):
		cause = "most of them are flushes, debloating and other periodic work"
		mend = "shorten the duration or lengthen those periods"
	}
	if s.plan.reduction == nil && len(s.plan.Channels) > manyChannels && busiest.strain() <= 1 {
		return optionError{fmt.Errorf("%w: a full run of %s channels would take about %s events, past the bound of %s; use the reduced detail",
			ErrLimit, roughly(int64(len(s.plan.Channels))), roughly(events), roughly(limit)), "Detail"}
	}
	return optionError{fmt.Errorf("%w: the run would take about %s events, past the bound of %s, as %s; %s, or raise the bound",
		ErrLimit, roughly(events), roughly(limit), cause, mend), "MaxEvents"}
}

// optionError ends with advice to change one of the [Options]. A command line finds
// its method through an interface, and adds the name of its flag.
type optionError struct {
	error
	option string
}

func (e optionError) Unwrap() error  { return e.error }
func (e optionError) Option() string { return e.option }

// pace is what a subtask has read or written, each second so far.
type pace struct {
	subtask        int
	records, bytes int64
}

// strain is above 1 for a pace that no thread of Flink's has.
func (p pace) strain() float64 {
	return max(float64(p.records)/maxCredibleRecords, float64(p.bytes)/maxCredibleBytes)
}

func (s *simulation) busiest() (busiest pace) {
	running := int64(max(1, s.clock.Now()-deployLatency-leastInit))
	for i, m := range s.current.meters {
		p := pace{subtask: i, records: fixed.MulDiv(m.Processed, int64(time.Second), running)}
		if s.current.tasks[i].HasOutputs() {
			size := s.plan.Vertices[s.plan.Subtasks[i].Vertex].RecordSize
			p.records = max(p.records, fixed.MulDiv(m.Emitted, int64(time.Second), running))
			p.bytes = fixed.MulDiv(m.Emitted, int64(size)*int64(time.Second), running)
		}
		if p.strain() > busiest.strain() {
			busiest = p
		}
	}
	return busiest
}

// roughly writes a count in words from a million on, where its digits grow hard to read.
func roughly(n int64) string {
	if n < 1e6 {
		return units.Count(n)
	}
	x := float64(n) / 1e6
	for _, name := range []string{" million", " billion", " trillion"} {
		if x < 999.5 {
			return fmt.Sprintf("%.3g%s", x, name)
		}
		x /= 1000
	}
	return fmt.Sprintf("%.0e", float64(n))
}
