package verdict

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// A run has settled when its tail shows nothing that still rises. The tail is the
// time after the warm-up and after the scenario's last event. It is cut into thirds.
//
// A queue fills during each slow checkpoint, stall or window, and empties after it. So
// only its low points show a trend, and each third must be long enough to have one:
//
//	records    /\    /\    /\         a, b and c are the lowest in each third.
//	      /\  /  \  /  \  /  \ c      Here they rise, so the job falls behind.
//	   /\/  \/    \/ b  \/
//	    a
//	  |---------|---------|---------|

// unsettled says why a run is too short to judge. It is the zero value for one that is not.
type unsettled struct {
	kind Kind
	why  string // a clause
	// rising says that the end is not in sight, so that a much longer run is worth its work.
	rising bool
	// needs is the least duration that can show the job settled.
	needs time.Duration
}

// lows are the low points of a queue in each third of the tail.
type lows struct {
	a, b, c model.LagPoint
	// swing is the most by which it exceeds its low point within one third.
	swing int64
	// peak is its high point in the last third, and earlierPeak that before.
	peak, earlierPeak int64
}

func lowsOf(series []model.LagPoint, from, to time.Duration) (l lows) {
	third := (to - from) / 3
	for i, low := range []*model.LagPoint{&l.a, &l.b, &l.c} {
		start, high := from+time.Duration(i)*third, int64(0)
		low.Records = math.MaxInt64
		for _, p := range series {
			if at := p.At.Duration(); at >= start && at <= start+third {
				if high = max(high, p.Records); p.Records < low.Records {
					*low = p
				}
			}
		}
		l.swing = max(l.swing, high-low.Records)
		l.earlierPeak, l.peak = max(l.earlierPeak, l.peak), high
	}
	return l
}

// steps are the rise from a to b, and from b to c.
func (l lows) steps() (first, second float64) {
	return float64(l.b.Records - l.a.Records), float64(l.c.Records - l.b.Records)
}

// slope is the mean rise in a second.
func (l lows) slope() model.Rate {
	return model.Rate(float64(l.c.Records-l.a.Records) / (l.c.At - l.a.At).Duration().Seconds())
}

// filling reports whether network buffers are. Full ones wander by a few percent, and
// those that fill and empty in turn reach no new peak.
func (l lows) filling(noise float64) bool {
	const wander, sudden = 0.05, 0.5
	if float64(l.peak) <= (1+wander)*float64(l.earlierPeak) {
		return false
	}
	first, _ := l.steps()
	level := float64(l.b.Records)
	return l.rises(noise+float64(wander*level)) && first > float64(wander*level) || l.rises(noise+float64(sudden*level))
}

// rises reports whether it still does in the last third. The samples may miss the very
// bottom of a wide swing, so a rise must be a fair part of that.
func (l lows) rises(noise float64) bool {
	const fairPart = 0.1
	_, second := l.steps()
	return second > max(noise, fairPart*float64(l.swing))
}

// growth is the slope of a queue that grows at an even pace, and so will not stop by itself.
// For any other it is 0.
func (l lows) growth(noise float64) model.Rate {
	const leastSecondStep = 0.6 // of the first
	if first, second := l.steps(); first > noise && second > max(noise, leastSecondStep*first) && 4*(first+second) > float64(l.swing) {
		return l.slope()
	}
	return 0
}

// noiseOf is the records by which a vertex's low points differ with no cause: those in
// its subtasks' hands, and those of a moment's flow.
func noiseOf(v model.Vertex, rate model.Rate) float64 {
	const moment = 20 * time.Millisecond
	return float64(2*v.Parallelism+2) + float64(float64(rate)*moment.Seconds())
}

const (
	// leastCycles is how often, in the tail, all that repeats must have done so.
	leastCycles = 3
	// leastTail is the share of the run that gives each third enough samples of the queues.
	leastTail = 0.25
	// saturated is the busy share of a subtask that has no time to spare.
	saturated = 0.99
	// elastic is the share of the time from which sync phases and commits can fill a subtask that
	// has time to spare: checkpoints then follow each other as fast as it can take them.
	elastic = 0.1
)

// findTrend sets Behind, and says whether the run has settled.
func (f *Figures) findTrend(job model.Job, result *model.Result, events schedule) {
	calm := max(events.last, lastDisturbance(result))
	from, to := max(job.Warmup, calm), job.Duration
	cycle := max(events.cycle, Period(job), f.Duration.Duration()+job.Checkpointing.MinPause)
	notYet := func(format string, args ...any) {
		// A longer run leaves out a quarter, so these are enough for it too.
		needs := max(calm+(leastCycles+1)*cycle, (leastCycles+2)*cycle, calm*3/2)
		f.unsettled = unsettled{kind: Unsettled, why: fmt.Sprintf(format, args...), needs: needs}
	}
	switch short := to-from < leastCycles*cycle || float64(to-from) < leastTail*float64(to); {
	case f.Dead || f.Restarts > 0:
	case f.period == 0:
		f.readTail(job, result, min(from, to/2))
	case f.Unfinished > 0:
		notYet("a checkpoint is still not done after %s", units.Millis(f.Unfinished))
	case short && calm > job.Warmup:
		notYet("it ends too soon after the scenario's last event, at %s", units.Duration(calm))
	case f.GapCutShort:
		notYet("no checkpoint has completed in the last %s", units.Millis(f.Gap))
	case short && cycle == events.cycle:
		notYet("a window or a stall comes only every %s", units.Duration(cycle))
	case short || f.Measured == 0:
		notYet("too few checkpoints complete after the warm-up")
	default:
		f.readTail(job, result, from)
	}
}

// lastDisturbance is when the last savepoint or recovery was over, or the run cut it short.
func lastDisturbance(result *model.Result) time.Duration {
	var last model.Millis
	for _, r := range result.Recoveries {
		last = max(last, r.At+max(r.Replay, r.Drain))
	}
	for _, c := range result.Checkpoints {
		if c.Type == model.TypeSavepoint {
			last = max(last, summary.End(c))
		}
	}
	return last.Duration()
}

// sum adds queues up, at the moments of the one with the fewest samples. Records move
// from one to the next as each gets full, so the sum can grow steadily while none of them does.
func sum(queues [][]model.LagPoint) []model.LagPoint {
	total := slices.Clone(slices.MinFunc(queues, func(a, b []model.LagPoint) int { return len(a) - len(b) }))
	for i := range total {
		total[i].Records = 0
		for _, q := range queues {
			at, _ := slices.BinarySearchFunc(q, total[i].At, func(p model.LagPoint, at model.Millis) int { return cmp.Compare(p.At, at) })
			total[i].Records += q[min(at, len(q)-1)].Records
		}
	}
	return total
}

// trend is what the tail shows of one pipeline. Each is read by itself, so that the
// noise of a large one does not hide a small one that falls behind.
type trend struct {
	filling, lagging string // vertices
	stuck            string // a vertex that has no time to spare, and works no lag off
	behind           model.Rate
}

func trendOf(pipeline []model.Vertex, job model.Job, result *model.Result, from time.Duration) (t trend) {
	var full string                  // a vertex
	var inLogs, inBuffers model.Rate // the steady growth of single queues
	var queues [][]model.LagPoint    // of records that have arrived at a rate
	var allNoise float64
	var arriving model.Rate
	paced := summary.Paced(job)
	for _, v := range pipeline {
		arriving += lastRate(v)
		isPaced := slices.Contains(paced, v.Name)
		if isPaced && result.Vertices[v.Name].Busiest >= saturated {
			full = v.Name
		}
		if queue, ok := result.Queues[v.Name]; ok {
			l, noise := lowsOf(queue.Series, from, job.Duration), noiseOf(v, result.Throughput[v.Name])
			if l.filling(noise) {
				t.filling = v.Name
			}
			if isPaced {
				queues, allNoise = append(queues, queue.Series), allNoise+noise
				inBuffers += l.growth(noise)
			}
		} else if lag, ok := result.Lag[v.Name]; ok {
			l, noise := lowsOf(lag.Gained, from, job.Duration), noiseOf(v, lastRate(v))
			if l.rises(noise) {
				t.lagging = v.Name
			}
			queues, allNoise = append(queues, lag.Series), allNoise+noise
			inLogs += l.growth(noise)
		}
	}
	var all lows
	if len(queues) > 0 {
		all = lowsOf(sum(queues), from, job.Duration)
	}
	// A lag that grows while buffers fill may stop when they are full, unless a subtask has no time left.
	// And one that grows while a backlog elsewhere shrinks faster may stop when that is gone.
	switch {
	case all.c.Records < all.a.Records:
	case t.filling == "" && inLogs > 0:
		t.behind = inLogs
	case full != "":
		t.behind = cmp.Or(all.growth(allNoise), inLogs+inBuffers)
	}
	if t.behind = min(t.behind, arriving); -all.slope() <= (1-saturated)*arriving {
		t.stuck = full
	}
	return t
}

func (f *Figures) readTail(job model.Job, result *model.Result, from time.Duration) {
	var all trend
	var most model.Rate
	for _, pipeline := range job.Pipelines() {
		t := trendOf(pipeline, job, result, from)
		all = trend{cmp.Or(all.filling, t.filling), cmp.Or(all.lagging, t.lagging), cmp.Or(all.stuck, t.stuck), all.behind + t.behind}
		if t.behind > most {
			most, f.Busiest = t.behind, busiest(pipeline, result)
		}
	}
	f.Behind = model.Rate(units.Round(float64(all.behind), 3))

	rises := func(format string, args ...any) {
		f.unsettled = unsettled{kind: Unsettled, why: fmt.Sprintf(format, args...), rising: true}
	}
	switch {
	case all.filling != "":
		rises("the queues before %s are still filling", all.filling)
	case all.lagging != "" && f.Behind == 0:
		rises("the lag of %s is still rising", all.lagging)
	case !job.Grows() && slowingDown(summary.Since(result.Checkpoints, from)): // else the forecast follows them
		rises("checkpoints are still getting slower")
	case all.stuck != "" && f.Behind == 0 && f.blocked < elastic:
		f.unsettled = unsettled{kind: AtCapacity, why: fmt.Sprintf("a subtask of %s is busy all the time, so any delay stays as lag", all.stuck)}
	}
}

// slowingDown reports whether some checkpoints take ever longer: each of the last third longer
// than all of the first, at a pace that is not dying down. Even a slow pace ends at the timeout.
func slowingDown(checkpoints []model.Checkpoint) bool {
	const leastRise, noise = 0.005, model.Millis(10)
	n := len(checkpoints) / 3
	if n == 0 {
		return false
	}
	last := checkpoints[len(checkpoints)-n:]
	early, middle, late := summary.SpreadOf(checkpoints[:n], durationOf), summary.SpreadOf(checkpoints[n:len(checkpoints)-n], durationOf), summary.SpreadOf(last, durationOf)
	rise := late.P50 - early.P50
	return rise > max(noise, leastRise*early.P50) && late.P50-middle.P50 > rise/4 && middle.P50 >= early.P50 &&
		!slices.ContainsFunc(last, func(c model.Checkpoint) bool { return c.Duration <= early.Max })
}
