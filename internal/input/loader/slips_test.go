package loader

import (
	"strings"
	"testing"
)

func TestSlipsAreNamed(t *testing.T) {
	const from = ", inputs: [{partition: hash, from: "
	for vertices, want := range map[string]string{
		"{name: a, rate: 5}, {name: b" + from + "a}]}, {name: c}":                                           "vertices.c has no inputs, so it is a source",
		"{name: a}, {name: b, cost: 1ms}, {name: c" + from + "b}]}":                                         "vertices.b has no inputs",
		"{name: a}, {name: b" + from + "a}]}, {name: c}, {name: d" + from + "c}]}":                          "",
		"{name: a, rate: 5}, {name: b" + from + "a}]}, {name: c}, {name: d" + from + "c}]}":                 "add `inputs: [{from: b,",
		"{name: a}, {name: b, rate: 5}, {name: c" + from + "a}]}":                                           "vertices.b is a source that no vertex reads",
		"{name: a}, {name: b, rate: unlimited}":                                                             "",
		"{name: a}, {name: b}, {name: c" + from + "a}, {from: b, partition: hash}]}":                        "",
		"{name: a, record-size: 1kb}, {name: b" + from + "a}]}, {name: c" + from + "b}]}":                   "default of 100b for b;",
		"{name: a, record-size: 1kb}, {name: b" + from + "a}]}":                                             "",
		"{name: a}, {name: b" + from + "a, record-size: 8b}]}, {name: c" + from + "b}]}":                    "default of 100b for b;",
		"{name: a, record-size: 1kb}, {name: b" + from + "a}]}, {name: c" + from + "b, record-size: 1kb}]}": "",
	} {
		_, s := under(t, "duration: 1s\nconfig: {{c}interval: 1s}\nvertices: ["+vertices+"]", "", "")
		if !strings.Contains(strings.Join(s.Warnings, "\n"), want) || want == "" && len(s.Warnings) > 0 {
			t.Errorf("%s: got %q, want %q", vertices, s.Warnings, want)
		}
	}
}

func TestABareNumberMayLackItsUnit(t *testing.T) {
	for set, warns := range map[string]bool{
		"{c}interval=10": true, "{c}timeout=600": true, "{c}min-pause=30": true,
		"{c}interval=10ms": false, "{c}interval=10000": false, "{c}min-pause=0": false, "execution.buffer-timeout.interval=5": false,
	} {
		_, s := under(t, oneVertex+"config: {{c}interval: 1s}", "", "", set)
		if got := strings.Contains(strings.Join(s.Warnings, "\n"), "has no unit"); got != warns {
			t.Errorf("%s: got %q", set, s.Warnings)
		}
	}
}

func TestTheAPIsNameOfAPartitionerHintsAtOurs(t *testing.T) {
	for written, meant := range map[string]string{"keyBy": "hash", "key_by()": "hash", "partitionCustom": "custom", "round-robin": "rebalance"} {
		_, err := Load(File{"s.yaml", []byte("duration: 1s\nvertices: [{name: a}, {name: b, inputs: [{from: a, partition: " + written + "}]}]")}, Options{})
		if err == nil || !strings.HasSuffix(err.Error(), "did you mean `"+meant+"`?") || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v", written, err)
		}
	}
}
