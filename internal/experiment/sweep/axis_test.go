package sweep

import (
	"slices"
	"strings"
	"testing"
)

func TestParseAxis(t *testing.T) {
	for text, want := range map[string]string{
		"k=1s":                       "1s",
		" k = 0, 100 ms ,0.005":      "0|100 ms|0.005",
		"k=[1,1],[2, 3]":             "[1,1]|[2, 3]",
		"k={count: 9, zipf: 1},null": "{count: 9, zipf: 1}|null",
		`k="a,b",'c]',it's,a=b`:      `"a,b"|'c]'|it's|a=b`,
	} {
		axis, err := ParseAxis(text)
		if got := strings.Join(axis.Values, "|"); err != nil || axis.Key != "k" || got != want {
			t.Errorf("%s gives %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseAxisNamesTheFault(t *testing.T) {
	for text, want := range map[string]string{
		"k": "KEY=V1,V2", "=1": "KEY=V1,V2", "k=": "value 1", "k=1,,2": "value 2", "k=1,": "value 2",
		"k=[1,2": "do not match", "k=1],[2": "do not match", `k="a`: "do not match", "k=500,1,000": "1000",
	} {
		if _, err := ParseAxis(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v; want %s", text, err, want)
		}
	}
}

// FuzzParseAxis checks that an axis, written out again, reads the same.
func FuzzParseAxis(f *testing.F) {
	for _, seed := range []string{"k=1,2", "k=[1,[2]],{a: 'b,'}", `k="a`, "k=1,000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		axis, err := ParseAxis(text)
		if err != nil {
			return
		}
		again, err := ParseAxis(axis.Key + "=" + strings.Join(axis.Values, ","))
		if err != nil || again.Key != axis.Key || !slices.Equal(again.Values, axis.Values) {
			t.Errorf("%q became %q, %v", axis, again, err)
		}
	})
}
