// Package fixed is integer arithmetic on rates and times, whose products
// overflow 64 bits within hours.
package fixed

import (
	"math/bits"
	"time"
)

// Huge is where results saturate: past any run, yet a few can still be added.
const Huge = 1 << 60

// MulAddDiv is the quotient and remainder of (a·b + c) / d. None may be negative.
func MulAddDiv(a, b, c, d int64) (quotient, remainder int64) {
	hi, lo := bits.Mul64(uint64(a), uint64(b))
	lo, carry := bits.Add64(lo, uint64(c), 0)
	if hi += carry; hi >= uint64(d) {
		return Huge, 0
	}
	q, r := bits.Div64(hi, lo, uint64(d))
	return int64(min(q, Huge)), int64(r)
}

// MulDiv is a·b / d, rounded down.
func MulDiv(a, b, d int64) int64 {
	q, _ := MulAddDiv(a, b, 0, d)
	return q
}

// Transfer is how long bytes take at a bandwidth, rounded up. 0 is unlimited.
func Transfer(bytes, perSecond int64) time.Duration {
	if perSecond == 0 {
		return 0
	}
	q, _ := MulAddDiv(bytes, int64(time.Second), perSecond-1, perSecond)
	return time.Duration(q)
}

// Share is part i of a total that is split into n as evenly as can be.
func Share(total int64, i, n int) int64 {
	return (total + int64(n-1-i)) / int64(n)
}
