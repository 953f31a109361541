// Package units reads values as people type them, and prints them for people.
//
// The parsers take all that Flink's own grammar takes, with the same meaning,
// except for a duration without a unit. No value is negative. Each error quotes
// the text and says how to mend it; the caller adds the field and the line.
package units

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// ErrTooLarge is wrapped by the error for a value that its type cannot hold.
var ErrTooLarge = errors.New("is too large")

// maxText is the longest value. Arithmetic on its digits is exact, so a longer one would be slow.
const maxText = 100

var (
	leadingNumber = regexp.MustCompile(`^(?:\d+(?:_\d+)*(?:\.(?:\d+(?:_\d+)*)?)?|\.\d+)(?:e[+-]?\d{1,3})?`)
	groupedDigits = regexp.MustCompile(`\d[,'’ ]\d`)
	notFinite     = regexp.MustCompile(`^[+-]?\.?(?:nan|inf|infinity)\b`)
)

// Quote quotes a user's text for a message: on one line, and cut short.
func Quote(text string) string {
	const most = 80
	if utf8.RuneCountInString(text) > most {
		text = string([]rune(text)[:most]) + "…"
	}
	return strconv.Quote(text)
}

// normalize lowers the case and evens out the spaces. It refuses text that is
// wrong for every kind of value, such as a negative number.
func normalize(text string) (string, error) {
	s := strings.ToLower(strings.Join(strings.Fields(text), " "))
	switch {
	case s == "":
		return "", errors.New("the value is empty")
	case len(s) > maxText:
		return "", fmt.Errorf("%s is too long for a value", Quote(text))
	case notFinite.MatchString(s):
		return "", fmt.Errorf("%s is not a finite number", Quote(text))
	case strings.HasPrefix(s, "-"), strings.HasPrefix(s, "−"):
		return "", fmt.Errorf("%s is negative; it must be 0 or more", Quote(text))
	case strings.HasPrefix(s, "pt"): // ISO 8601 has a decimal comma
	case groupedDigits.MatchString(s) && strings.Contains(s, ","):
		return "", fmt.Errorf("%s is ambiguous: a comma may group thousands or mark decimals; write 1000 or 1_000 for a thousand, and 1.5 for a fraction", Quote(text))
	case groupedDigits.MatchString(s):
		return "", fmt.Errorf("%s is ambiguous: it may be one number or two; write 1000 or 1_000", Quote(text))
	}
	return strings.TrimPrefix(s, "+"), nil
}

// cutNumber splits normalized text into its leading number, if any, and the rest.
func cutNumber(s string) (n *big.Rat, rest string, ok bool) {
	digits := leadingNumber.FindString(s)
	n, ok = new(big.Rat).SetString(strings.ReplaceAll(digits, "_", ""))
	return n, strings.TrimSpace(s[len(digits):]), ok
}

func times(n *big.Rat, factor int64) *big.Rat {
	return n.Mul(n, big.NewRat(factor, 1))
}

// nearest rounds n to a whole number of the smallest unit. It refuses a value
// that is above 0 but would round to 0.
func nearest(n *big.Rat, text, smallest string) (int64, error) {
	half := new(big.Rat).Add(n, big.NewRat(1, 2))
	whole := new(big.Int).Quo(half.Num(), half.Denom())
	switch {
	case !whole.IsInt64():
		return 0, fmt.Errorf("%s %w", Quote(text), ErrTooLarge)
	case whole.Sign() == 0 && n.Sign() != 0:
		return 0, fmt.Errorf("%s is less than %s; write 0, or a larger value", Quote(text), smallest)
	}
	return whole.Int64(), nil
}

// cutCount is cutNumber with a k for thousands or an M for millions.
func cutCount(s string) (n *big.Rat, rest string, ok bool) {
	n, rest, ok = cutNumber(s)
	if !ok || rest == "" || len(rest) > 1 && rest[1] != ' ' && rest[1] != '/' {
		return n, rest, ok
	}
	switch rest[0] {
	case 'k':
		return times(n, 1e3), strings.TrimSpace(rest[1:]), true
	case 'm':
		return times(n, 1e6), strings.TrimSpace(rest[1:]), true
	}
	return n, rest, true
}

func toFloat(n *big.Rat, text string) (float64, error) {
	f, _ := n.Float64()
	if math.IsInf(f, 0) {
		return 0, fmt.Errorf("%s %w", Quote(text), ErrTooLarge)
	}
	return f, nil
}

// ParseNumber reads 0.5, 1_000, 1e6, 20k or 10%.
func ParseNumber(text string) (float64, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	n, rest, ok := cutCount(s)
	switch {
	case ok && rest == "%":
		n.Quo(n, big.NewRat(100, 1))
	case !ok || rest != "":
		return 0, fmt.Errorf("%s is not a number; write one such as 3, 0.5 or 1e6", Quote(text))
	}
	return toFloat(n, text)
}

// ParseUint reads a whole number: 12, 1_000, 1e6 or 20k. A leading 0 does not make it octal.
func ParseUint(text string) (uint64, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	n, rest, ok := cutCount(s)
	switch {
	case !ok || rest != "" || !n.IsInt():
		return 0, fmt.Errorf("%s is not a whole number; write one such as 4 or 1_000", Quote(text))
	case !n.Num().IsUint64():
		return 0, fmt.Errorf("%s %w", Quote(text), ErrTooLarge)
	}
	return n.Num().Uint64(), nil
}

// ParseCount is [ParseUint] for what must fit an int64.
func ParseCount(text string) (int64, error) {
	n, err := ParseUint(text)
	if n > math.MaxInt64 {
		return 0, fmt.Errorf("%s %w", Quote(text), ErrTooLarge)
	}
	return int64(n), err
}

// ParseBool reads true, yes or on, and false, no or off.
func ParseBool(text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "true", "yes", "on":
		return true, nil
	case "false", "no", "off":
		return false, nil
	}
	return false, fmt.Errorf("%s is neither true nor false", Quote(text))
}

// ParseRate reads records per second: 4000, 4k/s or 60 records/min.
func ParseRate[R ~float64](text string) (R, error) {
	s, err := normalize(text)
	if err != nil {
		return 0, err
	}
	n, rest, ok := cutCount(s)
	what, period, hasPeriod := cutPeriod(rest)
	switch what {
	case "", "rps", "rec", "record", "records", "events", "msg", "messages", "rows":
	default:
		ok = false
	}
	if !ok || hasPeriod && period == 0 {
		return 0, fmt.Errorf("%s is not a rate; write records per second, such as 4000 or 4000/s", Quote(text))
	}
	if hasPeriod {
		perSecond(n, period)
	}
	f, err := toFloat(n, text)
	return R(f), err
}
