package accuracy

import (
	"fmt"
	"math"

	"github.com/ckptsim/ckptsim/model"
)

// experimentScenario is our job for DaemonforY's experiment, whose own parameters are unpublished.
const experimentScenario = "slow-keyed"

// span is the least and the greatest of some values.
type span struct{ least, most float64 }

// experiment is what DaemonforY published for Flink 2.3.0, in ms and in bytes.
// The article's KB are taken as 1,000 bytes.
var experiment = []struct {
	variant        string
	duration, size span
}{
	{"aligned", span{2742, 3290}, span{5714, 5714}},
	{"unaligned", span{20, 45}, span{595_000, 666_000}},
	{"timeout", span{1014, 1023}, span{329_000, 410_000}},
}

func durationOf(c model.Checkpoint) float64 { return float64(c.Duration) }
func sizeOf(c model.Checkpoint) float64     { return float64(c.SizeBytes) }

// spanOf covers a figure of every checkpoint that completed after the warm-up, in any of the results.
func (t Trial) spanOf(results []*model.Result, of func(model.Checkpoint) float64) span {
	s := span{math.Inf(1), math.Inf(-1)}
	for _, result := range results {
		for _, c := range steady(result, t.Duration) {
			s = span{min(s.least, of(c)), max(s.most, of(c))}
		}
	}
	return s
}

// in prints the span in whole units of that size.
func (s span) in(unit string, size float64) string {
	least, most := fmt.Sprintf("%.0f", s.least/size), fmt.Sprintf("%.0f", s.most/size)
	if least == most {
		return least + " " + unit
	}
	return least + " to " + most + " " + unit
}

func (s span) millis() string { return s.in("ms", 1) }

func (s span) bytes() string {
	if s.most < 10_000 {
		return s.in("B", 1)
	}
	return s.in("kB", 1000)
}
