package loader

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
)

// short spells out {c}, which keeps the cases short.
var short = strings.NewReplacer("{c}", "execution.checkpointing.")

// under loads a scenario's first variant under a config file, if that has a name.
func under(t *testing.T, scenario, name, conf string, set ...string) (Variant, *Scenario) {
	t.Helper()
	var opts Options
	for _, s := range set {
		opts.Set = append(opts.Set, short.Replace(s))
	}
	if name != "" {
		opts.FlinkConf = &File{name, []byte(short.Replace(conf))}
	}
	s, err := Load(File{"s.yaml", []byte(short.Replace(scenario))}, opts)
	if err != nil {
		t.Fatalf("%s under %s: %v", scenario, conf, err)
	}
	return s.Variants[0], s
}

const oneVertex = "duration: 1s\nvertices: [{name: a}]\n"

func TestTheDeployedFileWins(t *testing.T) {
	const running = oneVertex + "config: {{c}interval: 10s, {c}unaligned.enabled: true, {c}incremental: true}\n"
	const manifest = "kind: FlinkDeployment\nspec: "
	for _, c := range []struct{ scenario, name, conf, set, changes, kept string }{
		{running, "c.yaml", "{c}interval: 60s\n{c}timeout: 30s\n{c}unaligned.enabled: false", "seed=1",
			"[{c}interval from 10s to 1min {c}timeout from 10min to 30s {c}unaligned.enabled from true to false]", "[{c}incremental from true to false]"},
		{running, "c.yaml", "{c}interval: 10000\n{c}timeout: 30s\n{c}unaligned: true\n{c}min-pause: 0s\n{c}incremental: true", "{c}timeout=1s", "[]", "[]"},
		{oneVertex + "variants: {v: {{c}interval: 1s}}", "a.sql", "SET '{c}interval' = '2s';", "seed=1", "[{c}interval from 1s to 2s]", "[]"},
		{oneVertex + "policy: unaligned\nconfig: {{c}interval: 1s}", "c.yaml", "{c}unaligned.enabled: false", "seed=1", "[{c}unaligned.enabled from true to false]", "[{c}interval from 1s to unset]"},
		{oneVertex + "policy: unaligned", "c.yaml", "{c}mode: EXACTLY_ONCE", "seed=1", "[]", "[]"},
		{oneVertex + "flink-version: 1.18.1", "d.yaml", manifest + "{flinkVersion: v1_20}", "seed=1", "[flink-version from 1.18.1 to 1.20 taskmanager.numberOfTaskSlots from unset to 1]", "[]"},
		{oneVertex + "cluster: {taskmanagers: 2}", "d.yaml", manifest + "{}", "seed=1", "[]", "[]"},
		{oneVertex + "flink-version: 1.20.3", "v.yaml", "flinkVersion: v1_20\nflinkConfiguration: {}", "seed=1", "[]", "[]"},
		{oneVertex, "v.yaml", "flinkVersion: v1_20\nflinkConfiguration: {}", "flink-version=2.0", "[]", "[]"},
		{oneVertex + "config: {{c}dir: 's3://a:secret@b'}", "c.yaml", "{c}dir: s3://a:other@b", "seed=1", "[]", "[]"},
	} {
		v, s := under(t, c.scenario, c.name, c.conf, c.set)
		if changes, kept := fmt.Sprint(v.Changes), fmt.Sprint(v.Kept); changes != short.Replace(c.changes) || kept != short.Replace(c.kept) {
			t.Errorf("%s:\n got %s and %s\nwant %s and %s", c.conf, changes, kept, c.changes, c.kept)
		}
		notes := strings.Join(s.Notes, "\n")
		for _, change := range v.Changes {
			if !strings.Contains(notes, change.String()) {
				t.Errorf("%s: no note has %s: %s", c.conf, change, notes)
			}
			if o, ok := flinkconf.Lookup(change.Key); ok && o.Of(v.Job).String() != change.After || v.Job.Policy.New != nil {
				t.Errorf("%s: the job does not have %s", c.conf, change)
			}
		}
		for _, kept := range v.Kept {
			if !strings.Contains(notes, kept.Key+" at "+kept.Before) {
				t.Errorf("%s: no note says that %s stays: %s", c.conf, kept.Key, notes)
			}
		}
	}
}

func TestTheVersionUnderAFile(t *testing.T) {
	const values = "flinkVersion: v1_18\nflinkConfiguration: {{c}interval: 1s}"
	for _, c := range []struct{ scenario, name, conf, set, version, warning string }{
		{oneVertex, "d.yaml", "kind: FlinkDeployment\nspec: {flinkVersion: v1_18, job: {upgradeMode: last-state}}", "seed=1", "1.18", "sets it to 5min"},
		{oneVertex, "flink-conf.yaml", "{c}interval: 1s", "seed=1", "1.20", "taken to run on 1.20"},
		{oneVertex + "flink-version: 2.0", "v.yaml", values, "seed=1", "1.18", "flink-version from 2.0 to 1.18"},
		{oneVertex, "v.yaml", values, "flink-version=2.0", "2.0", "this names Flink 1.18"},
	} {
		v, s := under(t, c.scenario, c.name, c.conf, c.set)
		if v.Version.String() != c.version || !strings.Contains(strings.Join(s.Warnings, "\n"), c.warning) {
			t.Errorf("%s: got Flink %s and %q; want %s and a warning with %q", c.conf, v.Version, s.Warnings, c.version, c.warning)
		}
	}
}

func TestAVariableNeedsAValue(t *testing.T) {
	for _, option := range []string{"-D{c}interval=$X", "-p $X"} {
		conf := &File{"s.sh", []byte(short.Replace("flink run " + option + " j.jar"))}
		if _, err := Load(File{"s.yaml", []byte(oneVertex)}, Options{FlinkConf: conf}); err == nil || !strings.Contains(err.Error(), "give it with --set") {
			t.Errorf("%s gives %v, want an error", option, err)
		}
		v, _ := under(t, "duration: 1s\nvertices: [{name: a, parallelism: 2}]\nconfig: {{c}interval: 1s}", conf.Name, string(conf.Data))
		if v.Job.Checkpointing.Interval != time.Second || v.Job.Vertices[0].Parallelism != 2 {
			t.Errorf("%s: the scenario's own value does not stand in: %+v", option, v.Job)
		}
	}
}

func TestTheDefaultParallelism(t *testing.T) {
	const job = "duration: 1s\nvertices: [{name: a}, {name: b, parallelism: 3, inputs: [{from: a, partition: hash}]}]\n"
	const listed = "duration: 1s\nconfig: {parallelism.default: 2}\nvertices: [{name: a, cost: [1ms, 2ms]}, {name: b, parallelism: 3, inputs: [{from: a, partition: hash}]}]"
	for _, c := range []struct{ scenario, name, conf, set string }{
		{job + "config: {parallelism.default: 4}", "", "", "seed=1"},
		{job + "config: {parallelism.default: 2, table.exec.resource.default-parallelism: 4}", "", "", "seed=1"},
		{job, "a.sql", "SET 'parallelism.default' = '4';", "seed=1"},
		{job, "s.sh", "flink run -d -p 4 -Dparallelism.default=2 j.jar -p 9", "seed=1"},
		{job, "s.sh", "P=4\nflink run --parallelism=$P j.jar", "seed=1"},
		{job, "d.yaml", "kind: FlinkDeployment\nspec: {job: {parallelism: 4}, flinkConfiguration: {parallelism.default: 2}}", "seed=1"},
		{job, "d.yaml", "kind: FlinkDeployment\nspec: {job: {parallelism: 9}, taskManager: {replicas: 2}, flinkConfiguration: {taskmanager.numberOfTaskSlots: 2}}", "seed=1"},
		{listed, "", "", "parallelism.default=4"},
		{listed, "", "", "vertices.a.parallelism=4"},
	} {
		v, _ := under(t, c.scenario, c.name, c.conf, c.set)
		if a, b := v.Job.Vertices[0].Parallelism, v.Job.Vertices[1].Parallelism; a != 4 || b != 3 {
			t.Errorf("%+v: got %d and %d subtasks, want 4 and 3", c, a, b)
		}
	}
}

func TestAScriptsSinksFindTheirVertices(t *testing.T) {
	const job = `duration: 1s
vertices:
- {name: in, label: "Source: fast[1]"}
- {name: x, label: "Calc[2] -> fast[3]: Writer -> fast[3]: Committer", committer: true, inputs: [{from: in, partition: hash}]}
- {name: y, committer: true, transaction-timeout: 9s, inputs: [{from: in, partition: hash}]}
- {name: z, inputs: [{from: in, partition: hash}]}`
	sink := func(table, guarantee, ms string) string {
		return "CREATE TABLE " + table + " WITH ('connector'='kafka', 'sink.delivery-guarantee'='" + guarantee + "', 'properties.transaction.timeout.ms'='" + ms + "'); INSERT INTO " + table + " SELECT 1;"
	}
	for _, c := range []struct{ script, set, want string }{
		{sink("fast", "exactly-once", "1000") + sink("other", "exactly-once", "2000"), "seed=1", "x exactly-once 1s, y exactly-once 2s"},
		{sink("a", "exactly-once", "1000") + sink("b", "exactly-once", "2000") + sink("c", "none", "5"), "seed=1", "y exactly-once 1s"},
		{sink("fast", "at-least-once", "1000") + sink("other", "none", "2000"), "seed=1", "x at-least-once 0s, y  9s"},
		{sink("y", "exactly-once", "1000"), "vertices.y.transaction-timeout=5min", "y exactly-once 5m0s"},
	} {
		v, _ := under(t, job, "a.sql", c.script, c.set)
		var got []string
		for _, x := range v.Job.Vertices {
			if x.Guarantee != "" || x.TransactionTimeout > 0 {
				got = append(got, fmt.Sprint(x.Name, " ", x.Guarantee, " ", x.TransactionTimeout))
			}
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %s", c.script, got, c.want)
		}
	}
}

func TestWhatIsNotSimulatedAndMatters(t *testing.T) {
	const job = `duration: 2min
config: {{c}interval: 10s}
vertices:
- {name: a, rate: 10, backlog: 500, stalls: [{at: 1s, for: 70s}]}
- {name: b, parallelism: 2, state: {total: 1gb, changed: 1mb/s}, inputs: [{from: a, partition: rebalance}]}`
	const ordinary = `jobmanager.memory.process.size: 1600m
taskmanager.memory.process.size: 8g
taskmanager.memory.managed.fraction: 0.5
taskmanager.numberOfTaskSlots: 4
parallelism.default: 1
state.backend: rocksdb
state.backend.incremental: true
state.backend.local-recovery: true
state.backend.rocksdb.predefined-options: SPINNING_DISK_OPTIMIZED
state.backend.rocksdb.timer-service.factory: HEAP
state.checkpoints.dir: s3://b/c
state.checkpoints.num-retained: 3
{c}externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
{c}snapshot-compression: true
table.exec.state.ttl: 1d
heartbeat.timeout: 3min
jobmanager.scheduler: adaptive
execution.runtime-mode: STREAMING
state.changelog.enabled: false
pipeline.operator-chaining.enabled: true
pipeline.jobvertex-parallelism-overrides: ""`
	for _, c := range []struct{ name, conf, set, want string }{
		{"config.yaml", ordinary, "seed=1", ""},
		{"config.yaml", "state.backend.changelog.enabled: true", "seed=1", "state.backend.changelog.enabled (config.yaml:1)"},
		{"config.yaml", "state.changelog.enabled: true", "state.changelog.enabled=false", ""},
		{"config.yaml", "execution.runtime-mode: batch", "seed=1", "BATCH"},
		{"config.yaml", "pipeline.operator-chaining: false", "seed=1", "chaining"},
		{"config.yaml", "pipeline.jobvertex-parallelism-overrides: abc:4", "seed=1", "IDs"},
		{"config.yaml", "pipeline.jobvertex-parallelism-overrides: {abc: 4}", "seed=1", "IDs"},
		{"config.yaml", "state.backend.type: forst", "seed=1", "ForSt"},
		{"config.yaml", "{c}interval-during-backlog: 0", "seed=1", "backlog"},
		{"config.yaml", "taskmanager.network.adaptive-partitioner.enabled: true", "flink-version=2.3", ""},
		{"config.yaml", "taskmanager.network.adaptive-partitioner.enabled: true", "flink-version=2.2", ""},
		{"config.yaml", "taskmanager.network.memory.buffers-per-channel: 1", "seed=1", "only assumed"},
		{"config.yaml", "taskmanager.network.memory.buffers-per-channel: 1", "flink-version=2.2", ""},
		{"config.yaml", "execution: {checkpointing: {timeout: 1h}}", "flink-version=1.18", "reads only a file named"},
		{"config.yaml", "{c}timeout: 1s", "flink-version=1.13", "Flink 1.13 is not simulated"},
		{"config.yaml", "{c}incremental: true\njobmanager.rpc.address: a", "seed=1", "must pick RocksDB"},
		{"config.yaml", "{c}intervall: 10s", "seed=1", "ignores that key, so 10s is only the scenario's value"},
		{"config.yaml", "{c}intervall: 10s\n{c}interval: 5s\n{c}timeot: 1s", "seed=1", ""},
		{"a.sql", "SET 'table.exec.async-state.enabled' = 'true';", "seed=1", "state requests"},
		{"a.sql", "CREATE TABLE t WITH ('scan.watermark.alignment.group' = 'g');", "seed=1", "watermark alignment"},
		{"s.sh", "flink run -D{c}interval=$X j.jar", "seed=1", "known only when"},
		{"s.sh", "flink run -D{c}interval=$X -D{c}dir=$Y j.jar", "{c}interval=5s", ""},
		{"s.sh", "flink run -Dstate.changelog.enabled=$X j.jar", "seed=1", "known only when"},
		{"s.sh", "echo '{c}timeout: 1s' >> conf/config.yaml; flink run j.jar", "seed=1", "not read"},
		{"s.sh", "echo '{c}timeout: 1s' >> conf/config.yaml; flink run j.jar", "{c}timeout=1s", ""},
	} {
		v, _ := under(t, job, c.name, c.conf, c.set)
		gaps := v.Config.Unmodelled(v.Job)
		if len(gaps) != min(len(c.want), 1) || !strings.Contains(fmt.Sprint(gaps), c.want) {
			t.Errorf("%s with %s: got %q, want %q", c.conf, c.set, gaps, c.want)
		}
	}
}

func TestAFileAsOverridesKeepsWhatMattersAndNoSecret(t *testing.T) {
	const conf = `{c}interval: 5s
state.checkpoints.dir: s3://user:secret@bucket
state.savepoints.dir: s3://user:secret@bucket
s3.secret-key: secret
state.changelog.enabled: true
pipeline.jobvertex-parallelism-overrides: {abc: 2}
job.autoscaler.enabled: true
kubernetes.operator.periodic.savepoint.interval: "*/5 * * * * ?"`
	file, _ := under(t, oneVertex, "c.yaml", conf)
	sets := file.Config.Overrides()
	set, _ := under(t, oneVertex, "", "", sets...)
	storage, _ := set.Config.Storage()
	if strings.Contains(fmt.Sprint(sets), "secret") || len(sets) != 6 || !slices.Equal(set.Config.Overrides(), sets) || storage != flinkconf.StorageFiles ||
		len(set.Config.Unmodelled(set.Job)) != 2 || !reflect.DeepEqual(set.Job, file.Job) {
		t.Errorf("got %q, which gives %q", sets, set.Config.Overrides())
	}
}
