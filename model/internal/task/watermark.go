package task

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/model/internal/network"
)

// Watermarks says how a source makes them. A period of 0 makes none of its kind.
type Watermarks struct {
	EventPeriod, IngestionPeriod time.Duration
	// Epoch is the date at the start of the run. Windows and mini-batches end at
	// round dates, so it decides when they do.
	Epoch time.Duration

	// HasEmptySplit holds the event time back for good, as does having no split at all.
	HasEmptySplit bool
	// IdleTimeout, if not 0, leaves out a split that has had no record for so long.
	IdleTimeout time.Duration
	// LatestArrival is when the last record came to any source of the job.
	LatestArrival func(now time.Duration) time.Duration
}

// startWatermarks sets the source's timers. Like all timers they run as mail.
func (s *source) startWatermarks() {
	t := s.t
	if opened := t.clock.Now(); s.EventPeriod > 0 {
		t.every(s.EventPeriod, 0, func() {
			switch timedOut := s.IdleTimeout > 0 && t.clock.Now()-opened >= s.IdleTimeout; {
			case timedOut && s.idle():
				// Flink ignores an idle channel's watermark. Sending one that is never behind the
				// others has the same effect.
				s.raise(&s.sent.Event, s.Epoch+s.LatestArrival(t.clock.Now()))
			case timedOut || !s.HasEmptySplit:
				s.raise(&s.sent.Event, s.Epoch+s.eventTime())
			}
		})
	}
	if period := s.IngestionPeriod; period > 0 {
		t.every(period, (s.Epoch+t.clock.Now())%period, func() {
			s.raise(&s.sent.Ingestion, (s.Epoch + t.clock.Now()).Truncate(period))
		})
	}
}

// idle reports whether the source has read all, and nothing has come for its timeout.
func (s *source) idle() bool {
	now := s.t.clock.Now()
	return s.Log != nil && s.t.state.Processed >= s.Log.Arrived(now) && s.Log.Arrived(now-s.IdleTimeout) == s.Log.Arrived(now)
}

// eventTime is that of the last record that was read.
func (s *source) eventTime() time.Duration {
	if s.Log == nil || s.Log.log.firstRate == 0 {
		return s.t.clock.Now() // nothing tells how old such records are
	}
	if s.t.state.Processed == 0 {
		return -s.Epoch
	}
	return s.Log.eventTime(s.t.state.Processed - 1)
}

func (s *source) raise(sent *time.Duration, to time.Duration) {
	if to > *sent {
		*sent = to
		s.watermark(s.sent)
	}
}

// onWatermark passes on the lowest of all channels' watermarks, when it rises.
func (r *reader) onWatermark(channel int, w network.Watermark) {
	channels := len(r.t.inputs.all)
	event, ingestion := r.event.raise(channel, channels, w.Event), r.ingestion.raise(channel, channels, w.Ingestion)
	if event || ingestion {
		r.watermark(network.Watermark{Event: r.event.lowest, Ingestion: r.ingestion.lowest})
	}
}

// valve is Flink's StatusWatermarkValve, for one kind of time. It is not part of
// a snapshot.
type valve struct {
	times    []time.Duration // by channel
	lowest   time.Duration
	atLowest int // how many channels are
}

// raise takes a channel's watermark, and reports whether the lowest has risen.
func (v *valve) raise(channel, channels int, to time.Duration) bool {
	if v.times == nil {
		v.times, v.atLowest = make([]time.Duration, channels), channels
	}
	from := v.times[channel]
	if to <= from {
		return false
	}
	if v.times[channel] = to; from > v.lowest {
		return false
	}
	if v.atLowest--; v.atLowest > 0 {
		return false
	}
	v.lowest = slices.Min(v.times)
	for _, t := range v.times {
		if t == v.lowest {
			v.atLowest++
		}
	}
	return true
}
