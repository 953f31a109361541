package units

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
	"unicode"
)

const day = 24 * time.Hour

// timeUnit returns 0 for an unknown unit.
func timeUnit(name string) time.Duration {
	switch name {
	case "ns", "nsec", "nano", "nanos", "nanosecond", "nanoseconds":
		return time.Nanosecond
	case "us", "µs", "μs", "usec", "micro", "micros", "microsecond", "microseconds": // the micro sign, and mu
		return time.Microsecond
	case "ms", "msec", "msecs", "milli", "millis", "millisecond", "milliseconds":
		return time.Millisecond
	case "s", "sec", "secs", "second", "seconds":
		return time.Second
	case "m", "min", "mins", "minute", "minutes":
		return time.Minute
	case "h", "hr", "hrs", "hour", "hours":
		return time.Hour
	case "d", "day", "days":
		return day
	case "w", "wk", "week", "weeks":
		return 7 * day
	case "mo", "month", "months":
		return 30 * day
	case "y", "yr", "year", "years":
		return 365 * day
	}
	return 0
}

// ParseDuration reads 250us, 1.5 ms, 1m30s, 2 minutes or PT40S. Only 0 needs no unit.
func ParseDuration(text string) (time.Duration, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	if strings.HasPrefix(s, "p") {
		return ParseISODuration(text)
	}
	total := new(big.Rat)
	for last := time.Duration(0); ; {
		n, rest, ok := cutNumber(s)
		name := rest[:len(rest)-len(strings.TrimLeftFunc(rest, unicode.IsLetter))]
		unit := timeUnit(name)
		switch {
		case ok && rest == "" && last == 0 && n.Sign() == 0:
			return 0, nil
		case ok && rest == "" && last == 0:
			return 0, fmt.Errorf("%s needs a unit: write %ss, %[2]sms or %[2]sus", Quote(text), s)
		case ok && rest == "":
			return 0, fmt.Errorf("%s needs a unit after its last number, as in 1m30s", Quote(text))
		case ok && name != "" && unit == 0:
			return 0, fmt.Errorf("%s has an unknown unit of time; use ns, us, ms, s, min, h or d", Quote(text))
		case !ok || unit == 0 || last != 0 && unit >= last:
			return 0, fmt.Errorf("%s is not a duration; write one such as 250us, 1.5s or 1m30s", Quote(text))
		}
		total.Add(total, times(n, int64(unit)))
		if s, last = strings.TrimSpace(rest[len(name):]), unit; s == "" {
			ns, err := nearest(total, text, "a nanosecond")
			return time.Duration(ns), err
		}
	}
}

var isoDuration = regexp.MustCompile(
	`^([-+]?)p(?:([-+]?\d+)d)?(?:t(?:([-+]?\d+)h)?(?:([-+]?\d+)m)?(?:([-+]?\d+(?:[.,]\d{0,9})?)s)?)?$`)

// ParseISODuration reads an ISO 8601 duration as Java does, such as PT1M30S.
func ParseISODuration(text string) (time.Duration, error) {
	s := strings.ToLower(strings.TrimSpace(text))
	parts := isoDuration.FindStringSubmatch(s)
	if parts == nil || len(s) > maxText || strings.HasSuffix(s, "p") || strings.HasSuffix(s, "t") {
		return 0, fmt.Errorf("%s is not a duration; write one such as 90s or PT1M30S", Quote(text))
	}
	total := new(big.Rat)
	for i, unit := range []time.Duration{day, time.Hour, time.Minute, time.Second} {
		if n, ok := new(big.Rat).SetString(strings.Replace(parts[i+2], ",", ".", 1)); ok {
			total.Add(total, times(n, int64(unit)))
		}
	}
	if parts[1] == "-" {
		total.Neg(total)
	}
	if total.Sign() < 0 {
		return 0, fmt.Errorf("%s is negative; it must be 0 or more", Quote(text))
	}
	ns, err := nearest(total, text, "a nanosecond")
	return time.Duration(ns), err
}

// cutPeriod splits "mb/s" or "mb per second". An unknown period is 0.
func cutPeriod(s string) (what string, period time.Duration, found bool) {
	what, name, found := strings.Cut(s, "/")
	if !found {
		what, name, found = strings.Cut(s, "per ")
	}
	return strings.TrimSpace(what), timeUnit(strings.TrimSpace(name)), found
}

func perSecond(n *big.Rat, period time.Duration) *big.Rat {
	return n.Mul(n, big.NewRat(int64(time.Second), int64(period)))
}
