package lab

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Answer is what a student gave for a question.
type Answer struct {
	Question *Question
	Value    formula.Value
}

// ParseAnswers reads ID=VALUE texts, and returns them in the questions' order.
func (l *Lab) ParseAnswers(texts []string) ([]Answer, error) {
	ids := l.IDs()
	answers := make([]Answer, len(ids))
	for _, text := range texts {
		id, value, found := strings.Cut(text, "=")
		i := slices.IndexFunc(ids, func(known string) bool { return Fold(known) == Fold(id) })
		switch {
		case !found:
			return nil, fmt.Errorf("%s lacks its question; write ID=VALUE, where ID is %s", units.Quote(text), suggest.Or(ids))
		case i < 0:
			return nil, fmt.Errorf("%s has no question %s; %s", l.Name, units.Quote(id), suggest.Hint(id, ids))
		case answers[i].Question != nil:
			return nil, fmt.Errorf("%s is answered twice; keep one", ids[i])
		}
		var err error
		if answers[i], err = l.Questions[i].Parse(value, ""); err != nil {
			return nil, fmt.Errorf("%s: %w", ids[i], err)
		}
	}
	return slices.DeleteFunc(answers, func(a Answer) bool { return a.Question == nil }), nil
}

// Parse reads an answer as people type it. A bare number is in the given unit,
// or for "" in the question's. Only what cannot be read is an error: a negative
// number, or a word that is no choice, is just wrong.
func (q *Question) Parse(text, unit string) (Answer, error) {
	text = q.Unlabelled(text)
	if text == "" {
		return Answer{}, errors.New("the answer is empty")
	}
	if q.kind() == formula.Number {
		x, err := q.parseNumber(text, unit)
		return Answer{q, formula.OfNumber(x)}, err
	}
	if word, ok := q.Choice(text); ok {
		text = word
	}
	return Answer{q, formula.OfWord(text)}, nil
}

var roughly = regexp.MustCompile(`(?i)^(?:about|around|roughly|approx(?:imately|\.)?|ca\.) *(\d)`)

// Unlabelled takes away what people write before an answer: "about", or the "wait =" of a handout's line.
func (q *Question) Unlabelled(text string) string {
	if label, rest, found := strings.Cut(text, "="); found && Words(label) == Words(q.ID) {
		text = rest
	}
	return roughly.ReplaceAllString(strings.TrimSpace(text), "$1")
}

func (q *Question) parseNumber(text, bareUnit string) (float64, error) {
	digits, unit := cutUnit(strings.TrimLeft(norm.NFKC.String(text), "~≈ "))
	if digits == "" {
		return 0, fmt.Errorf("%s is not a number; write one such as %s", units.Quote(text), q.Spell(formula.OfNumber(2.5)))
	}
	x, err := parseDigits(digits)
	if err != nil {
		return 0, err
	}
	if unit = strings.TrimSuffix(unit, "."); unit == "" {
		unit = bareUnit
	}
	factor, ok := q.Converts(unit)
	if ok {
		return max(min(x*factor, math.MaxFloat64), -math.MaxFloat64), nil
	}
	if d, err := units.ParseDuration(text); err == nil { // as 1m30s
		if factor, ok := q.Converts("s"); ok {
			return d.Seconds() * factor, nil
		}
	}
	return 0, fmt.Errorf("%s is not in a unit that fits; write it as in %s", units.Quote(text), q.Spell(formula.OfNumber(2.5)))
}

// Spell writes an answer with its unit.
func (q *Question) Spell(v formula.Value) string { return strings.TrimSpace(v.String() + " " + q.Unit) }

var (
	leadingDigits = regexp.MustCompile(`^[-+−]?[.,]?\d(?:[.,_'’ ]?\d)*\.?(?:[eE][-+]?\d+)?`)
	spaced        = regexp.MustCompile(`^[-+]?\d{1,3}(?:[_'’ ]\d{3})+(?:[.,]\d+)?$`)
	eitherComma   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
	commaGroups   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?$`)
	pointGroups   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})$`)
	separators    = strings.NewReplacer("_", "", "'", "", "’", "", " ", "")
)

// cutUnit splits "2.5 ms" into its number and the rest.
func cutUnit(text string) (digits, unit string) {
	digits = leadingDigits.FindString(text)
	return digits, strings.TrimSpace(text[len(digits):])
}

// parseDigits reads a number as a student of any country writes it: 2.5, 2,5,
// 12 000 or 1,200.5. It refuses 1,200, which is two different numbers.
func parseDigits(text string) (float64, error) {
	s := strings.Replace(text, "−", "-", 1)
	switch {
	case eitherComma.MatchString(s):
		return 0, fmt.Errorf("%s is ambiguous: the comma may group thousands or mark decimals; write %s or %s",
			units.Quote(text), strings.Replace(s, ",", "", 1), strings.TrimSuffix(strings.TrimRight(strings.Replace(s, ",", ".", 1), "0"), "."))
	case spaced.MatchString(s):
		s = separators.Replace(s)
	case commaGroups.MatchString(s):
		s = strings.ReplaceAll(s, ",", "")
	case pointGroups.MatchString(s):
		s = strings.ReplaceAll(s, ".", "")
	}
	x, err := strconv.ParseFloat(strings.Replace(s, ",", ".", 1), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return 0, fmt.Errorf("%s is not a number; write one such as 2.5 or 12000", units.Quote(text))
	}
	return x, nil
}

// tolerance is how far an answer may be from the simulated figure: the larger
// of a share of that figure and an amount.
type tolerance struct{ share, amount float64 }

var defaultTolerance = tolerance{share: 0.15}

// parseTolerance reads 10%, 50 ms, or both with "or" between them.
func (q *Question) parseTolerance(text string) (t tolerance, err error) {
	for part := range strings.SplitSeq(strings.ToLower(text), " or ") {
		if part = strings.TrimSpace(strings.TrimLeft(part, "± ")); strings.HasSuffix(part, "%") {
			t.share, err = units.ParseNumber(part)
		} else {
			t.amount, err = q.parseNumber(part, "")
		}
		if err != nil {
			return t, err
		}
	}
	if t.share >= 1 || t.amount < 0 || t.amount > 1e15 {
		return t, fmt.Errorf("%s is no useful tolerance; write one such as 15%%, or 10%% or 0.5", units.Quote(text))
	}
	return t, nil
}

// covers leaves room for the six digits of JSON, so that a solution always passes.
func (t tolerance) covers(answer, figure float64) bool {
	return math.Abs(answer-figure) <= max(max(t.share, 5e-6)*math.Abs(figure), t.amount)*(1+1e-9)
}

func (q *Question) spellTolerance() string {
	var parts []string
	if t := q.tolerance; t.share > 0 {
		parts = append(parts, formula.OfNumber(t.share*100).String()+"%")
	}
	if t := q.tolerance; t.amount > 0 || t.share == 0 {
		parts = append(parts, q.Spell(formula.OfNumber(t.amount)))
	}
	return strings.Join(parts, " or ")
}
