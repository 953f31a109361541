package lab

import (
	"regexp"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// dimension is what a unit measures.
type dimension int

const (
	things dimension = iota // records, rides, or any other word
	duration
	size
	percent
)

// measure is a unit, as so much of its dimension's smallest unit.
type measure struct {
	dimension
	amount float64
	period float64 // of a rate, in nanoseconds; 0 if it is no rate
}

var (
	rateShape = regexp.MustCompile(`^(.*?) ?(?:/|\bper |\ban? |\beach ) ?(\pL+)$`)
	// A unit has no digits: the rest of 4s400ms would pass for one.
	noun        = regexp.MustCompile(`^[\pL-]*$`)
	multipliers = map[string]float64{"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6, "mio": 1e6, "billion": 1e9, "bn": 1e9}
	// wrongMeasures are units, not things to count, and nothing converts them.
	wrongMeasures = regexp.MustCompile(`^([kmgt]?(bits?|bps)|weeks?|months?|years?)$`)
)

// measureOf reads ms, KiB, rides, thousand rides, MiB/s, /s or rides per minute.
// The letters k and m are sizes if sized is true, and else thousands and minutes.
func measureOf(unit string, sized bool) (m measure, ok bool) {
	unit = strings.ToLower(strings.TrimSpace(unit))
	if unit == "rps" || unit == "hz" {
		unit = "/s"
	}
	if parts := rateShape.FindStringSubmatch(unit); parts != nil {
		period, err := units.ParseDuration("1 " + parts[2])
		if unit, m.period = parts[1], float64(period); err != nil {
			return m, false
		}
	}
	m.amount = 1
	if first, rest, _ := strings.Cut(unit, " "); (!sized || first != "k") && multipliers[strings.TrimSuffix(first, "s")] > 0 {
		m.amount, unit = multipliers[strings.TrimSuffix(first, "s")], rest
	}
	if unit == "%" || unit == "percent" {
		m.dimension = percent
		return m, true
	}
	if !noun.MatchString(unit) || wrongMeasures.MatchString(unit) {
		return m, false
	}
	bytes, notSize := units.ParseSize[model.Bytes]("1 " + unit)
	took, notTime := units.ParseDuration("1 " + unit)
	switch {
	case unit == "":
	case notSize == nil && (sized || notTime != nil):
		m.dimension, m.amount = size, m.amount*float64(bytes)
	case notTime == nil:
		m.dimension, m.amount = duration, m.amount*float64(took)
	}
	return m, !strings.HasPrefix(unit, "-")
}

// IsUnit reports whether a text is a unit of time or size, or a rate, and not just any word.
func IsUnit(text string) bool {
	m, ok := measureOf(text, false)
	return ok && (m.dimension != things || m.period > 0)
}

// Converts returns what one of unit is in the question's own, if it is anything.
// Where the question counts things, any word may name them: rides, for records.
func (q *Question) Converts(unit string) (factor float64, ok bool) {
	if unit == "" || Fold(unit) == Fold(q.Unit) {
		return 1, true
	}
	own, known := measureOf(q.Unit, false)
	given, ok := measureOf(unit, own.dimension == size)
	if multiplier, bare := multipliers[strings.ToLower(unit)]; bare && given.dimension == things {
		return multiplier, true
	}
	if !known || !ok || own.dimension != given.dimension || (own.period > 0) != (given.period > 0) {
		return 0, false
	}
	factor = given.amount / own.amount
	if own.period > 0 {
		factor *= own.period / given.period
	}
	return factor, true
}
