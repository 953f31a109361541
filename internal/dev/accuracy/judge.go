package accuracy

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/stats"
)

const (
	relativeTolerance = 0.1
	// farOff is a distance in tolerances. A figure further off suggests a missing mechanism.
	farOff = 3
)

// floors are the least tolerances. Two recordings of a run often differ by as much.
var floors = map[Unit]float64{Millis: 40, Bytes: 16384, Count: 1.5, Rate: 1}

// Verdict compares one figure of a run with Flink's.
type Verdict struct {
	Figure    Figure
	Got, Want float64 // medians over the repeats; Want is Flink's
	Tolerance float64
}

// Off is the distance from Flink's value, in tolerances.
func (v Verdict) Off() float64 { return math.Abs(v.Got-v.Want) / v.Tolerance }

// Matches reports whether the figure is within its tolerance.
func (v Verdict) Matches() bool { return v.Off() <= 1 }

// Judge gives a verdict on each figure that counts: the headline ones, and the
// others where either side is above the floor. The job's figures come first.
func Judge(ours, flink []Figures) []Verdict {
	all := Figures{}
	for _, repeat := range slices.Concat(ours, flink) {
		maps.Copy(all, repeat)
	}
	var verdicts []Verdict
	for _, f := range slices.SortedFunc(maps.Keys(all), compareFigures) {
		got, want := Median(ours, f), Median(flink, f)
		if f.Headline() || max(got, want) > floors[f.Unit] {
			tolerance := max(relativeTolerance*want, floors[f.Unit], usualSpread(column(flink, f)))
			verdicts = append(verdicts, Verdict{f, got, want, tolerance})
		}
	}
	return verdicts
}

func compareFigures(a, b Figure) int {
	return cmp.Or(cmp.Compare(a.Vertex, b.Vertex), cmp.Compare(a.Name, b.Name))
}

// usualSpread is the range of values without the one farthest from their median.
func usualSpread(values []float64) float64 {
	if len(values) < 2 {
		return 0
	}
	middle := stats.Median(values)
	usual := slices.SortedStableFunc(slices.Values(values), func(a, b float64) int {
		return cmp.Compare(math.Abs(a-middle), math.Abs(b-middle))
	})[:len(values)-1]
	return slices.Max(usual) - slices.Min(usual)
}

// Run is one variant of one scenario, judged.
type Run struct {
	Scenario, Variant string
	Verdicts          []Verdict
}

func (r Run) String() string { return r.Scenario + "/" + r.Variant }

// Verdict gives the verdict on f, if f counted.
func (r Run) Verdict(f Figure) (Verdict, bool) {
	i := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Figure == f })
	if i < 0 {
		return Verdict{}, false
	}
	return r.Verdicts[i], true
}

// Misses gives the verdicts that are outside their tolerance.
func (r Run) Misses() []Verdict {
	return slices.DeleteFunc(slices.Clone(r.Verdicts), Verdict.Matches)
}

// Matches reports whether all of the headline figures match.
func (r Run) Matches() bool {
	return !slices.ContainsFunc(r.Misses(), func(v Verdict) bool { return v.Figure.Headline() })
}

// FarOff reports whether a headline figure or a throughput is off by over three tolerances.
func (r Run) FarOff() bool {
	return slices.ContainsFunc(r.Verdicts, func(v Verdict) bool {
		return v.Off() > farOff && (v.Figure.Headline() || v.Figure.Unit == Rate)
	})
}
