package units

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// spellings checks that each text between bars gives its value, and that each
// refused one gets a message with its cause.
func spellings[T comparable](t *testing.T, parse func(string) (T, error), good map[T]string, bad map[string]string) {
	t.Helper()
	for want, texts := range good {
		for text := range strings.SplitSeq(texts, "|") {
			if got, err := parse(text); got != want || err != nil {
				t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
			}
		}
	}
	for cause, texts := range bad {
		for text := range strings.SplitSeq(texts, "|") {
			if got, err := parse(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q gives %v, %v; want an error with %q", text, got, err, cause)
			}
		}
	}
}

func TestParseDuration(t *testing.T) {
	spellings(t, ParseDuration, map[time.Duration]string{
		0:                      "0|0.0|0s|PT0S",
		250 * time.Microsecond: "250us|250µs|250μs|250 US|0.25 ms|.25ms|2.5e-4s|250_000ns|250 micros|250\u00a0us| +250us |PT0.00025S",
		210 * day:              "210d|30w|30 Weeks|7 months",
		90 * time.Second:       "90s|1m30s|1 min 30 sec|1.5m|1.5 Mins|0.025h|PT1M30S|pt90,0s|PT2M-30S|090s",
		36 * time.Hour:         "1d12h|1.5 days|36 hrs|P1DT12H",
	}, map[string]string{
		"needs a unit":   "5|0.25|1e3|1m30",
		"negative":       "-1s|−1s|PT-1S|-0",
		"ambiguous":      "1,000ms|1,5 s|1 000 ms|1'000ms",
		"finite":         ".nan|NaN|.inf|Infinity",
		"unknown unit":   "5 laps|3kb",
		"not a duration": "s|30s1m|1s1s|1:30|P1W|PT|P|P1DT|1..5s|1_s",
		"too large":      "300000d|1e999s",
		"nanosecond":     "0.1ns",
		"empty":          " ",
	})
}

func TestParseSize(t *testing.T) {
	spellings(t, ParseSize[int64], map[int64]string{
		48:      "48|48b|48 B|48 bytes|47.6b|048",
		4096:    "4kb|4 KiB|4K|4Kb|4Ki|4 kibibytes|4 kilobytes|4_096",
		1 << 19: "0.5mb|512kb|.5 MiB",
		1 << 40: "1tb|1024 GB",
	}, map[string]string{"not a size": "kb|4 kbit|4kb/s|0x10|4pb", "ambiguous": "1,024", "negative": "-4kb", "too large": "9e9tb", "a byte": "0.1b"})
}

func TestParseBandwidth(t *testing.T) {
	spellings(t, ParseBandwidth[int64], map[int64]string{
		0:           "0|0mb/s",
		1 << 30:     "1gb/s|1GB/s|1GB/S|1 GiB/s|1g/s|1 gB / sec|60gb/min|1gb per second",
		125_000_000: "1gbit/s|1000 Mbit/s|1 Gbits/s",
	}, map[string]string{"bits or bytes": "1Gbps|1 gbps|100MBps|1Gb/s|100 Mb/s|1Gib/s", "needs a unit": "1gb|1000", "not a bandwidth": "1/s|1gb/lap|fast"})
}

func TestParseNumbers(t *testing.T) {
	spellings(t, ParseNumber, map[float64]string{0.1: "0.1|.1|1e-1|10%|10 %", 1e6: "1e6|1E+6|1_000_000|1M|1000k"},
		map[string]string{"not a number": "x|1/3|1ms|0x10|1__0", "too large": "1e400", "finite": ".NaN", "ambiguous": "0,1"})
	spellings(t, ParseCount, map[int64]string{10: "10|010|10.0|1e1", 1500: "1.5k"},
		map[string]string{"whole": "1.5|two", "too large": "9223372036854775808|1e30"})
	spellings(t, ParseUint, map[uint64]string{math.MaxUint64: "18446744073709551615"}, map[string]string{"too large": "18446744073709551616"})
	spellings(t, ParseRate[float64], map[float64]string{4000: "4000|4k|4k/s|4e3/s|4000 records/s|4 K rec/s|240000/min|4/ms|4000 per second", 0.5: "0.5|30/min"},
		map[string]string{"not a rate": "4mb/s|4000/lap|4000ms|fast"})
	spellings(t, ParseBool, map[bool]string{true: "true|True|YES|on", false: "false|No|OFF"}, map[string]string{"neither": "1|maybe"})
}

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Duration(0), "0 ms"}, {Duration(250 * time.Microsecond), "250 us"}, {Duration(999_600 * time.Microsecond), "1 s"},
		{Duration(3024 * time.Millisecond), "3.02 s"}, {Duration(10 * time.Minute), "10 min"}, {Duration(72 * time.Hour), "3 d"},
		{Millis(14.249), "14.2 ms"}, {Size(48), "48 B"}, {Size(590_848), "577 KiB"}, {Size(3 << 29), "1.5 GiB"},
		{Bandwidth(192_000), "188 KiB/s"}, {Rate(6654), "6,650/s"}, {Number(0.12549), "0.125"}, {Percent(0.456), "46%"},
		{Count(-123_456), "-123,456"}, {Count(999), "999"}, {Count(1_000_000), "1,000,000"},
		{ExactDuration(1500 * time.Millisecond), "1500ms"}, {ExactDuration(0), "0s"}, {ExactSize(32 << 10), "32kb"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestExactSpellingsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.Int64Range(0, 1e6).Draw(t, "n") * rapid.SampledFrom([]int64{1, 1 << 10, 1e3, 1e6, 1 << 30, 60e9}).Draw(t, "unit")
		d, _ := ParseDuration(ExactDuration(time.Duration(n)))
		b, _ := ParseSize[int64](ExactSize(n))
		w, _ := ParseBandwidth[int64](ExactSize(n) + "/s")
		if int64(d) != n || b != n || w != n {
			t.Fatalf("%d reads back as %d, %d and %d", n, d, b, w)
		}
	})
}

// FuzzValues holds every parser to a finite value of 0 or more, whatever the
// letter case and padding, and durations to Go's own reading of them.
func FuzzValues(f *testing.F) {
	for _, seed := range []string{"250us", "1m30s", "PT1,5S", "-P-1DT2H", "0.5 MiB", "10 Gbit/s", "4k records/min", "1_000", "1e-6", "10%", "1,000", ".nan"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		holds(t, text, ParseDuration)
		holds(t, text, ParseSize[int64])
		holds(t, text, ParseBandwidth[int64])
		holds(t, text, ParseRate[float64])
		holds(t, text, ParseNumber)
		holds(t, text, ParseCount)
		ours, err := ParseDuration(text)
		if gos, goErr := time.ParseDuration(text); err == nil && goErr == nil && (ours-gos).Abs() > 8 { // Go truncates each part
			t.Errorf("%q is %v, but %v to Go", text, ours, gos)
		}
	})
}

func holds[T ~int64 | ~float64](t *testing.T, text string, parse func(string) (T, error)) {
	value, err := parse(text)
	if err != nil {
		if strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("the message for %q is not one plain line: %q", text, err)
		}
		return
	}
	if !(value >= 0 && float64(value) <= math.MaxFloat64) {
		t.Errorf("%q gives %v", text, value)
	}
	if again, err := parse(" " + strings.ToLower(text) + "\t"); again != value || err != nil {
		t.Errorf("%q gives %v, but in lower case %v, %v", text, value, again, err)
	}
}
