package explain

import (
	"os"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// Without its rows, the time of a new operator would be blamed on something else.
func TestEveryActivityHasItsWordsAndItsCause(t *testing.T) {
	for a := range trace.Activity(trace.Activities) {
		if doings[a] == "" {
			t.Errorf("activity %d is not in doings, in account.go", a)
		}
		if o, ok := operators[a]; !ok && a > trace.Frozen {
			t.Errorf("activity %d is not in operators, in operators.go", a)
		} else if ok && o.cause.Title() == "" {
			t.Errorf("%s is not in titles, in cause.go", o.cause)
		}
	}
}

func TestManualNamesEveryCause(t *testing.T) {
	page, err := os.ReadFile("../../../docs/explain-advise.md")
	if err != nil {
		t.Fatal(err)
	}
	for cause := range titles {
		if !strings.Contains(string(page), "`"+string(cause)+"`") {
			t.Errorf("docs/explain-advise.md does not name the cause `%s`", cause)
		}
	}
}
