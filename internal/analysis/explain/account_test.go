package explain_test

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These checks read a step's sentence as a person with a calculator would.

const (
	aTime  = `([\d.]+ (?:ns|us|ms|s|min|h))\b`
	aCount = `([\d,]+)`
)

var (
	// bottleneckAside is about another subtask, and over another time.
	bottleneckAside = regexp.MustCompile(`(by \S+) \([^)]*\)`)
	products        = []*regexp.Regexp{
		regexp.MustCompile(aCount + ` records?\b[^;]*?\(` + aTime + ` a record`),
		regexp.MustCompile(`(?:fired|made|flushed|sent) ` + aCount + ` \w+ at ` + aTime + ` each`),
	}
	amounts = regexp.MustCompile(`(?:backpressured for|stalled for|blocked for|which costs|to do) ` + aTime)
	account = regexp.MustCompile(`spent ([^;]*)`)
	anyTime = regexp.MustCompile(aTime)
)

func readTime(text string) float64 {
	d, _ := units.ParseDuration(text)
	return float64(d)
}

// addsUp checks that the parts of a wait for a thread come to its length, within a tenth.
func addsUp(s explain.Step) error {
	ofThread := s.Cause.Queued() || slices.Contains(threadCauses, s.Cause) && s.Phase != explain.PhaseSync && s.Phase != explain.PhaseAck
	if !ofThread || s.Duration.Duration() < 50*time.Microsecond { // steps are rounded to a microsecond
		return nil
	}
	why := bottleneckAside.ReplaceAllString(s.Why, "$1")
	var sum float64
	for _, product := range products {
		for _, m := range product.FindAllStringSubmatch(why, -1) {
			count, _ := strconv.ParseFloat(strings.ReplaceAll(m[1], ",", ""), 64)
			sum += count * readTime(m[2])
		}
	}
	for _, m := range amounts.FindAllStringSubmatch(why, -1) {
		sum += readTime(m[1])
	}
	for _, part := range anyTime.FindAllString(account.FindString(why), -1) {
		sum += readTime(part)
	}
	if wait := float64(s.Duration.Duration()); math.Abs(sum-wait) > wait/10 {
		return fmt.Errorf("the parts of %v come to %v", s.Duration.Duration(), time.Duration(sum))
	}
	return nil
}

// apart finds the times of a summary that a reader adds up. One after "of that wait" or "which" is inside another.
var apart = regexp.MustCompile(`(?:waited|\] took|had spent|also spent|; it spent|path add|\) adds) ` + aTime)

// fitsItsWhole checks that those come to no more than the checkpoint, but for their rounding.
func fitsItsWhole(e *explain.Explanation) error {
	var sum float64
	for _, m := range apart.FindAllStringSubmatch(e.Summary, -1) {
		sum += readTime(m[1])
	}
	if whole := e.Duration.Duration(); sum > 1.01*float64(whole)+float64(time.Microsecond) {
		return fmt.Errorf("the parts of %v come to %v", whole, time.Duration(sum))
	}
	return nil
}

var threadCauses = []explain.Cause{
	explain.BlockedThread, explain.Timers, explain.LongRecord, explain.Stall, explain.Sync, explain.Recovery,
	explain.AsyncQueue, explain.Flush, explain.FullBatch, explain.Commit, explain.CheckpointLock, explain.BufferCost,
}

// checkRecovery holds the cause to the run's own record of its recoveries. Only
// restored data can make an unaligned barrier wait for many records.
func checkRecovery(t rapid.TB, result *model.Result, c model.Checkpoint, e *explain.Explanation) {
	draining := slices.ContainsFunc(result.Recoveries, func(r model.Recovery) bool {
		const marker = 100 // the markers follow the last restored record by a little
		return r.At <= c.Trigger && (!r.Finished || c.Trigger <= r.At+max(r.Drain, r.Replay)+marker)
	})
	for _, s := range e.Steps {
		if s.Cause == explain.Recovery && !draining {
			t.Fatalf("checkpoint %d came after the recoveries %+v: %s", c.ID, result.Recoveries, s.Why)
		}
		if m := products[0].FindStringSubmatch(s.Why); s.Cause == explain.LongRecord && draining && m != nil && len(m[1]) > 1 {
			t.Fatalf("checkpoint %d came during a recovery: %s", c.ID, s.Why)
		}
	}
}
