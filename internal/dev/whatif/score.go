// Package whatif measures how well an imported job predicts its other settings: against
// recordings of real Flink (recorded.go), and against random jobs whose truth is known (random.go).
package whatif

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/stats"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Case is one import under one other setting.
type Case struct {
	Label       string
	Ours, Truth []expected.Means // by seed, and by recording
	Expected    *expected.Expected
}

const seeds = 3

// simulate runs a scenario with some overrides on each seed.
func simulate(ctx context.Context, scenario []byte, sets []string) (all []expected.Means, ranges *expected.Expected, err error) {
	loaded, err := loader.Load(loader.File{Data: scenario}, loader.Options{Set: sets})
	if err != nil {
		return nil, nil, err
	}
	v := loaded.Variants[0]
	for v.Job.Seed = 1; v.Job.Seed <= seeds; v.Job.Seed++ {
		result, err := model.Run(ctx, v.Job, model.Options{})
		if err == nil && v.Job.Seed == 1 {
			ranges, err = expected.Of(ctx, v, result, model.Options{})
		}
		if err != nil {
			return nil, nil, err
		}
		all = append(all, expected.MeansOf(v.Job, result))
	}
	return all, ranges, nil
}

// figure is one of a case's three.
type figure struct {
	name                 string
	got, want, low, high float64
	floor, spread        float64
}

func figureOf[T ~float64](c Case, name string, floor float64, r expected.Range[T], of func(expected.Means) T) figure {
	truths := num.Map(c.Truth, of)
	return figure{
		name, float64(stats.Median(num.Map(c.Ours, of))), float64(stats.Median(truths)), float64(r.Low), float64(r.High),
		floor, float64(slices.Max(truths) - slices.Min(truths)),
	}
}

func (c Case) figures() []figure {
	return []figure{
		figureOf(c, "duration (ms)", 100, c.Expected.Duration, func(m expected.Means) model.Millis { return m.Duration }),
		figureOf(c, "persisted bytes", 64<<10, c.Expected.Persisted, func(m expected.Means) expected.MeanBytes { return m.Persisted }),
		figureOf(c, "sink rate", 1, c.Expected.SinkRate, func(m expected.Means) model.Rate { return m.SinkRate }),
	}
}

// off is in tolerances: a fifth, the figure's floor or the truth's own spread, whichever is largest.
func (f figure) off() float64 { return math.Abs(f.got-f.want) / max(0.2*f.want, f.floor, f.spread) }

func (f figure) held() bool { return f.low-f.floor/2 <= f.want && f.want <= f.high+f.floor/2 }

// Score sums some cases up.
type Score struct {
	Cases, FarOff int
	// Match is the share whose figures are all within tolerance, and Hold that of the figures that are in their range.
	Match, Hold float64
	// These are of the durations over 400 ms: the median error, the median of high over low, and how much
	// lower the ranges' interval score is than that of the best fixed factor around the same figures.
	Error, Width, Skill float64
	Misses              []string
}

// Sum scores some cases.
func Sum(cases []Case) Score {
	const slow, farOff = 400, 3
	s := Score{Cases: len(cases)}
	var long []figure
	for _, c := range cases {
		all := c.figures()
		worst := slices.MaxFunc(all, func(a, b figure) int { return cmp.Compare(a.off(), b.off()) })
		s.Hold += float64(len(num.Filter(all, figure.held))) / float64(len(all)*len(cases))
		if worst.off() <= 1 {
			s.Match += 1 / float64(len(cases))
		} else {
			s.Misses = append(s.Misses, fmt.Sprintf("%s: %s %.0f, in a range of %.0f to %.0f, against %.0f", c.Label, worst.name, worst.got, worst.low, worst.high, worst.want))
			s.FarOff += num.Pick(worst.off() > farOff, 1, 0)
		}
		if all[0].want > slow {
			long = append(long, all[0])
		}
	}
	s.Error = stats.Median(num.Map(long, func(f figure) float64 { return math.Abs(f.got/f.want - 1) }))
	s.Width = stats.Median(num.Map(long, func(f figure) float64 { return f.high / max(f.low, 1) }))
	fixed := math.Inf(1)
	for factor := 1.02; factor < 50; factor *= 1.02 {
		fixed = min(fixed, num.Sum(num.Map(long, func(f figure) float64 { return intervalScore(f.got/factor, f.got*factor, f.want) })))
	}
	s.Skill = 1 - num.Ratio(num.Sum(num.Map(long, func(f figure) float64 { return intervalScore(f.low, f.high, f.want) })), fixed)
	return s
}

// intervalScore is that of a range for nine times in ten, on a log scale: its width, and twenty times any miss.
func intervalScore(low, high, truth float64) float64 {
	low, high, truth = math.Log(max(low, 1)), math.Log(max(high, 1)), math.Log(max(truth, 1))
	return high - low + 20*max(0, low-truth, truth-high)
}

// Heading is that of a Markdown table of rows.
const Heading = "| Jobs | What-ifs | Match | Far off | Median error | Ranges hold | Width | Skill |\n| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |\n"

// Row is the score in that table.
func (s Score) Row(jobs string) string {
	return fmt.Sprintf("| %s | %d | %s | %d | %s | %s | %.2f | %.2f |\n", jobs, s.Cases, units.Percent(s.Match), s.FarOff, units.Percent(s.Error), units.Percent(s.Hold), s.Width, s.Skill)
}
