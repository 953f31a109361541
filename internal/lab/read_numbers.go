package lab

import (
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// readNumbers reads `name: [a, b]`, `name: {from, to, step}` and `name: formula`.
func (r *reader) readNumbers(numbers *yamlfile.Node) {
	for _, e := range r.entries(numbers, "numbers") {
		n, kind, field := number{name: e.Key}, formula.Number, "numbers."+e.Key
		switch e.Value.Kind {
		case yamlfile.List:
			n.pick, kind = r.readPick(e.Value, field)
		case yamlfile.Map:
			n.span = r.readSpan(e.Value, field)
		case yamlfile.Scalar:
			if n.derived = r.expression(e.Value, field, formula.Any, formula.Scope{Names: r.given}); n.derived != nil {
				kind = n.derived.Kind
			}
		default:
			r.problems.Errorf(e.Pos, "%s has no value; write a list to draw from, {from: 1, to: 9} or a formula", field)
		}
		r.define(r.given, e.Key, kind, e.Pos)
		r.lab.numbers = append(r.lab.numbers, n)
	}
}

// readPick reads a list of numbers, or of words. Its first item says which.
func (r *reader) readPick(list *yamlfile.Node, field string) (values []formula.Value, kind formula.Kind) {
	if len(list.Items) == 0 {
		r.problems.Errorf(list.Pos, "%s: the list is empty; give the values to draw from", field)
		return nil, formula.Number
	}
	kind = formula.Word
	if first := list.Items[0].Text; strings.IndexAny(first, "0123456789+-.") == 0 {
		kind = formula.Number
	}
	for _, item := range list.Items {
		if kind == formula.Number {
			x, _ := yamlfile.Parse(item, field, parseFileNumber, &r.problems)
			values = append(values, formula.OfNumber(x))
		} else {
			w, _ := yamlfile.Parse(item, field, parseWord, &r.problems)
			values = append(values, formula.OfWord(w))
		}
	}
	return values, kind
}

func (r *reader) readSpan(n *yamlfile.Node, field string) span {
	s := span{step: 1}
	if !n.Mapping(field, []string{"from", "to", "step"}, &r.problems) {
		return s
	}
	var hasFrom, hasTo bool
	s.from, hasFrom = yamlfile.Parse(r.need(n, "from", field), field+".from", parseFileNumber, &r.problems)
	s.to, hasTo = yamlfile.Parse(r.need(n, "to", field), field+".to", parseFileNumber, &r.problems)
	if step, ok := yamlfile.Parse(n.Get("step"), field+".step", units.ParseNumber, &r.problems); ok && step == 0 {
		r.problems.Errorf(n.Pos, "%s: a step of 0 gets nowhere; write a larger one", field)
	} else if ok {
		s.step = step
	}
	if hasFrom && hasTo && s.to < s.from {
		r.problems.Errorf(n.Pos, "%s: `to` is less than `from`; swap them", field)
	}
	return s
}

// parseFileNumber refuses 5m, which units.ParseNumber would take for millions.
func parseFileNumber(text string) (float64, error) {
	if number, unit := cutUnit(text); number != "" && unit != "" && unit != "%" {
		return 0, unitError(text)
	}
	return units.ParseNumber(text)
}

type unitError string

func (e unitError) Error() string {
	return units.Quote(string(e)) + " is not a plain number; a lab's numbers have no units, which go where they are used, as in ${cost}ms"
}
