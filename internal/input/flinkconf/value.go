package flinkconf

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Kind is the type of an option's value.
type Kind int

// The kinds of value.
const (
	None Kind = iota // of an option that is not set and has no default
	Duration
	Size
	Int
	Float
	Bool
	Text
)

// Value is an option's value, as Flink holds it.
type Value struct {
	Kind  Kind
	N     int64 // an Int, a Duration in milliseconds, or a Size in bytes
	Float float64
	Bool  bool
	Text  string
}

// String spells the value as Flink takes it. That of None is empty.
func (v Value) String() string {
	switch v.Kind {
	case Duration:
		if v.N <= math.MaxInt64/int64(time.Millisecond) {
			return units.ExactDuration(time.Duration(v.N) * time.Millisecond)
		}
		return strconv.FormatInt(v.N, 10) + "ms"
	case Size:
		return units.ExactSize(model.Bytes(v.N))
	case Int:
		return strconv.FormatInt(v.N, 10)
	case Float:
		return strconv.FormatFloat(v.Float, 'g', -1, 64)
	case Bool:
		return strconv.FormatBool(v.Bool)
	default:
		return v.Text
	}
}

// MarshalJSON gives durations in milliseconds, sizes in bytes, and None as null.
func (v Value) MarshalJSON() ([]byte, error) {
	switch v.Kind {
	case None:
		return []byte("null"), nil
	case Duration, Size:
		return json.Marshal(v.N)
	case Text:
		return json.Marshal(v.Text)
	default:
		return []byte(v.String()), nil
	}
}

// Parse reads text by Flink's grammar. What Flink would refuse is an error, with
// the spelling that it would take.
func (o *Option) Parse(text string) (Value, error) {
	if v, ok := o.parse(text); ok {
		return v, nil
	}
	return Value{}, fmt.Errorf("Flink would refuse %s; %s", units.Quote(text), o.mend(text)) //nolint:staticcheck // Flink is a name
}

var javaFloat = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?[fFdD]?$`)

func (o *Option) parse(text string) (v Value, ok bool) {
	v.Kind = o.Kind
	var err error
	switch o.Kind {
	case Duration:
		v.N, ok = parseMillis(text)
	case Size:
		v.N, ok = parseAmount(text, sizeUnits, 1)
	case Int:
		v.N, err = strconv.ParseInt(text, 10, 64)
		ok = err == nil && (o.long || v.N == int64(int32(v.N)))
	case Float:
		v.Float, err = strconv.ParseFloat(strings.TrimRight(javaTrim(text), "fFdD"), 64)
		ok = err == nil && javaFloat.MatchString(javaTrim(text))
	case Bool:
		v.Bool = strings.EqualFold(text, "true")
		ok = v.Bool || strings.EqualFold(text, "false")
	default:
		v.Text, ok = o.word(text)
	}
	return v, ok
}

// word returns the usual spelling of one of the option's words.
func (o *Option) word(text string) (string, bool) {
	for _, word := range o.Words {
		if strings.EqualFold(text, word) {
			return word, true
		}
	}
	if word, ok := o.synonyms[strings.ToLower(text)]; ok {
		return word, true
	}
	return text, len(o.Words) == 0
}

// javaTrim leaves a no-break space in place, as Java does.
func javaTrim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' })
}

type unit struct {
	names string
	size  int64
}

var (
	timeUnits = []unit{
		{"ms milli millis millisecond milliseconds", 1e6},
		{"s sec secs second seconds", 1e9},
		{"m min minute minutes", 60e9},
		{"h hour hours", 3600e9},
		{"d day days", 86400e9},
		{"µs micro micros microsecond microseconds", 1e3},
		{"ns nano nanos nanosecond nanoseconds", 1},
	}
	sizeUnits = []unit{
		{"b bytes", 1},
		{"k kb kibibytes", 1 << 10},
		{"m mb mebibytes", 1 << 20},
		{"g gb gibibytes", 1 << 30},
		{"t tb tebibytes", 1 << 40},
	}
)

// parseAmount reads digits and a unit, by default the first, and divides by per.
func parseAmount(text string, known []unit, per int64) (int64, bool) {
	s := javaTrim(text)
	rest := strings.TrimLeft(s, "0123456789")
	digits, name := s[:len(s)-len(rest)], strings.ToLower(javaTrim(rest))
	if digits == "" || len(digits) > 100 {
		return 0, false
	}
	for _, u := range known {
		for candidate := range strings.FieldsSeq(u.names) {
			if name == "" || name == candidate {
				n, _ := new(big.Int).SetString(digits, 10)
				n.Quo(n.Mul(n, big.NewInt(u.size)), big.NewInt(per))
				return n.Int64(), n.IsInt64()
			}
		}
	}
	return 0, false
}

// parseMillis cuts to whole milliseconds, as Flink does with each modelled option.
func parseMillis(text string) (int64, bool) {
	if ms, ok := parseAmount(text, timeUnits, 1e6); ok {
		return ms, true
	}
	d, err := units.ParseISODuration(text)
	if errors.Is(err, units.ErrTooLarge) { // past 292 years
		d, err = math.MaxInt64, nil
	}
	return d.Milliseconds(), err == nil && javaTrim(text) == strings.TrimSpace(text)
}

var placeholder = regexp.MustCompile(`\$[{(\w]|\{\{`)

func (o *Option) mend(text string) string {
	bare := strings.Trim(text, `"'“”‘’; `)
	if placeholder.MatchString(text) {
		return "it does not fill in placeholders, so put the value here or give it with --set"
	}
	if _, ok := o.parse(bare); ok {
		return "write " + bare + ", with nothing around it"
	}
	if o.Key == keyBufferTimeout && strings.HasPrefix(bare, "-1") {
		return "to turn the flush timer off, set execution.buffer-timeout.enabled to false"
	}
	if meant, ok := o.meant(bare); ok {
		return "write " + meant
	}
	switch o.Kind {
	case Duration:
		return "write a whole number, 0 or more, and one of ms, s, min, h or d, such as 1500ms"
	case Size:
		return "write a whole number, 0 or more, and one of b, kb, mb or gb, such as 32kb"
	case Int:
		return "write a whole number in digits, at most 2147483647"
	case Float:
		return "write a number such as 1.5"
	case Bool:
		return "write true or false"
	default:
		return suggest.Hint(bare, o.Words)
	}
}

// meant reads text as a person would, and spells the value for Flink.
func (o *Option) meant(text string) (string, bool) {
	switch o.Kind {
	case Duration:
		d, err := units.ParseDuration(text)
		if err != nil {
			d, err = units.ParseDuration(text + "ms")
		}
		return strings.Replace(units.ExactDuration(d), "us", "micros", 1), err == nil
	case Size:
		b, err := units.ParseSize[model.Bytes](text)
		return units.ExactSize(b), err == nil
	case Int:
		n, err := units.ParseCount(text)
		return strconv.FormatInt(n, 10), err == nil && n <= math.MaxInt32
	case Float:
		f, err := units.ParseNumber(text)
		return strconv.FormatFloat(f, 'g', -1, 64), err == nil
	case Bool:
		b, err := units.ParseBool(text)
		return strconv.FormatBool(b), err == nil
	default:
		return "", false
	}
}
