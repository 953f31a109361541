package units

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// scale is a unit to print in, while the rounded value is under limit.
type scale struct {
	name        string
	size, limit float64
}

var (
	timeScales = []scale{
		{"ns", 1, 1000}, {"us", 1e3, 1000}, {"ms", 1e6, 1000}, {"s", 1e9, 600},
		{"min", 60e9, 120}, {"h", 3600e9, 48}, {"d", 86400e9, math.Inf(1)},
	}
	sizeScales = []scale{
		{"B", 1, 1000}, {"KiB", 1 << 10, 1000}, {"MiB", 1 << 20, 1000}, {"GiB", 1 << 30, 1000}, {"TiB", 1 << 40, math.Inf(1)},
	}
)

func scaled(x float64, scales []scale) string {
	for _, s := range scales {
		if n := Round(x/s.size, 3); math.Abs(n) < s.limit {
			return strconv.FormatFloat(n, 'f', -1, 64) + " " + s.name
		}
	}
	return Number(x)
}

// Round rounds x to so many significant digits.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64)
	return rounded
}

// Duration prints three significant digits at most: 250 us, 14.2 ms, 3 s, 10 min.
func Duration(d time.Duration) string {
	if d == 0 {
		return "0 ms"
	}
	return scaled(float64(d), timeScales)
}

// Millis is [Duration] for a time in a result.
func Millis[M ~float64](m M) string {
	return Duration(time.Duration(math.Round(float64(m*1000))) * time.Microsecond)
}

// ToMillis turns d into a time for a result: milliseconds, to the nearest microsecond.
func ToMillis[M ~float64](d time.Duration) M {
	return M(d.Round(time.Microsecond).Microseconds()) / 1000
}

// Size prints three significant digits at most: 48 B, 577 KiB, 1.5 GiB.
func Size[B ~int | ~int64](b B) string { return scaled(float64(b), sizeScales) }

// Bandwidth prints as [Size] does: 188 KiB/s.
func Bandwidth[B ~int | ~int64](b B) string { return Size(b) + "/s" }

// Rate prints as [Number] does: 6,650/s.
func Rate[R ~int | ~float64](r R) string { return Number(float64(r)) + "/s" }

// Percent prints a share from 0 to 1 as a whole percentage.
func Percent(share float64) string { return strconv.FormatFloat(share*100, 'f', 0, 64) + "%" }

// PercentTo prints a share with so many significant digits: 0.056%, 25%.
func PercentTo(share float64, digits int) string { return Number(Round(100*share, digits)) + "%" }

// Number prints three significant digits at most: 0.125, 42.5, 6,650.
func Number(x float64) string {
	if x = Round(x, 3); math.Abs(x) >= 1000 && math.Abs(x) < 1e15 {
		return Count(int64(x))
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Count prints every digit, in groups: 1,000,000.
func Count(n int64) string {
	s := strconv.FormatInt(n, 10)
	first := len(s) - len(strings.TrimPrefix(s, "-"))
	for i := len(s) - 3; i > first; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// ExactDuration spells d for a file, losing nothing: 1500ms, 10min, 250us. Flink
// takes the spelling of any whole number of milliseconds.
func ExactDuration(d time.Duration) string {
	for _, name := range []string{"d", "h", "min", "s", "ms", "us"} {
		if unit := timeUnit(name); d%unit == 0 && (d != 0 || name == "s") {
			return strconv.FormatInt(int64(d/unit), 10) + name
		}
	}
	return strconv.FormatInt(int64(d), 10) + "ns"
}

// ExactSize spells b for a file or for Flink, losing nothing: 48b, 32kb.
func ExactSize[B ~int | ~int64](b B) string {
	for _, name := range []string{"tb", "gb", "mb", "kb"} {
		if unit := B(sizeUnit(name)); b != 0 && b%unit == 0 {
			return strconv.FormatInt(int64(b/unit), 10) + name
		}
	}
	return strconv.FormatInt(int64(b), 10) + "b"
}

// Plural counts things whose name takes an s: "1 seed", "1,200 seeds".
func Plural[N ~int | ~int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(int64(n)) + " " + noun
}
