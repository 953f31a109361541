package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/ckptsim/ckptsim/internal/analysis/forecast"
	"github.com/ckptsim/ckptsim/internal/analysis/growth"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// recent is how many checkpoints describe the job's present.
const recent = 10

// DefaultTimeout is Flink's, which stands in where a log does not show the job's.
const DefaultTimeout = 10 * time.Minute

func (p past) namedTimeout() (time.Duration, string) {
	if p.timeout == 0 {
		return DefaultTimeout, "Flink's default timeout of " + units.Duration(DefaultTimeout)
	}
	if p.Timeout != 0 && p.timeout != p.Timeout { // the real job never had it
		return p.timeout, "the new timeout of " + units.Duration(p.timeout)
	}
	return p.timeout, "the timeout of " + units.Duration(p.timeout)
}

// pace is the usual time between two triggers, or 0.
func (p past) pace() time.Duration {
	var steps []time.Duration
	for i := max(1, len(p.Checkpoints)-recent); i < len(p.Checkpoints); i++ {
		if before, c := p.Checkpoints[i-1], p.Checkpoints[i]; before.At > 0 && c.ID == before.ID+1 {
			steps = append(steps, c.At.Sub(before.At))
		}
	}
	return cmp.Or(p.Interval, stats.Median(steps))
}

// gap is for the longest time in which no checkpoint completed.
func (p past) gap() []Finding {
	var longest time.Duration
	var from, previous observed.Time
	for _, c := range p.Checkpoints {
		if !c.Restorable() {
			continue
		}
		if gap := c.End().Sub(previous); previous > 0 && gap > longest && c.More == 0 {
			longest, from = gap, previous
		}
		previous = c.End()
	}
	goal := p.goals.gap(millis(p.pace())).Duration()
	if open := p.openGap(); open > goal || open > 0 && p.cannotTrigger() {
		why := "the goal is " + units.Duration(goal)
		if p.cannotTrigger() {
			why = "none can be triggered, as not all tasks are running"
		}
		return []Finding{fact(ObservedGap, Problems, "the real job has completed no checkpoint for %s: %s", units.Duration(open), why)}
	}
	if longest <= goal {
		return nil
	}
	return []Finding{fact(ObservedGap, Problems, "the real job completed no checkpoint for %s: the goal is %s; that was from %s on", units.Duration(longest), units.Duration(goal), from)}
}

// openGap runs from the last completed checkpoint, or else from the first attempt, to the end of the history.
func (p past) openGap() time.Duration {
	var from observed.Time
	switch {
	case p.last != nil:
		from = p.last.End()
	case p.Completed > 0:
	case len(p.Checkpoints) > 0:
		from = p.Checkpoints[0].At
	case len(p.Untriggered) > 0:
		from = p.Untriggered[0].At
	}
	if from == 0 || p.State.Ended() { // Until is then the time of the reading
		return 0
	}
	return p.Until.Sub(from)
}

// cannotTrigger reports whether the history ends in attempts that found tasks not running, for longer than a start takes.
func (p past) cannotTrigger() bool {
	const attempts, start = 3, 5 * time.Minute
	trailing := slices.DeleteFunc(slices.Clone(p.Untriggered), func(e observed.Event) bool {
		return e.Cause != observed.NotRunning || e.At == 0 || len(p.Checkpoints) > 0 && e.At < p.Checkpoints[len(p.Checkpoints)-1].At
	})
	return observed.Count(trailing) >= attempts && trailing[len(trailing)-1].At.Sub(trailing[0].At) > start
}

// Rise is a clause on a trend in the duration.
func Rise(t *growth.Trend) string {
	step := units.Millis(t.PerCheckpoint()) + " with each checkpoint"
	if t.PerCheckpoint() < 1 {
		step = units.Millis(t.PerSecond*(24*time.Hour).Seconds()) + " a day"
	}
	return fmt.Sprintf("from %s to %s in %s, now by %s", units.Millis(t.From), units.Millis(t.Now), units.Duration(t.Span()), step)
}

// SizeRise is a clause on a trend in the size.
func SizeRise(t *growth.Trend) string {
	return fmt.Sprintf("from %s to %s in %s, by %s a minute", units.Size(model.Bytes(t.From)), units.Size(model.Bytes(t.Now)), units.Duration(t.Span()), units.Size(model.Bytes(60*t.PerSecond)))
}

// Ahead says when a trend gets somewhere: in about 16 more checkpoints (16 min).
func Ahead(t *growth.Trend, after time.Duration) string {
	n := max(1, int64(units.Round(math.Round(float64(after)/float64(max(1, t.Pace))), 2)))
	if t.Last.Duration > t.Pace { // they come ever more seldom, so the pace gives no time
		return "in about " + units.Plural(n, "more checkpoint")
	}
	return fmt.Sprintf("in about %s (%s)", units.Plural(n, "more checkpoint"), forecast.About(millis(max(after, t.Pace))))
}

// growth is for trends that reach a limit or a goal within the horizon.
func (p past) growth() (all []Finding) {
	slower, larger := growth.OfDuration(p.History), growth.OfSize(p.History)
	limit, name := p.namedTimeout()
	if goal := p.goals.Duration.Duration(); goal > 0 && goal < limit {
		limit, name = goal, "the goal of "+units.Duration(goal)
	}
	if slower != nil {
		// Queues that are filling slow checkpoints down too, but only until they are full. So a rise
		// is trusted far ahead only if growing state explains it. Any other is a doubt if it is steep.
		const trusted = 10 // times the span for which it was seen
		after, status := slower.Reaches(float64(limit.Milliseconds())), Unknown
		if !slower.Early && (larger != nil || after/trusted <= slower.Span()) {
			status = Problems
		}
		f := fact(ObservedGrowth, status, "the real job's checkpoints reach %s %s, if they go on as they do: their duration has risen %s", name, Ahead(slower, after), Rise(slower))
		if after == 0 || p.timeout == p.Timeout && p.ExpiresNow() {
			f = fact(ObservedGrowth, status, "the real job's checkpoints have reached %s, and still get slower: their duration has risen %s", name, Rise(slower))
		}
		if larger != nil {
			f = fact(ObservedGrowth, status, "%s, and their size %s", f.clause, SizeRise(larger))
		}
		steep := slower.Now > 3*slower.From && slower.Now-slower.From > float64(millis(time.Second))
		if f.ofState = larger != nil; after <= p.goals.horizon() && (status == Problems || steep) {
			all = append(all, f)
		}
	}
	if larger != nil {
		all = append(all, p.stateGrowth(larger, limit, name, len(all) > 0)...)
	}
	return all
}

// stateGrowth is for a size that grows. It is a problem only under a goal for the size: nothing
// else says that the state will not stop growing in time.
func (p past) stateGrowth(t *growth.Trend, limit time.Duration, name string, durationsTell bool) (all []Finding) {
	add := func(status Status, after time.Duration, format string, args ...any) {
		if after <= p.goals.horizon() {
			f := fact(ObservedGrowth, status, "the real job's checkpoints keep growing: their size has risen %s; %s %s", SizeRise(t), fmt.Sprintf(format, args...), Ahead(t, after))
			f.ofState = true
			all = append(all, f)
		}
	}
	switch usual := stats.Median(p.durations(Enough)); {
	case p.goals.Size > 0 && t.Now < float64(p.goals.Size) && !t.Early && t.Reaches(float64(p.goals.Size)) <= p.goals.horizon():
		add(Problems, t.Reaches(float64(p.goals.Size)), "it reaches the goal of %s", units.Size(p.goals.Size))
	case p.InJobManager && t.Now < float64(hazard.MemoryLimit):
		add(Unknown, t.Reaches(float64(hazard.MemoryLimit)), "if one subtask holds it, it reaches the 5 MiB limit of the JobManager's storage")
	case !durationsTell && usual > 0:
		add(Unknown, t.Reaches(t.Now*float64(limit)/float64(usual)), "if their duration follows, it reaches %s", name)
	}
	return all
}

// durations are those of the last few completed checkpoints.
func (p past) durations(n int) (all []time.Duration) {
	for _, c := range slices.Backward(p.Checkpoints) {
		if c.Restorable() && len(all) < n && (!c.Cold() || len(all) == 0) {
			all = append(all, c.Duration)
		}
	}
	return all
}

// p90 is the larger of the whole history's and the present's, so that a long calm cannot hide
// a slow present. It leaves out a job's first checkpoints, if there are enough others.
func (p past) p90(value func(observed.Checkpoint) float64, counts func(observed.Checkpoint) bool) (p90 float64) {
	all := slices.DeleteFunc(slices.Clone(p.Checkpoints), func(c observed.Checkpoint) bool { return c.Savepoint || !counts(c) })
	if warm := slices.DeleteFunc(slices.Clone(all), observed.Checkpoint.Cold); len(warm) >= Enough {
		all = warm
	}
	for _, some := range [][]observed.Checkpoint{all, all[max(0, len(all)-recent):]} {
		var values, weights []float64
		for _, c := range some {
			values, weights = append(values, value(c)), append(weights, float64(1+c.More))
		}
		if stat.SortWeighted(values, weights); len(some) > 0 {
			p90 = max(p90, stat.Quantile(0.9, stat.Empirical, values, weights))
		}
	}
	return p90
}

func (p past) missedGoals() (all []Finding) {
	miss := func(kind Kind, figure, goal float64, format string, args ...any) {
		if goal > 0 && figure > goal {
			f := fact(kind, Problems, format, args...)
			f.figure, f.goal = figure, goal
			all = append(all, f)
		}
	}
	g := p.goals
	if g.Duration > 0 {
		slow := p.p90(func(c observed.Checkpoint) float64 { return float64(millis(c.Duration)) },
			func(c observed.Checkpoint) bool { return c.Restorable() || c.Failure == observed.Expired })
		miss(ObservedDuration, slow, float64(g.Duration), "the real job's p90 duration was %s", against(units.Millis(slow), units.Millis(g.Duration)))
	}
	if g.Size > 0 {
		size := p.p90(func(c observed.Checkpoint) float64 { return float64(c.Size) }, observed.Checkpoint.Restorable)
		miss(ObservedSize, size, float64(g.Size), "the real job's p90 size was %s", against(units.Size(model.Bytes(size)), units.Size(g.Size)))
	}
	if g.Recovery > 0 {
		var longest time.Duration
		for _, o := range p.outages() {
			longest = max(longest, p.recovery(o))
		}
		miss(ObservedRecovery, float64(millis(longest)), float64(g.Recovery), "the real job once took %s to recover: the goal is %s", OrMore(millis(longest), true), units.Millis(g.Recovery))
	}
	return all
}

// recovery is a lower bound, as Flink does not record when a job has caught up. It has not
// while tasks are starting, nor while its checkpoints are far slower than before the failure.
func (p past) recovery(o outage) time.Duration {
	const slow, noise = 3, 200 * time.Millisecond
	first, last := o[0], o[len(o)-1]
	if first.At == 0 {
		return 0
	}
	end := last.At.Add(last.Down)
	i := p.firstFrom(first.At)
	before := past{History: &observed.History{Checkpoints: p.Checkpoints[max(0, i-2*recent):i]}}
	usual := stats.Median(before.durations(recent))
	for _, c := range p.Checkpoints[i:min(len(p.Checkpoints), i+1000)] {
		if c.More > 0 || usual == 0 || c.Restorable() && c.Duration < slow*usual+noise {
			break
		} else if c.Restorable() {
			end = max(end, c.At)
		}
	}
	// Flink notices a lost TaskManager late, and checkpoints fail meanwhile.
	from := first.At
	for ; i > 0 && p.Checkpoints[i-1].More == 0 && !p.Checkpoints[i-1].Restorable() && first.At.Sub(p.Checkpoints[i-1].At) < heartbeat; i-- {
		if c := p.Checkpoints[i-1]; c.Failure != "" && p.causeOf(c) == observed.TaskManagerLost {
			from = min(from, c.End())
		}
	}
	return end.Sub(from)
}

// narrow is for checkpoints that complete, but with little time to spare.
func (p past) narrow() []Finding {
	timeout, name := p.namedTimeout()
	longest := slices.Max(append(p.durations(recent), 0))
	if float64(longest)*modelError <= float64(timeout) || p.timeout == 0 && longest > timeout ||
		slices.ContainsFunc(p.Checkpoints, func(c observed.Checkpoint) bool { return c.Failure == observed.Expired }) {
		return nil
	}
	f := fact(ObservedNarrow, Unknown, "the real job's checkpoints come too near %s: one of the last %d took %s", name, len(p.durations(recent)), units.Duration(longest))
	f.figure, f.goal = float64(millis(longest)), float64(millis(timeout))/modelError
	return []Finding{f}
}

// lags has a finding for each source that is behind, unless it is catching up.
func (p past) lags() (all []Finding) {
	for _, lag := range p.Lags {
		behind := fmt.Sprintf("its source %s is %s behind", units.Quote(lag.Source), units.Plural(lag.Records, "record"))
		switch {
		case !lag.Behind || lag.Change < 0:
		case lag.Change > 0:
			all = append(all, fact(ObservedLag, Problems, "the real job falls behind its input: %s, and that grows by %s", behind, units.Rate(units.Round(float64(lag.Change), 2))))
		case lag.Sampled:
			all = append(all, fact(ObservedLag, Unknown, "the real job may not keep up with its input: %s, and two readings show no clear change; give the cluster's URL with a longer --sample", behind))
		default:
			all = append(all, fact(ObservedLag, Unknown, "the real job may not keep up with its input: %s, and one reading does not tell whether that grows; give the cluster's URL", behind))
		}
	}
	return all
}
