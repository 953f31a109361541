package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// mostSeries keeps a large grid from filling the screen.
const mostSeries = 12

// Best says, in a line for each variant, which value of a key copes best with the failures of a
// finished sweep. The key is the interval if that is varied, and else the last one that is. Each
// combination of the other keys gets its own line. There are none if no run fails.
func (s *Sweep) Best(rows Rows) (lines []string) {
	key := s.judgedKey()
	if key < 0 || !rows.Fail() {
		return nil
	}
	all := s.seriesOf(rows, key)
	crowned := false
	for _, series := range all[:min(len(all), mostSeries)] {
		sentences, hasBest := series.judge()
		lines, crowned = append(lines, series.name+strings.Join(sentences, " ")), crowned || hasBest
	}
	if more := len(all) - mostSeries; more > 0 {
		lines = append(lines, fmt.Sprintf("That leaves out %d more; pick a --variant, or vary fewer keys.", more))
	}
	switch {
	case rows.Expected():
		lines = append(lines, "These figures are expected, not counted, since a run meets too few random failures. "+
			"They come from a run without those, and from the mean recovery.")
	case !crowned:
	case !slices.ContainsFunc(rows, func(r Row) bool { return r.random != nil }):
		lines = append(lines, "That holds for the times at which these runs fail. For failures at any time, set mean-time-between-failures.")
	case s.Seeds == 1:
		lines = append(lines, "With one seed, that may be luck; add --seeds 10.")
	}
	return lines
}

// judgedKey is a position in Axes, or -1.
func (s *Sweep) judgedKey() int {
	key := -1
	for n, axis := range s.Axes {
		if len(axis.Values) > 1 && axis.Key != "seed" && (key < 0 || !s.Axes[key].isInterval()) {
			key = n
		}
	}
	return key
}

func (a Axis) isInterval() bool {
	option, ok := a.option()
	return ok && option.Key == flinkconf.KeyInterval
}

// series is the runs that differ only in one key, and in their seeds.
type series struct {
	name           string // starts its line
	axis           Axis
	points         []Rows // by the key's value
	expected       bool
	useful, behind Metric
}

func (s *Sweep) seriesOf(rows Rows, key int) (all []*series) {
	expected := rows.Expected()
	useful, behind := rows.Tolls()
	byName := map[string]*series{}
	for _, row := range rows {
		name := ""
		if len(s.Variants) > 1 {
			name = s.Variants[row.Variant] + ": "
		}
		for n, set := range s.Axes.Overrides(row.Point) {
			if n != key && len(s.Axes[n].Values) > 1 {
				name += set + ": "
			}
		}
		if byName[name] == nil {
			byName[name] = &series{name, s.Axes[key], make([]Rows, len(s.Axes[key].Values)), expected, useful, behind}
			all = append(all, byName[name])
		}
		at := &byName[name].points[row.Point[key]]
		*at = append(*at, row)
	}
	return all
}

// yardstick is what the values are ranked by.
type yardstick struct {
	Metric
	name, best string
	sign       float64 // 1 if more is better
	// blur is the share by which two figures can differ for no cause.
	blur float64
}

func (s *series) judge() (sentences []string, hasBest bool) {
	rows := slices.Concat(s.points...)
	if !rows.Fail() {
		return []string{"No run fails."}, false
	}
	cost, priced := s.checkpointCost()
	y := yardstick{s.useful, "useful work", "most", 1, s.blur(cost)}
	paced := slices.ContainsFunc(rows, func(r Row) bool { t, _ := r.toll(s.expected); return r.paced && t.keepsUp })
	if paced {
		const polling = 0.03 // a recovery is timed to about a hundredth
		y = yardstick{s.behind, "time behind", "least", -1, polling}
		sentences = []string{"The job has a rate and catches up, so failures cost it time behind, not useful work."}
	}

	var known []int
	var unknown []string
	_, order := s.axis.Positions()
	for _, i := range order {
		if s.points[i].Band(y.Metric).N > 0 {
			known = append(known, i)
		} else {
			unknown = append(unknown, s.axis.Values[i])
		}
	}
	if len(known) > 1 {
		var ranking []string
		ranking, hasBest = s.rank(y, known)
		sentences = append(sentences, ranking...)
	}
	if len(unknown) > 0 {
		sentences = append(sentences, fmt.Sprintf("No recovery could be measured at %s; a run must be long enough to complete a checkpoint.", words.SomeOf(unknown)))
	}
	if priced && !paced {
		sentences = append(sentences, cost.youngDaly())
	}
	return sentences, hasBest
}

// blur is that of the useful work. A run's count of records is off by up to a checkpoint's cost,
// and by the buffers that are being filled, which are at most a third of what waits in a job.
func (s *series) blur(cost checkpointCost) float64 {
	blur := 0.0001
	if !s.expected {
		blur = 0.01 // a small shift of one failure changes a count by as much
	}
	for _, row := range slices.Concat(s.points...) {
		blur = max(blur, (cost.seconds+row.Latency.P50.Duration().Seconds()/3)/row.window.Seconds())
	}
	return blur
}

// rank takes the values that have a figure, in their order.
func (s *series) rank(y yardstick, known []int) (sentences []string, hasBest bool) {
	mean := func(i int) float64 { return s.points[i].Band(y.Metric).Mean }
	byMerit := func(a, b int) int { return cmp.Compare(y.sign*mean(a), y.sign*mean(b)) }
	best := slices.MaxFunc(known, byMerit)
	at := slices.Index(known, best)
	others := slices.Delete(slices.Clone(known), at, at+1)

	evidence := "these runs"
	if seeds := len(s.points[best]); seeds > 1 {
		evidence = fmt.Sprintf("these %d seeds", seeds)
	}
	var tied []string
	for _, i := range others {
		if !y.tells(s.points[best], s.points[i]) {
			tied = append(tied, s.axis.Values[i])
		}
	}
	if len(tied) == len(others) {
		return []string{fmt.Sprintf("As far as %s show, %s makes no difference to the %s.", evidence, s.axis.Key, y.name)}, false
	}

	neighbours := []int{slices.MaxFunc(others, byMerit)}
	if s.axis.Sized() {
		neighbours = others[max(0, at-1):min(len(others), at+1)]
	}
	var beside []string
	for _, i := range neighbours {
		beside = append(beside, y.against(mean(i), mean(best))+" at "+s.axis.Values[i])
	}
	sentences = []string{fmt.Sprintf("The %s %s is at %s=%s: %s (%s).",
		y.best, y.name, s.axis.Key, s.axis.Values[best], y.format(mean(best)), strings.Join(beside, ", "))}
	if len(tied) > 0 {
		sentences = append(sentences, fmt.Sprintf("But %s do not tell it from %s.", evidence, words.SomeOf(tied)))
	}
	if s.axis.Sized() && (at == 0 || at == len(others)) {
		sentences = append(sentences, "It is at an end of the range, so the best may lie beyond it.")
	}
	return sentences, true
}

// tells reports whether one value is better than another by more than chance. Their rows pair off by seed.
func (y yardstick) tells(better, worse Rows) bool {
	var leads []float64
	for i := range min(len(better), len(worse)) {
		a, hasA := y.Of(better[i])
		if b, hasB := y.Of(worse[i]); hasA && hasB {
			leads = append(leads, y.sign*(a-b))
		}
	}
	lead := summary.SignedBandOf(leads)
	return lead.Low > 0 && lead.Mean > y.blur*better.Band(y.Metric).Mean
}

func (y yardstick) format(v float64) string {
	if y.Unit == summary.PerSecond {
		return y.Unit.Format(v)
	}
	return y.Unit.Format(v) + " a day"
}

// against gives useful work as a shortfall, which its three digits could hide.
func (y yardstick) against(v, best float64) string {
	if y.Unit == summary.PerSecond {
		return units.Number(units.Round(100*(best-v)/best, 2)) + "% less"
	}
	return y.Unit.Format(v)
}
