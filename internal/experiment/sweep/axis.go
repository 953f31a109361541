package sweep

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Axis is a key and the values that a sweep gives it, as they were typed.
type Axis struct {
	Key    string
	Values []string
}

// thousands matches what follows the comma in 1,000 or 2,050ms.
var thousands = regexp.MustCompile(`^0\d\d\D*$`)

// ParseAxis reads KEY=V1,V2,... It splits at the commas outside brackets and quotes.
func ParseAxis(text string) (Axis, error) {
	key, list, found := strings.Cut(text, "=")
	axis := Axis{Key: strings.TrimSpace(key)}
	if !found || axis.Key == "" {
		return Axis{}, fmt.Errorf("%s is not KEY=V1,V2,...; try execution.checkpointing.interval=5s,10s", units.Quote(text))
	}
	values, closed := split(list)
	if !closed {
		return Axis{}, fmt.Errorf("the brackets or quotes in %s do not match", units.Quote(list))
	}
	for i, value := range values {
		value = strings.TrimSpace(value)
		if value == "" {
			return Axis{}, fmt.Errorf("value %d of %s is empty; write null to unset the key", i+1, units.Quote(text))
		}
		if i > 0 && thousands.MatchString(value) {
			return Axis{}, fmt.Errorf("a comma separates values, so %s would be two; write %s",
				units.Quote(axis.Values[i-1]+","+value), units.Quote(axis.Values[i-1]+value))
		}
		axis.Values = append(axis.Values, value)
	}
	return axis, nil
}

func split(list string) (values []string, closed bool) {
	var depth, start int
	var quote, last rune // last is the one before, spaces aside
	for i, r := range list {
		switch {
		case quote != 0:
			if r == quote {
				quote = 0
			}
		// As in YAML, a quote inside a word is only a character.
		case (r == '"' || r == '\'') && (last == 0 || strings.ContainsRune(",[{:", last)):
			quote = r
		case r == '[' || r == '{':
			depth++
		case r == ']' || r == '}':
			if depth--; depth < 0 {
				return nil, false
			}
		case r == ',' && depth == 0:
			values, start = append(values, list[start:i]), i+1
		}
		if !unicode.IsSpace(r) {
			last = r
		}
	}
	return append(values, list[start:]), depth == 0 && quote == 0
}
