package advise

import (
	"slices"
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers that say when checkpoints start, and when they are given up.

// risingTimes are a few round times between two bounds, each at least three
// times the one before.
func risingTimes(least, most time.Duration) (times []time.Duration) {
	const count = 3
	for _, d := range roundTimes {
		if d >= least && d <= most && len(times) < count {
			times, least = append(times, d), 3*d
		}
	}
	return times
}

const noFaster = "Checkpoints are no faster for it: they are only given time to finish."

const timeoutLever = "timeout"

// mayExpire reports whether a trial's checkpoints expire, or may do so on another seed.
func mayExpire(t *trial) bool {
	ofTimeout := func(f verdict.Finding) bool { return f.Kind == verdict.CheckpointsFail || f.Kind == verdict.Narrow }
	if slices.ContainsFunc(t.worstCases(), func(f verdict.Figures) bool { return f.Longest >= f.Timeout }) {
		return true
	}
	limit, outgrows := t.figures.Ahead.First()
	return outgrows && limit.Kind == forecast.Timeout || t.figures.Longest >= t.figures.Timeout/2 || t.figures.ExpiredInRecovery > 0 || t.verdict != nil && slices.ContainsFunc(t.verdict.Findings, ofTimeout)
}

func timeout(job model.Job) *lever {
	l := &lever{name: timeoutLever, caveats: lines(noFaster), suits: mayExpire}
	for _, d := range longerTimeouts(job) {
		l.add("raise the checkpoint timeout to "+units.Duration(d), timeOption(flinkconf.KeyTimeout, d))
	}
	return l
}

func longerTimeouts(job model.Job) []time.Duration {
	now := job.Checkpointing.Timeout
	times := risingTimes(3*now, slices.Max(roundTimes))
	// A longer one than this is withheld from a job that writes to Kafka.
	safe := hazard.BrokerLimit
	for _, v := range job.Vertices {
		if limit, ok := hazard.TransactionLimit(v); ok {
			safe = min(safe, limit)
		}
	}
	if i, found := slices.BinarySearch(times, safe); now < safe && !found && i < len(times) && (i == 0 || safe < hazard.BrokerLimit) {
		times = slices.Insert(times, i, safe)
	}
	return times
}

// tolerance meets no goal, as checkpoints still fail. It can make a nearest miss
// that at least stops restarting.
func tolerance(job model.Job, figures summary.Summary) *lever {
	l := &lever{name: "tolerance", caveats: lines("The job stays up, but commits no output, and a restart goes far back.")}
	if n := job.Checkpointing.TolerableFailures; figures.Failed > n && n < 1_000_000 {
		more := strconv.Itoa(max(100, 10*n))
		l.add("tolerate "+more+" failed checkpoints in a row", option(flinkconf.KeyTolerable, more))
	}
	return l
}

const fewerCheckpoints = "Exactly-once sinks then commit later, and a restart does more work again."

// crowded reports whether a trial's checkpoints take the job's time, or wait for
// each other. Fewer checkpoints could otherwise only miss a slow moment by luck.
func (s *search) crowded(t *trial) bool {
	if cause := s.now.why.Cause; cause == explain.Commit || cause == explain.EarlierCheckpoint {
		return true
	}
	if s.passes(hazard.IDRequests)(t) {
		return true
	}
	f := t.figures
	atCapacity := s.finds(t, verdict.AtCapacity)
	if atCapacity && f.Duration.Duration() >= verdict.Period(t.job) {
		return true
	}
	return f.Restarts == 0 && s.free != nil && (s.shareOfFree(f) < keptShare || f.Behind > 0 && !s.lacksCapacity())
}

// longestPeriod is the most time between two checkpoints that meets the goal, and
// that leaves the run a few checkpoints to measure.
func (s *search) longestPeriod() time.Duration {
	const leastCheckpoints = 3
	if s.now.figures.Shortened() != "" { // the real job's period is longer than any that this run can try
		return 0
	}
	return min(s.Goals.Gap.Duration()*9/10, (s.job.Duration-s.job.Warmup)/leastCheckpoints)
}

// longerPause gives the job time to work between checkpoints that follow each
// other at once, which a longer interval does not guarantee.
func (s *search) longerPause() *lever {
	l := &lever{name: "pause", caveats: lines(fewerCheckpoints), suits: s.crowded}
	c, slowest := s.job.Checkpointing, s.now.figures.Longest.Duration()
	// A pause that ends before the next trigger changes nothing.
	for _, d := range risingTimes(max(2*c.MinPause, slowest/4, c.Interval-slowest), s.longestPeriod()) {
		l.add("pause "+units.Duration(d)+" between checkpoints", timeOption(flinkconf.KeyMinPause, d))
	}
	return l
}

func (s *search) longerInterval() *lever {
	l := &lever{name: "longer interval", caveats: lines(fewerCheckpoints), suits: s.crowded}
	for _, d := range risingTimes(verdict.Period(s.job)*3/2, s.longestPeriod()) {
		l.add("take a checkpoint only every "+units.Duration(d), timeOption(flinkconf.KeyInterval, d))
	}
	return l
}

// shorterPeriod closes a gap that is too long. It also makes each checkpoint
// smaller, where its work is what has piled up since the last one.
func (s *search) shorterPeriod() *lever {
	c := s.job.Checkpointing
	l := &lever{name: "shorter interval", caveats: lines("More checkpoints mean more files and commits, and more load on the storage.")}
	l.suits = func(t *trial) bool {
		f := t.figures
		return s.timeLimit(t) > 0 || s.slowToRecover(t) || f.Gap > s.Goals.Gap && f.Gap-millis(verdict.Period(t.job)) < s.Goals.Gap || !s.meets(t) && pilesUp(t.job)
	}
	if s.now.figures.Shortened() != "" { // any interval under the scenario's would be far shorter than the real job needs
		return l
	}
	// Checkpoints more often than this are seldom wanted, whatever the figures say.
	const shortest = time.Second
	most := min(verdict.Period(s.job)/2, s.Goals.Gap.Duration()*9/10)
	if limit := s.timeLimit(s.now); limit > 0 {
		most = min(most, limit/2) // the rest is for the checkpoint itself
	}
	if s.slowToRecover(s.now) { // what is redone, and so most of a recovery, goes with the interval
		most = min(most, max(shortest, time.Duration(float64(verdict.Period(s.job))/s.recoveryRatio(s.now))))
	}
	for _, d := range slices.Backward(roundTimes) {
		if d > most || d < min(shortest, s.Goals.Gap.Duration()/4) || len(l.settings) == 3 {
			continue
		}
		var changes []change
		if c.Interval > d {
			changes = append(changes, timeOption(flinkconf.KeyInterval, d))
		}
		if c.MinPause > d/2 {
			changes = append(changes, timeOption(flinkconf.KeyMinPause, d/2))
		}
		l.add("take a checkpoint every "+units.Duration(d), changes...)
		most = d / 2
	}
	return l
}

// pilesUp reports whether some work of a job's checkpoints grows with the interval.
func pilesUp(job model.Job) bool {
	return slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool {
		return v.SyncPerRecord > 0 || v.Batch != nil || v.Bundle != nil ||
			v.State.Changed != nil && (job.Checkpointing.Incremental || v.State.Flush > 0)
	})
}
