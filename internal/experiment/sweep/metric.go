package sweep

import (
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Metric is one figure of a [Row].
type Metric struct {
	Name string
	Unit summary.Unit
	// Of is false when the row has no such figure.
	Of func(Row) (float64, bool)
}

// Summed is a metric of a row's summary.
func Summed(m summary.Metric) Metric {
	return Metric{m.Name, m.Unit, func(r Row) (float64, bool) { return m.Of(r.Summary) }}
}

// Rows are some runs of a sweep.
type Rows []Row

// Band gives a metric over the rows that have it.
func (rows Rows) Band(m Metric) summary.Band {
	var values []float64
	for _, row := range rows {
		if v, ok := m.Of(row); ok {
			values = append(values, v)
		}
	}
	return summary.BandOf(values)
}

// Any reports whether some row's summary passes test.
func (rows Rows) Any(test func(summary.Summary) bool) bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return test(r.Summary) })
}

// Fail reports whether some run has failures, or is of a job that fails at random.
func (rows Rows) Fail() bool {
	return slices.ContainsFunc(rows, func(r Row) bool { return r.failed || r.random != nil })
}

// Expected reports whether some run is too short to count what its random failures cost.
// All rows then go by the expected cost, so that they can be compared.
func (rows Rows) Expected() bool {
	const enough = 20 // failures in a run
	return slices.ContainsFunc(rows, func(r Row) bool { return r.random != nil && r.window < enough*r.random.between })
}

// Tolls gives the useful work and, for a job whose sources all have rates, the time in a day
// for which it is behind after failures. Both are expected ones if the rows are [Rows.Expected].
func (rows Rows) Tolls() (useful, behind Metric) {
	expected, prefix := rows.Expected(), ""
	if expected {
		prefix = "expected_"
	}
	useful = Metric{prefix + summary.Useful.Name, summary.PerSecond, func(r Row) (float64, bool) {
		t, ok := r.toll(expected)
		return t.useful, ok
	}}
	behind = Metric{prefix + "behind_per_day_ms", summary.Millis, func(r Row) (float64, bool) {
		t, ok := r.toll(expected)
		return units.Round(24*60*60*1000*t.behind, 6), ok && r.paced
	}}
	return useful, behind
}
