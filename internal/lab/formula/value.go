package formula

import (
	"encoding/json"
	"math"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Kind is the type of a [Value].
type Kind int

// The kinds. Any is only for asking: no value has it.
const (
	Any Kind = iota
	Number
	Word
	Truth
)

func (k Kind) String() string {
	return [...]string{"anything", "a number", "a word", "true or false"}[k]
}

// Value is what a formula gives. Values compare with ==.
type Value struct {
	Kind   Kind
	Number float64
	Word   string
	Truth  bool
}

// OfNumber makes a number.
func OfNumber(x float64) Value { return Value{Kind: Number, Number: x} }

// OfWord makes a word.
func OfWord(w string) Value { return Value{Kind: Word, Word: w} }

// exactDigits drops the dust of binary fractions, as in 0.1 + 0.2.
const exactDigits = 12

// Exact spells v for a scenario.
func (v Value) Exact() string {
	switch v.Kind {
	case Word:
		return v.Word
	case Truth:
		return strconv.FormatBool(v.Truth)
	}
	if size := math.Abs(v.Number); size >= 1e18 || (size > 0 && size < 1e-12) {
		return strconv.FormatFloat(v.Number, 'g', exactDigits, 64)
	}
	return strconv.FormatFloat(v.Rounded(exactDigits).Number, 'f', -1, 64)
}

// String spells v for people: a short number as it is, a long one to three
// digits. It groups no digits, since students type what they read.
func (v Value) String() string {
	if v.Rounded(4) != v.Rounded(exactDigits) {
		v = v.Rounded(3)
	}
	return v.Exact()
}

// Rounded keeps so many significant digits of a number, and all of its whole part.
func (v Value) Rounded(digits int) Value {
	if math.Abs(v.Number) >= math.Pow10(digits) {
		v.Number = math.Round(v.Number)
	} else if v.Number = units.Round(v.Number, digits); v.Number == 0 {
		v.Number = 0 // not -0
	}
	return v
}

// MarshalJSON writes a number, a string or a boolean.
func (v Value) MarshalJSON() ([]byte, error) { return json.Marshal(v.Rounded(6).native()) }

func (v Value) native() any {
	switch v.Kind {
	case Word:
		return v.Word
	case Truth:
		return v.Truth
	}
	return v.Number
}
