package formula

import (
	"strings"
	"testing"
)

var (
	scope = Scope{Names: map[string]Kind{"cost": Number, "edge": Word, "count": Number, "failed": Number}, Figures: []string{"failed"}}
	env   = Env{
		Values: map[string]Value{"cost": OfNumber(2.5), "edge": OfWord("hash"), "count": OfNumber(3), "failed": OfNumber(1)},
		Figure: func(c Call) (float64, error) { return float64(len(c.Args[0].Word)), nil },
	}
)

func eval(source string) (Value, error) {
	f, err := Compile(source, Any, scope)
	if err != nil {
		return Value{}, err
	}
	return f.Eval(env)
}

func TestValues(t *testing.T) {
	for source, want := range map[string]string{
		"7 / 2":                               "3.5",
		"0.1 + 0.2":                           "0.3",
		"1 / 3":                               "0.333",
		"100000 / 3":                          "33333",
		"-0":                                  "0",
		"4_000_000_000 * 4_000_000_000":       "1.6e+19",
		"count * cost":                        "7.5",
		"failed(edge) + failed":               "5",
		"max(1, cost, 2) + min(4)":            "6.5",
		"sqrt(2 * 8 * 100)":                   "40",
		"round(cost) + floor(cost)":           "5",
		`edge == "hash" and not (cost > 3)`:   "true",
		`choose(cost > 3, 1, cost > 2, 2, 3)`: "2",
		`cost > 3 ? "a" : "b"`:                "b",
		`smallest("a", 2, "b", 1, "c", 1)`:    "b",
		`largest("a", 2, "b", 1)`:             "a",
	} {
		if got, err := eval(source); err != nil || got.String() != want {
			t.Errorf("%s is %v, %v; want %s", source, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"1..1000000000":                      "there is no operator ..",
		"2 ** 3":                             "there is no operator **",
		"map([1, 2], # * 2)":                 "",
		"let a = 1; a":                       "a formula has only",
		`repeat("a", 1000000)`:               `there is no function "repeat"`,
		"now()":                              `there is no function "now"`,
		"edge.x":                             "a formula has only",
		"$env":                               `there is no name "$env"`,
		"nil":                                "a formula has only",
		"2 ms":                               "without units or commas",
		"cost(2)":                            `there is no function "cost"`,
		"choose(true, 1)":                    "choose takes pairs",
		`choose(true, 1, "a")`:               "different kinds",
		`smallest(1, "a")`:                   "take pairs of a word and a number",
		"sqrt(0 - 1)":                        "is not a finite number",
		"floor(edge)":                        "cannot use word",
		"cost / 0":                           `"2.5 / 0" is not a finite number`,
		strings.Repeat("1+", 2000):           "longer than the limit",
		strings.Repeat("edge+", 99) + "edge": "the word is longer",
	} {
		if got, err := eval(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s is %v, %v; want an error with %q", source, got, err, want)
		}
	}
}

func TestWorked(t *testing.T) {
	f, err := Compile("count * (cost +\n 1e3) / max(count, 2)", Number, scope)
	if want := "3 × (2.5 + 1e3) / max(3, 2)"; err != nil || f.Worked(env) != want {
		t.Errorf("got %q, %v; want %q", f.Worked(env), err, want)
	}
}

func FuzzTemplate(f *testing.F) {
	f.Add(`a ${choose(cost > 2, edge, "b")} $${c} ${failed("x") * -count / min(1, 2)} ${largest("a", 1)}`)
	f.Fuzz(func(t *testing.T, text string) {
		env := Env{Values: env.Values, Figure: func(Call) (float64, error) { return 1, nil }}
		CompileTemplate(text, scope, func(int, error) bool { return true }).Fill(func(h Hole) string {
			v, err := h.Eval(env)
			if err == nil && v.Kind != h.Kind {
				t.Fatalf("%s was to give %s, and gave %s", h.source, h.Kind, v.Kind)
			}
			return v.String() + h.Worked(env)
		})
	})
}
