package model

import (
	"math"
	"slices"
	"time"
)

// lagTracker follows one source that has a rate.
type lagTracker struct {
	vertex int
	plan   *plan
	lowest []int64 // by simulated subtask of that plan
	Lag
}

const (
	// lagSteps is how often in a run lag is sampled, which is the precision of CaughtUp.
	lagSteps = 1000
	// A source counts as behind again when its oldest unread record is older than behindBy.
	behindBy = time.Second
)

func (s *simulation) startLag() {
	for vertex, v := range s.plan.Vertices {
		if len(v.Rate) > 0 {
			s.measures.lags = append(s.measures.lags, lagTracker{vertex: vertex})
		}
	}
	if len(s.measures.lags) > 0 {
		s.every(lagSteps, s.sampleLag)
	}
}

func (s *simulation) sampleLag() {
	now := s.clock.Now()
	for i := range s.measures.lags {
		l := &s.measures.lags[i]
		subtasks := s.plan.Of(l.vertex)
		if l.plan != s.plan {
			l.plan, l.lowest = s.plan, slices.Repeat([]int64{math.MaxInt64}, subtasks.Len())
		}
		var lag, gained int64
		behind, level := false, true
		for i := subtasks.From; i < subtasks.To; i++ {
			log, read := s.plan.tasks[i].Source.Log, s.inEffect(i)
			unread := log.Arrived(now) - read
			lowest := &l.lowest[i-subtasks.From]
			*lowest = min(*lowest, unread)
			lag += unread * s.plan.tasks[i].Weight
			gained += (unread - *lowest) * s.plan.tasks[i].Weight
			// A subtask that keeps up may still have one record in hand.
			level = level && unread <= 1
			behind = behind || log.Arrived(max(0, now-behindBy)) > read+1
		}
		l.Series = append(l.Series, LagPoint{millis(now), lag})
		l.Gained = append(l.Gained, LagPoint{millis(now), gained})
		if behind {
			l.CaughtUp = nil
		} else if level && l.CaughtUp == nil {
			l.CaughtUp = new(millis(now))
		}
	}
}

func (s *simulation) finishLag() {
	s.sampleLag()
	for _, l := range s.measures.lags {
		l.Start, l.End = l.Series[0].Records, l.Series[len(l.Series)-1].Records
		s.result.Lag[s.plan.Vertices[l.vertex].Name] = l.Lag
	}
}
