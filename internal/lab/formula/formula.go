// Package formula is the arithmetic of lab files: a small, typed part of the
// expr language, and text with ${formulas} in it.
//
// The part has no loops, lists or recursion, so a formula's work is bounded by
// its length. It has no powers either, which differ from machine to machine.
package formula

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// The limits of a formula's text and of a word that it makes, in bytes.
const maxSource, maxWord = 2000, 200

// Scope is what a formula may name.
type Scope struct {
	Names map[string]Kind
	// Figures are the functions that read a simulation.
	Figures []string
}

// Call is a figure's name and its arguments. In [Formula.Calls], an argument
// that is not written out is the zero Value.
type Call struct {
	Figure string
	Args   []Value
}

// Env is what a formula's names stand for.
type Env struct {
	Values map[string]Value
	Figure func(Call) (float64, error)
}

// Formula is a compiled expression.
type Formula struct {
	Kind  Kind
	Calls []Call

	source  string
	names   []string
	program *vm.Program
}

// Compile checks source, which must give a value of the wanted kind.
func Compile(source string, want Kind, scope Scope) (*Formula, error) {
	if len(source) > maxSource {
		return nil, fmt.Errorf("the formula is longer than the limit of %d characters; name its parts", maxSource)
	}
	if source = strings.Join(strings.Fields(source), " "); source == "" {
		return nil, errors.New("the formula is empty")
	}
	f := &Formula{source: source}
	for name := range scope.Names {
		f.names = append(f.names, name)
	}
	for _, figure := range scope.Figures {
		f.Calls = append(f.Calls, Call{Figure: figure})
	}
	samples := f.bind(func(name string) Value { return Value{Kind: scope.Names[name]} }, nil)

	v := &vetter{scope: scope}
	program, err := expr.Compile(source, expr.Env(samples), expr.DisableAllBuiltins(), expr.Optimize(false), expr.Patch(v))
	if vetted := v.finish(); vetted != nil {
		return nil, vetted
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %s", units.Quote(source), explain(err))
	}
	f.program, f.names, f.Calls = program, v.names(), v.calls
	f.Kind = map[reflect.Kind]Kind{reflect.Float64: Number, reflect.String: Word, reflect.Bool: Truth}[program.Node().Type().Kind()]
	switch {
	case f.Kind == Any:
		return nil, fmt.Errorf("%s gives values of different kinds; make every outcome a number, or every one a word", units.Quote(source))
	case want != Any && want != f.Kind:
		return nil, fmt.Errorf("%s gives %s, but this must be %s", units.Quote(source), f.Kind, want)
	}
	return f, nil
}

var goWords = strings.NewReplacer("float64", "number", "string", "word", "bool", "true or false", "token EOF", "end", callPrefix, "")

// explain puts the library's message into a lab author's words.
func explain(err error) string {
	e, ok := errors.AsType[*file.Error](err)
	if !ok {
		return err.Error()
	}
	message := goWords.Replace(e.Message)
	if strings.HasPrefix(message, "unexpected") || strings.HasPrefix(message, "bad number") {
		message += "; check the brackets and operators, and write numbers without units or commas"
	}
	return message
}

// bind makes the library's environment for the formula's names and calls.
func (f *Formula) bind(value func(string) Value, figure func(Call) (float64, error)) map[string]any {
	env := map[string]any{}
	for name, function := range functions {
		env[callPrefix+name] = function
	}
	for _, name := range f.names {
		env[name] = value(name).native()
	}
	for _, call := range f.Calls {
		env[callPrefix+call.Figure] = func(args ...any) (float64, error) {
			call := Call{Figure: call.Figure}
			for _, arg := range args {
				call.Args = append(call.Args, valueOf(arg))
			}
			return figure(call)
		}
	}
	return env
}

func valueOf(native any) Value {
	switch x := native.(type) {
	case string:
		return OfWord(x)
	case float64:
		return OfNumber(x)
	}
	return Value{Kind: Truth, Truth: native == true}
}

// Eval works the formula out. An error of env.Figure is returned as it is.
func (f *Formula) Eval(env Env) (Value, error) {
	out, err := expr.Run(f.program, f.bind(func(name string) Value { return env.Values[name] }, env.Figure))
	if cause := errors.Unwrap(err); cause != nil {
		return Value{}, cause
	} else if err != nil {
		return Value{}, errors.New(explain(err))
	}
	v := valueOf(out)
	switch {
	case math.IsNaN(v.Number) || math.IsInf(v.Number, 0):
		return Value{}, fmt.Errorf("%s is not a finite number; does it divide by 0?", units.Quote(f.Worked(env)))
	case len(v.Word) > maxWord:
		return Value{}, fmt.Errorf("the word is longer than the limit of %d characters", maxWord)
	}
	return v, nil
}

// Arithmetic reports whether the formula has only numbers in it, and so reads
// well when it is [Formula.Worked].
func (f *Formula) Arithmetic() bool {
	return f.Kind != Word && !strings.ContainsAny(f.source, `"'`) && len(f.Calls) == 0
}

var token = regexp.MustCompile(`"[^"]*"|'[^']*'|[\pL\d_]+|\*`)

// Worked is the formula as on paper, with numbers in place of names.
func (f *Formula) Worked(env Env) string {
	return token.ReplaceAllStringFunc(f.source, func(t string) string {
		if v, ok := env.Values[t]; ok {
			return v.String()
		}
		if t == "*" {
			return "×"
		}
		return t
	})
}

var name = regexp.MustCompile(`^\pL[\pL\d_]*$`)

// CheckName reports whether a formula could use text as a name.
func CheckName(text string) error {
	if !name.MatchString(text) {
		return fmt.Errorf("%s cannot be a name in a formula; start with a letter, and go on with letters, digits and _", units.Quote(text))
	}
	if _, err := Compile(text, Number, Scope{Names: map[string]Kind{text: Number}}); err != nil {
		return fmt.Errorf("%s has a meaning of its own in a formula; choose another name", units.Quote(text))
	}
	return nil
}
