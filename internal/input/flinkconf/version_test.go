package flinkconf

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// flinkOption is a row of testdata/options.tsv, which was read from Flink's own jars.
type flinkOption struct {
	kind      string // Java's type, or an enumeration's words
	value     string // the default
	olderKeys []string
}

func flinkOptions(t *testing.T) map[Version]map[string]flinkOption {
	t.Helper()
	data, err := os.ReadFile("testdata/options.tsv")
	if err != nil {
		t.Fatal(err)
	}
	tables := map[Version]map[string]flinkOption{}
	for line := range strings.Lines(string(data)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for name := range strings.FieldsSeq(cells[1]) {
			version, _ := ParseVersion(name)
			if tables[version] == nil {
				tables[version] = map[string]flinkOption{}
			}
			tables[version][cells[0]] = flinkOption{cells[2], cells[3], strings.FieldsFunc(cells[4], func(r rune) bool { return r == ',' })}
		}
	}
	if len(tables) != 10 {
		t.Fatalf("found %d versions", len(tables))
	}
	return tables
}

func TestKeysAndDefaultsAreFlinks(t *testing.T) {
	for version, table := range flinkOptions(t) {
		for _, o := range allOptions {
			if strings.HasPrefix(o.Key, "job.autoscaler.") || strings.HasPrefix(o.Key, operator) { // the Kubernetes operator's
				continue
			}
			key := o.Key
			if o.tooNew(key, version) {
				key = o.KeyIn(version)
			}
			flinks, has := table[key]
			if has != o.ReadBy(version) {
				t.Errorf("Flink %s: has %s is %v, but ReadBy is %v", version, key, has, o.ReadBy(version))
			}
			older := o.Deprecated[o.rank(key)+1:]
			if has && !slices.Equal(older, flinks.olderKeys) && (older != nil || !slices.ContainsFunc(flinks.olderKeys, isWholeKey)) { // or it falls back on another option
				t.Errorf("Flink %s reads %q for %s, not %q", version, flinks.olderKeys, key, older)
			}
			// Before 1.17 the declared interval of watermarks is not used: ExecutionConfig has 200 ms of its own.
			if !has || !o.Modelled() || flinks.value == "null" || flinks.value == "-1" || o.Key == KeyWatermarks && version.Before(v1(17)) {
				continue
			}
			if want, err := o.Parse(flinks.value); err != nil || want != o.Default(version) {
				t.Errorf("Flink %s: the default of %s is %s, not %v (%v)", version, key, flinks.value, o.Default(version), err)
			}
		}
	}
}

func refusals(version Version, key, value string) []problem.Problem {
	var problems problem.List
	Resolve(version, []Layer{{byKey[key]: NewSetting(key, value, problem.Pos{})}}, &problems).Refuse(&problems)
	return problems.All()
}

func TestAVersionTakesTheValuesThatItsJarsDo(t *testing.T) {
	for version, table := range flinkOptions(t) {
		if flinks, has := table[KeyBalance]; has {
			for _, word := range byKey[KeyBalance].Words {
				if got := refusals(version, KeyBalance, word); (got == nil) != strings.Contains(flinks.kind, word) {
					t.Errorf("Flink %s has the modes %s, but %s gives %v", version, flinks.kind, word, got)
				}
			}
		}
		if got := refusals(version, KeyHeartbeatTimeout, "50s"); (got == nil) != (table[KeyHeartbeatTimeout].kind == "Duration") {
			t.Errorf("Flink %s: a heartbeat timeout with a unit gives %v", version, got)
		}
		// As each version's TimeUtils.parseDuration has it.
		if got := refusals(version, KeyInterval, "PT5S"); (got != nil) != version.Before(v2(1)) {
			t.Errorf("Flink %s: an ISO 8601 duration gives %v", version, got)
		}
	}
	for release, want := range map[string]bool{"1.15.4": false, "1.16.2": false, "1.16.3": true, "1.17.1": false, "1.17.2": true, "1.18.0": true} {
		if version, _ := ParseVersion(release); byKey["execution.buffer-timeout.enabled"].ReadBy(version) != want {
			t.Errorf("Flink %s: want %v for the switch of the buffer timeout", release, want)
		}
	}
}

func TestAKeyThatIsNotModelled(t *testing.T) {
	if !slices.IsSorted(flinksKeys) {
		t.Error("keys.txt is not sorted")
	}
	for key, want := range map[string]string{
		rocksDB + "memory.managed":                          "note: is not modelled",
		"state.backend.plugin.size":                         "note: is unknown or not modelled",
		"jobmanager.memory.jvm-overhead.max":                "",
		rocksDB + "memory.manged":                           "warning: did you mean `" + rocksDB + "memory.managed`",
		checkpointing + "unaligned.during-recovery.enabled": "warning: did you mean `" + KeyDuringRecovery + "`",
		checkpointing + "every":                             "warning: no Flink from 1.15 to 2.3 has it",
	} {
		var problems problem.List
		NewLayer([]Setting{NewSetting(key, "1", problem.Pos{})}, &problems)
		kind, text, _ := strings.Cut(want, ": ")
		if got := problems.All(); len(got) != min(len(want), 1) || want != "" && (got[0].Note != (kind == "note") || !strings.Contains(got[0].Text, text)) {
			t.Errorf("%s: got %+v, want %s", key, got, want)
		}
	}
}

func TestParseVersion(t *testing.T) {
	for text, want := range map[string]string{
		"1.20": "1.20", "v1_15": "1.15", "2.3.0": "2.3", "Flink 1.18-SNAPSHOT": "1.18", "flink:1.17.2-java11": "1.17", "1.x": "1.20", "2": "2.3",
		"1.14": "oldest supported version is 1.15", "2.4": "newest supported version, 2.3", "1.21": "there is no Flink 1.21",
	} {
		v, err := ParseVersion(text)
		if err != nil || v.Supported() && v.String() != want || !v.Supported() && !strings.Contains(v.Caveat(), want) {
			t.Errorf("%s gives %v, %q, %v; want %s", text, v, v.Caveat(), err, want)
		}
	}
}
