package check

import (
	"encoding/json"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/scenarios"
)

func read(t *testing.T, name string) []byte {
	data, err := os.ReadFile("../flinkconf/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// options returns a file's options as the command's JSON has them.
func options(t *testing.T, file scenarios.File, opts scenarios.Options) map[string]any {
	t.Helper()
	report, err := File(file, opts, "")
	if err != nil {
		t.Fatal(err)
	}
	var decoded struct{ Options map[string]any }
	if data, err := json.Marshal(report); err != nil || json.Unmarshal(data, &decoded) != nil {
		t.Fatalf("%s: %v", data, err)
	}
	return decoded.Options
}

// TestFilesAgainstFlink holds each sample to what Flink's own readers made of it,
// however it is saved, and both by itself and as --flink-conf.
func TestFilesAgainstFlink(t *testing.T) {
	var expected map[string]any
	if err := json.Unmarshal(read(t, "expected.json"), &expected); err != nil || len(expected) == 0 {
		t.Fatal(err)
	}
	scenario := scenarios.File{Name: "s.yaml", Data: []byte("duration: 1s\nvertices: [{name: a}]")}
	for name, verdict := range expected {
		clean := string(read(t, name))
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		for _, text := range []string{clean, "\ufeff" + crlf, wide} {
			file := scenarios.File{Name: name, Data: []byte(text)}
			want, accepted := verdict.(map[string]any)
			if !accepted {
				_, alone := File(file, scenarios.Options{}, "")
				if _, beneath := File(scenario, scenarios.Options{FlinkConf: &file}, ""); alone == nil || beneath == nil {
					t.Errorf("%s: got %v and %v, want two refusals", name, alone, beneath)
				}
				continue
			}
			alone, beneath := options(t, file, scenarios.Options{}), options(t, scenario, scenarios.Options{FlinkConf: &file})
			for key, value := range want {
				if alone[key] != value || beneath[key] != value {
					t.Errorf("%s: %s is %v, and %v beneath a scenario; want %v", name, key, alone[key], beneath[key], value)
				}
			}
		}
	}
}

func TestValuesAreAsInEffect(t *testing.T) {
	const c = "execution.checkpointing."
	file := scenarios.File{Name: "config.yaml", Data: []byte(`
execution.checkpointing: {interval: +0x10, mode: AT_LEAST_ONCE, unaligned: true, timeout: 1000d, incremental: true, max-concurrent-checkpoints: 0x10}
state.backend: hashmap
taskmanager.network.memory.max-overdraft-buffers-per-gate: 1
`)}
	got := options(t, file, scenarios.Options{Set: []string{c + "interval=+5000"}})
	for key, want := range map[string]any{
		c + "interval": 5000.0, c + "unaligned.enabled": false, c + "timeout": 86400e6, c + "incremental": false, c + "max-concurrent-checkpoints": 16.0,
		"taskmanager.network.memory.max-overdraft-buffers-per-gate": 20.0, "pipeline.max-parallelism": nil,
	} {
		if got[key] != want {
			t.Errorf("%s is %v, want %v", key, got[key], want)
		}
	}
	if len(got) != len(flinkconf.Options()) {
		t.Errorf("got %d options, want all %d", len(got), len(flinkconf.Options()))
	}
}

func TestShownValuesCanBeSet(t *testing.T) {
	file := scenarios.File{Name: "config.yaml", Data: read(t, "nested.config.yaml")}
	report, err := File(file, scenarios.Options{}, "")
	if err != nil {
		t.Fatal(err)
	}
	var sets []string
	for key, value := range report.Values {
		if value.Kind != flinkconf.None {
			sets = append(sets, key+"="+value.String())
		}
	}
	if got, want := options(t, scenarios.File{Name: "empty.yaml"}, scenarios.Options{Set: sets}), options(t, file, scenarios.Options{}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
