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

func TestAnAxisHasWordsAndAUnit(t *testing.T) {
	for _, c := range []struct {
		vary, label string
		kind        Kind
		last        float64
	}{
		{"vertices.datagen.rate=2000,4k/s", "Input rate of datagen", Rate, 4000},
		{"execution.checkpointing.interval=500,1m", "Checkpoint interval", Duration, 60e3},
		{"config.execution.checkpointing.alignment-timeout=0s,1s", "Aligned checkpoint timeout", Duration, 1000},
		{"taskmanager.memory.segment-size=32k,1m", "Segment size", Size, 1 << 20},
		{"vertices.*.cost=1ms,250us", "Cost per record of every vertex", Duration, 0.25},
		{"vertices.sink.state=0,1gb", "State size of sink", Size, 1 << 30},
		{"vertices.sink.stalls[0].for=1s,2s", "Stall duration of sink", Duration, 2000},
		{"vertices.b.inputs.a.keys.zipf=0.5,1.1", "Zipf exponent from a to b", Number, 1.1},
		{"vertices.b.inputs.a.weights=[1,1],[1,9]", "Key weights from a to b", Names, 1},
		{"cluster.storage.total-bandwidth=1mb/s,2mb/s", "Storage total bandwidth", Bandwidth, 2 << 20},
		{"policy-options.look-ahead=1s,null", "Look ahead", Names, 1},
	} {
		axis, _ := ParseAxis(c.vary)
		if positions, _ := axis.Positions(); axis.Label() != c.label || axis.Kind() != c.kind || positions[1] != c.last {
			t.Errorf("%s is %q, of kind %d, at %v", c.vary, axis.Label(), axis.Kind(), positions)
		}
	}
}
