package suggest

import "testing"

func TestHint(t *testing.T) {
	names := []string{"cost", "cost-distribution", "record-size", "parallelism"}
	for word, want := range map[string]string{
		"cots":         "did you mean `cost`?",
		"RECORD_SIZE":  "did you mean `record-size`?",
		"paralelism":   "did you mean `parallelism`?",
		"distribution": "did you mean `cost-distribution`?",
		"cost-per-row": "did you mean `cost`?",
		"x":            "use one of cost, cost-distribution, record-size or parallelism",
	} {
		if got := Hint(word, names); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
