package scenarios_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/scenarios"
)

const imported = `observed: {failed: 1, checkpoints: [{id: 4, at: "2026-05-28T20:26:40Z", took: 4s, size: 5mb}, {id: 5, failed: expired}]}
fit:
  figures: [{of: duration, observed: 3s, simulated: 2.9s, noise: 200ms}]
  unknowns: [{about: a, ask: b, values: {cluster.storage.latency: [null, 1s]}}]
  unmeasured: [vertices.a.rate]
  checksums: "f6b89a90d9fc"
`

// FuzzLoad wants valid jobs or plain lines of error, and the same each time.
func FuzzLoad(f *testing.F) {
	sets := []string{
		"", "vertices.join.parallelism=5", "vertices.join.inputs.rules.weights=[1, 2, 3]", "cluster={storage: {latency: 1s}}",
		"failures[0].at=1s", "vertices.sink.state.changed=1mb/s", "restart-strategy=fixeddelay", "vertices.rules=null",
	}
	for _, set := range sets {
		f.Add(frozen(f), set)
	}
	f.Add(operators, "vertices.*.parallelism=2;cluster.taskmanagers=3;vertices.log.splits=4;policy-options.a.b=null")
	for _, c := range badFiles {
		f.Add(c.text, "")
	}
	f.Add(small+"x: &a {k: 1}\ny: {<<: [*a]}\ncluster.taskmanagers: 2\n", "policy=timeout")
	f.Add(small+imported, "observed.failed=0")
	f.Fuzz(func(t *testing.T, text, set string) {
		opts := scenarios.Options{Set: strings.FieldsFunc(set, func(r rune) bool { return r == ';' })}
		s, err := scenarios.Load("f.yaml", []byte(text), opts)
		again, errAgain := scenarios.Load("f.yaml", []byte(text), opts)
		if err != nil {
			if errAgain == nil || err.Error() != errAgain.Error() {
				t.Fatalf("first %v, then %v", err, errAgain)
			}
			plainLines(t, strings.Split(err.Error(), "\n"))
			return
		}
		plainLines(t, s.Warnings)
		if len(s.Variants) == 0 || !reflect.DeepEqual(jobs(s), jobs(again)) {
			t.Fatalf("first %+v, then %+v", s, again)
		}
		for _, v := range s.Variants {
			if err := v.Job.Validate(); err != nil {
				t.Fatalf("variant %q loads, but %v", v.Name, err)
			}
		}
	})
}

func plainLines(t *testing.T, lines []string) {
	for _, line := range lines {
		placed := strings.HasPrefix(line, "f.yaml:") || strings.HasPrefix(line, "--set ") || strings.HasPrefix(line, "there are more than")
		if !placed || strings.ContainsAny(line, "\x1b\r\n") {
			t.Fatalf("%q is not a plain line that begins with its place", line)
		}
	}
}
