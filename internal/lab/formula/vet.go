package formula

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// callPrefix keeps functions apart from names, so that a figure which a later
// release adds cannot clash with a name in a stored lab.
const callPrefix = "function "

// choose(a, x, b, y, z) is x if a, else y if b, else z. The ? : of the library
// works too, but YAML takes its colon for a key's.
const choose = "choose"

var functions = map[string]any{
	"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "round": math.Round, "sqrt": math.Sqrt,
	"min":      func(x float64, more ...float64) float64 { return slices.Min(append(more, x)) },
	"max":      func(x float64, more ...float64) float64 { return slices.Max(append(more, x)) },
	"smallest": func(pairs ...any) (string, error) { return best(pairs, -1) },
	"largest":  func(pairs ...any) (string, error) { return best(pairs, +1) },
}

var operators = []string{"+", "-", "*", "/", "<", "<=", ">", ">=", "==", "!=", "and", "or", "not", "&&", "||", "!"}

var errPairs = errors.New(`smallest and largest take pairs of a word and a number, as in smallest("a", 2, "b", 3)`)

// best returns the word before the largest number, or for sign -1 the smallest.
func best(pairs []any, sign int) (word string, err error) {
	if len(pairs) == 0 || len(pairs)%2 != 0 {
		return "", errPairs
	}
	var record float64
	for i := 0; i < len(pairs); i += 2 {
		w, x := valueOf(pairs[i]), valueOf(pairs[i+1])
		if w.Kind != Word || x.Kind != Number {
			return "", errPairs
		}
		if i == 0 || cmp.Compare(x.Number, record) == sign {
			word, record = w.Word, x.Number
		}
	}
	return word, nil
}

// vetter walks a parsed formula, children first. It refuses what is outside our
// part of the language, and makes every number a float.
type vetter struct {
	scope       Scope
	identifiers []*ast.IdentifierNode // other than those of functions
	calls       []Call
	err         error
}

func (v *vetter) refuse(format string, args ...any) {
	v.err = cmp.Or(v.err, fmt.Errorf(format, args...))
}

func (v *vetter) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.FloatNode, *ast.StringNode, *ast.BoolNode, *ast.ConditionalNode:
	case *ast.IntegerNode:
		ast.Patch(node, &ast.FloatNode{Value: float64(n.Value)})
	case *ast.IdentifierNode:
		v.identifiers = append(v.identifiers, n)
	case *ast.UnaryNode:
		v.operator(n.Operator)
	case *ast.BinaryNode:
		v.operator(n.Operator)
	case *ast.CallNode:
		v.call(node, n)
	default:
		v.refuse("a formula has only numbers, \"words\", names, operators and functions; rewrite %s", units.Quote(n.String()))
	}
}

func (v *vetter) operator(op string) {
	if !slices.Contains(operators, op) {
		v.refuse("there is no operator %s; use %s", op, suggest.Or(operators[:13]))
	}
}

func (v *vetter) call(node *ast.Node, n *ast.CallNode) {
	callee, ok := n.Callee.(*ast.IdentifierNode)
	if !ok {
		v.refuse("%s is not a function; to multiply, write *", units.Quote(n.Callee.String()))
		return
	}
	v.identifiers = slices.DeleteFunc(v.identifiers, func(id *ast.IdentifierNode) bool { return id == callee })
	switch name := callee.Value; {
	case name == choose:
		v.choose(node, n.Arguments)
	case slices.Contains(v.scope.Figures, name):
		v.calls = append(v.calls, Call{name, literals(n.Arguments)})
	case functions[name] == nil:
		known := slices.Concat([]string{choose}, slices.Sorted(maps.Keys(functions)), v.scope.Figures)
		v.refuse("there is no function %s here; %s", units.Quote(name), suggest.Hint(name, known))
	}
	ast.Patch(&n.Callee, &ast.IdentifierNode{Value: callPrefix + callee.Value})
}

func (v *vetter) choose(node *ast.Node, args []ast.Node) {
	if len(args) < 3 || len(args)%2 == 0 {
		v.refuse("choose takes pairs of a condition and a value, and then a last value, as in choose(a > b, 1, 2)")
		return
	}
	chosen := args[len(args)-1]
	for i := len(args) - 3; i >= 0; i -= 2 {
		chosen = &ast.ConditionalNode{Cond: args[i], Exp1: args[i+1], Exp2: chosen}
	}
	ast.Patch(node, chosen)
}

func literals(args []ast.Node) []Value {
	values := make([]Value, len(args))
	for i, arg := range args {
		switch n := arg.(type) {
		case *ast.StringNode:
			values[i] = OfWord(n.Value)
		case *ast.FloatNode:
			values[i] = OfNumber(n.Value)
		}
	}
	return values
}

func (v *vetter) names() (names []string) {
	for _, id := range v.identifiers {
		names = append(names, id.Value)
	}
	return names
}

// finish returns the first fault of the formula.
func (v *vetter) finish() error {
	for _, name := range v.names() {
		if _, ok := v.scope.Names[name]; ok {
			continue
		}
		mend := `define it earlier, or put a word in "quotes"`
		if near, ok := suggest.Nearest(name, slices.Sorted(maps.Keys(v.scope.Names))); ok {
			mend = "did you mean `" + near + "`?"
		}
		v.refuse("there is no name %s here; %s", units.Quote(name), mend)
	}
	return v.err
}
