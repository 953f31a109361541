package task

import "math"

// Selectivity is output records for each input record. Its fraction, in
// billionths, adds up in a carry until it makes a record.
type Selectivity struct{ whole, fraction int64 }

const billion = 1e9

var one = Selectivity{whole: 1}

// NewSelectivity rounds to nine places.
func NewSelectivity(s float64) Selectivity {
	n := int64(math.Round(s * billion))
	return Selectivity{n / billion, n % billion}
}

// outputs is what n inputs make, and the carry that they leave.
func (s Selectivity) outputs(n, carry int64) (int64, int64) {
	carry += n * s.fraction
	return n*s.whole + carry/billion, carry % billion
}

// inputsFor is the most inputs that make no more than that many outputs.
func (s Selectivity) inputsFor(outputs, carry int64) int64 {
	switch s {
	case Selectivity{}:
		return maxRun
	case one:
		return outputs
	default:
		return min(((outputs+1)*billion-1-carry)/(s.whole*billion+s.fraction), math.MaxInt32)
	}
}

// carryAfter is the carry that n inputs leave, from none.
func (s Selectivity) carryAfter(n int64) int64 { return n % billion * s.fraction % billion }
