package hazard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/model"
)

// pipeline is the job of these tests. They change it by overrides.
const pipeline = `
duration: 1min
config: {execution.checkpointing.interval: 10s}
vertices:
- {name: a, parallelism: 2, rate: 10}
- {name: b, parallelism: 4, inputs: [{from: a, partition: hash}]}
`

const (
	interval   = "execution.checkpointing.interval="
	timeout    = "execution.checkpointing.timeout="
	unaligned  = "execution.checkpointing.unaligned.enabled=true"
	inMemory   = "execution.checkpointing.storage=jobmanager"
	directory  = "execution.checkpointing.dir=s3://b/c"
	deployment = "kind: FlinkDeployment\nspec:\n  flinkVersion: v2_2\n  flinkConfiguration:\n    execution.checkpointing.interval: 10s\n"
	withFiles  = deployment + "    execution.checkpointing.dir: s3://b/c\n"
)

// load applies overrides, which are separated by semicolons, and a config file if there is one.
func load(t *testing.T, scenario, conf, set string) hazard.Setup {
	t.Helper()
	options := loader.Options{Set: strings.FieldsFunc(set, func(r rune) bool { return r == ';' })}
	if conf != "" {
		options.FlinkConf = &loader.File{Name: "conf.yaml", Data: []byte(conf)}
	}
	s, err := loader.Load(loader.File{Name: "job.yaml", Data: []byte(scenario)}, options)
	if err != nil {
		t.Fatal(err)
	}
	return hazard.Setup{Job: s.Variants[0].Job, Config: s.Variants[0].Config}
}

func set(overrides ...string) string { return strings.Join(overrides, ";") }

// expect takes "" for no hazard, or else the gravest one's bearing, a colon and a part of its text.
func expect(t *testing.T, what string, found []hazard.Hazard, want string) {
	t.Helper()
	got := ""
	for bearing, name := range []string{"problem", "doubt", "caveat"} {
		for _, h := range found {
			if h.Bearing == hazard.Bearing(bearing) && (got == "" || strings.HasPrefix(got, name)) {
				got += fmt.Sprintf("%s: %s\n", name, h)
			}
		}
	}
	bearing, part, _ := strings.Cut(want, ": ")
	if (got == "") != (want == "") || !strings.HasPrefix(got, bearing) || !strings.Contains(got, part) {
		t.Errorf("%s:\n got %q\nwant %q", what, got, want)
	}
}

type findCase struct{ conf, set, want string }

func expectFound(t *testing.T, scenario string, cases []findCase) {
	t.Helper()
	for _, c := range cases {
		s := load(t, scenario, c.conf, c.set)
		expect(t, c.conf+c.set, hazard.Find(s.Job, s.Config), c.want)
	}
}

func expectOfRun(t *testing.T, scenario string, cases []findCase) {
	t.Helper()
	for _, c := range cases {
		s := load(t, scenario, c.conf, c.set)
		result, err := model.Run(t.Context(), s.Job, model.Options{})
		if err != nil {
			t.Fatal(err)
		}
		expect(t, c.conf+c.set, hazard.OfRun(s.Job, s.Config, hazard.See(s.Job, result)), c.want)
	}
}

func TestStateInTheJobManagersMemory(t *testing.T) {
	const large = "vertices.b.state=21mb"
	expectFound(t, pipeline, []findCase{
		{"", large, ""},
		{"", set(large, inMemory), `problem: 5.25 MiB of state in a subtask of "b" fails every checkpoint`},
		{"", set(large, inMemory, directory), "problem: storage to filesystem"},
		{"", set(large, inMemory, "flink-version='1.18'"), "problem: set state.checkpoints.dir, and state.checkpoint-storage"},
		{"", set(large, "state.backend=jobmanager", "flink-version='1.18'"), "problem: to hashmap"},
		{"", set("vertices.b.state=19mb", inMemory), "caveat: 5 MiB for each subtask"},
		{"", set("vertices.b.state=19mb", "vertices.b.max-parallelism=6", inMemory), "problem: 6.33 MiB"},
		{"", set("vertices.b.state={total: 28mb, changed: 1kb/s, flush: 10mb/s}", "state.backend.type=rocksdb", inMemory), "doubt: may fail"},
		{deployment, large, "problem: with no directory"},
		{deployment + "    execution.checkpointing.storage: filesystem\n", "", "problem: needs a directory"},
		{withFiles, large, ""},
		{"execution.checkpointing.interval: 10s", large, "caveat: unless another file does"},
		{"execution.checkpointing.interval: 10s", "", ""},
	})
	// An import writes the storage that the job has, which a directory may or may not change.
	imported := strings.Replace(pipeline, "config: {", "config: {execution.checkpointing.storage: jobmanager, ", 1)
	expectFound(t, imported, []findCase{{withFiles, large, ""}, {"execution.checkpointing.dir: s3://b/c", large, "doubt: may not be enough"}})
}

func TestInFlightDataInTheJobManagersMemory(t *testing.T) {
	full := set(unaligned, "vertices.a.rate=unlimited", "vertices.a.record-size=10kb", "vertices.b.cost=10ms")
	expectOfRun(t, pipeline, []findCase{
		{"", set(full, inMemory), ""},
		{"", set(full, inMemory, "taskmanager.memory.segment-size=256kb"), "problem: is too large"},
		{"", set(full, inMemory, "taskmanager.memory.segment-size=1mb"), "problem: is too large"},
		{"execution.checkpointing.interval: 1s", set(full, "taskmanager.memory.segment-size=256kb"), "caveat: shared file"},
		{"execution.checkpointing.interval: 1s", set(full, "taskmanager.memory.segment-size=1mb"), "caveat: in-flight data in a subtask"},
		{"", set(full, directory, "taskmanager.memory.segment-size=1mb"), ""},
	})
}

func TestAConfigFileByItself(t *testing.T) {
	const operator = "    kubernetes.operator."
	const check = withFiles + operator + "cluster.health-check.enabled: true\n" + operator + "cluster.health-check.checkpoint-progress.window: "
	const compose = "services:\n  jobmanager:\n    image: flink:1.20.1\n    command: jobmanager\n    environment:\n      FLINK_PROPERTIES: |\n        execution.checkpointing.interval: 10s\n"
	const savepoints = withFiles + "    execution.checkpointing.unaligned.enabled: true\n" + operator + "periodic.savepoint.interval: "
	for text, want := range map[string]string{
		compose: "5 MiB",
		"execution.checkpointing.interval: 10s\nstate.backend.type: rocksdb": "5 MiB",
		withFiles:                  "",
		savepoints + "5m":          "savepoints are aligned",
		savepoints + "0 0 * * * ?": "savepoints are aligned",
		savepoints + "'0'":         "",
		check + "5s":               "health check's window is 5 s",
		check + "1min":             "",
	} {
		in, err := loader.Inspect(loader.File{Name: "conf.yaml", Data: []byte(text)}, loader.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(in.Warnings, "\n"); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s:\n got %q\nwant %q", text, got, want)
		}
	}
}

// The counts are those at which Flink 1.18.1 and 2.2.0 started the job. With one fewer they did not.
func TestNetworkBuffersOfRealJobs(t *testing.T) {
	eight := set("vertices.a.parallelism=8", "vertices.b.parallelism=8")
	for overrides, want := range map[string]int64{
		"cluster.taskmanagers=1": 80,
		"cluster.taskmanagers=2": 72,
		set("cluster.taskmanagers=2", "taskmanager.network.memory.read-buffer.required-per-gate.max=12"): 68,
	} {
		if got := load(t, pipeline, "", set(eight, overrides)).Job.NetworkBuffers().Required; got != want {
			t.Errorf("%s: %d buffers, want %d", overrides, got, want)
		}
	}
	forward := pipeline + "- {name: c, parallelism: 8, inputs: [{from: b, partition: forward}]}"
	if got := load(t, forward, "", set(eight, "cluster.taskmanagers=2")).Job.NetworkBuffers().Required; got != 84 {
		t.Errorf("with a forward edge: %d buffers, want 84", got)
	}
}

func TestNetworkMemory(t *testing.T) {
	const memory = "taskmanager.memory."
	wide := func(n int, more ...string) string {
		return set(append(more, fmt.Sprint("vertices.a.parallelism=", n), fmt.Sprint("vertices.b.parallelism=", n), "cluster.taskmanagers=1")...)
	}
	expectFound(t, pipeline, []findCase{
		{"", wide(48), ""},
		{"", wide(48, memory+"network.max=64mb"), "problem: needs 2,400 network buffers (2,352 for outputs), and has 2,048"},
		{"", wide(48, memory+"network.min=75mb", memory+"network.max=75mb"), ""},
		{"", wide(48, memory+"network.max=64mb", memory+"segment-size=16kb"), ""},
		{"", wide(48, "taskmanager.network.numberOfBuffers=2399", "flink-version='1.20'"), "problem: has 2,399"},
		// Flink's own config file has this size, which leaves the network 128 MiB.
		{"", wide(63, memory+"process.size=1728m"), ""},
		{"", wide(64, memory+"process.size=1728m"), "problem: has 4,096"},
		{"", wide(64, memory+"flink.size=1280m", memory+"network.fraction=0.2"), ""},
		{"", wide(64, memory+"flink.size=1280m", memory+"task.heap.size=100m", memory+"managed.size=100m"), ""},
	})
}

// Flink 1.15 to 2.3 take and refuse the same of these.
func TestPartsOfMemoryMustFitTheTotal(t *testing.T) {
	const refused = "problem: a TaskManager does not start"
	for options, want := range map[string]string{
		"process.size=2048m network.min=2gb network.max=2gb":                      refused,
		"process.size=2048m network.min=696m network.max=696m":                    "",
		"process.size=2048m network.min=697m network.max=697m":                    refused,
		"process.size=2048m network.min=1gb network.max=1gb managed.fraction=0.1": "",
		"process.size=768m":  refused,
		"process.size=1024m": "",
		"flink.size=1280m task.heap.size=1gb managed.size=100m": refused,
		"flink.size=1280m task.heap.size=500m":                  refused,
	} {
		expectFound(t, pipeline, []findCase{{"", strings.ReplaceAll(" "+options, " ", ";taskmanager.memory."), want}})
	}
}

func TestStateMustFitTheHeap(t *testing.T) {
	const large = "taskmanager.memory.process.size=1728m;vertices.b.state=1gb;state.backend.type="
	expectFound(t, pipeline, []findCase{
		{"", set(large+"hashmap", "cluster.taskmanagers=1"), "problem: keeps 1 GiB of state there, and has 512 MiB"},
		{"", set(large+"hashmap", "taskmanager.numberOfTaskSlots=4"), "problem: out of heap"},
		{"", set(large+"hashmap", "taskmanager.numberOfTaskSlots=1"), ""},
		{"", set(large+"rocksdb", "cluster.taskmanagers=1"), ""},
	})
}

const (
	kafkaSink   = "vertices.b.label='kafka-out: Writer -> kafka-out: Committer'"
	exactlyOnce = "vertices.b.delivery-guarantee=exactly-once"
	oneMinute   = "vertices.b.transaction-timeout=1min"
)

func TestTheIntervalOfATransaction(t *testing.T) {
	rare := set(interval+"20min", "duration=3h")
	expectFound(t, pipeline, []findCase{
		{"", set(rare, kafkaSink), "doubt: only if exactly-once"},
		{"", set(rare, kafkaSink, exactlyOnce), "problem: can lose data"},
		{"", set(rare, kafkaSink, "vertices.b.delivery-guarantee=at-least-once"), ""},
		{"", set(rare, kafkaSink, "vertices.b.transaction-timeout=1h"), "caveat: transaction.max.timeout.ms allows 60 min"},
		{"", set(rare, "vertices.b.committer=true", exactlyOnce), "doubt: only if it writes to Kafka"},
		{"", set(rare, "vertices.b.label='FileSink: Writer -> FileSink: Committer'"), ""},
		{"", set(interval+"3min", "duration=1h", oneMinute), "problem: drops a transaction after 60 s"},
		{"", set(kafkaSink, exactlyOnce, timeout+"1h"), "caveat: takes up its timeout"},
		{"", set(kafkaSink, exactlyOnce), ""},
	})
}

func TestATransactionIsOpenUntilTheNextCheckpointCompletes(t *testing.T) {
	// Each upload takes 40 s.
	slow := set("duration=5min", "cluster.storage.bandwidth=1mb/s", "vertices.b.state=160mb")
	expectOfRun(t, pipeline, []findCase{
		{"", set(slow, oneMinute), "problem: open for 80 s"},
		{"", set(slow, kafkaSink), "caveat: if exactly-once, \"kafka-out: Writer\" needs a transaction.timeout.ms of over 80 s"},
		{"", set(slow, "vertices.b.transaction-timeout=10min"), ""},
		{"", oneMinute, ""},
		{"", set(oneMinute, "duration=5min", "failures=[{at: 1min}]", "restart-strategy.type=fixed-delay", "restart-strategy.fixed-delay.delay=1min"), "problem: can lose data"},
		// The barrier's 40 s in the queues are over before the sink opens the transaction.
		{"", set("duration=10min", "vertices.b.transaction-timeout=70s", "vertices.a.stalls=[{at: 1min, for: 40s, every: 41s}]"), "caveat: over 4"},
	})
}

func TestPeriodicSavepointsExpireWhereCheckpointsDoNot(t *testing.T) {
	const periodic = "kubernetes.operator.periodic.savepoint.interval=5m"
	// The queues take about a minute to drain.
	queues := set(unaligned, "duration=5min", "vertices.a.rate=unlimited", "vertices.a.record-size=1kb", "vertices.b.cost=200ms")
	state := set("vertices.b.state={total: 400gb, changed: 1kb/s}", "execution.checkpointing.incremental=true", "cluster.storage.bandwidth=100mb/s")
	expectOfRun(t, pipeline, []findCase{
		{"", set(queues, periodic, timeout+"15s"), "problem: periodic savepoints expire"},
		{"", set(queues, periodic), ""},
		{"", set(queues, timeout+"15s"), ""},
		{"", set(state, periodic), "problem: about 17.1 min"},
	})
}

func TestTheHealthCheckBoundsTheGap(t *testing.T) {
	const check = "kubernetes.operator.cluster.health-check."
	on, window := check+"enabled=true", check+"checkpoint-progress.window=5min"
	for _, c := range []struct {
		set  string
		gap  time.Duration
		want string
	}{
		{set(on, window), 4 * time.Minute, ""},
		{set(on, window), 6 * time.Minute, "doubt: window is 300 s"}, // newer operators wait for two timeouts
		{set(on, window, timeout+"1min"), 6 * time.Minute, "problem: makes the Kubernetes operator restart"},
		{on, 6 * time.Minute, ""},
		{on, 21 * time.Minute, "problem: window is 20 min"},
		{set(window, check+"enabled=false"), time.Hour, ""},
		{"", time.Hour, ""},
	} {
		s := load(t, pipeline, "", c.set)
		expect(t, fmt.Sprint(c.set, " ", c.gap), hazard.OfRun(s.Job, s.Config, hazard.Seen{Gap: c.gap}), c.want)
	}
}

func TestGroupWindowsAreInterruptibleFromFlink2(t *testing.T) {
	window := set(unaligned, "execution.checkpointing.unaligned.interruptible-timers.enabled=true",
		"vertices.b.label=GroupWindowAggregate[4]", "vertices.b.window={every: 5s, records: 10, interruptible: true}")
	expectFound(t, pipeline, []findCase{{"", set(window, "flink-version='1.20'"), "doubt: only from Flink 2.0"}, {"", window, "caveat: FLINK-39481"}})
}

const mixed = pipeline + "- {name: c, parallelism: 2, inputs: [{from: a, partition: forward}]}"

func TestRescalingFromUnalignedCheckpoints(t *testing.T) {
	scaled := func(version string) string {
		return set(unaligned, "job.autoscaler.enabled=true", "flink-version='"+version+"'")
	}
	cases := []findCase{
		{"", scaled("1.20"), "doubt: fixed in 1.20.3"},
		{"", set(scaled("1.20.1"), "job.autoscaler.scaling.enabled=false"), "caveat: only from a savepoint"},
		{"", set(unaligned, "flink-version='1.18'", "scheduler-mode=reactive"), "problem: reactive mode"},
		{"", set(unaligned, "flink-version='1.18'", "jobmanager.scheduler=adaptive"), "doubt: adaptive scheduler"},
	}
	for _, version := range []string{"1.18", "1.19.3", "1.20.2", "2.0.0", "2.1.0"} {
		cases = append(cases, findCase{"", scaled(version), "problem: FLINK-38267"})
	}
	for _, version := range []string{"1.20.3", "2.0.1", "2.1.1", "2.2", "2.3"} {
		cases = append(cases, findCase{"", scaled(version), ""})
	}
	expectFound(t, mixed, cases)
	expectFound(t, pipeline, []findCase{
		{"", scaled("1.18"), ""},
		{"", set(scaled("2.2"), "vertices.b.inputs.a.partition=custom", "execution.checkpointing.unaligned.forced=true"), "problem: the autoscaler"},
	})
}

func TestAChangeThatDoesNotRestore(t *testing.T) {
	const (
		wider     = "vertices.b.parallelism="
		groups    = "pipeline.max-parallelism="
		rebalance = "vertices.b.inputs.a.partition=rebalance"
		backend   = "state.backend.type="
		spread    = "cluster.taskmanagers=24;vertices.*.parallelism=48;taskmanager.memory.network.max=64mb"
	)
	mode := func(m string) string { return withFiles + "  job: {upgradeMode: " + m + "}\n" }
	old := set(unaligned, "flink-version='1.20.1'")
	for _, c := range []struct{ scenario, before, conf, after, want string }{
		{pipeline, "", "", wider + "128", ""},
		{pipeline, "", "", wider + "129", "doubt: only 128 key groups"},
		{strings.Replace(pipeline, "parallelism: 4", "parallelism: 100", 1), "", "", wider + "200", "doubt: only 128 key groups"},
		{pipeline, set(wider+"100", groups+"720"), "", wider + "200", ""},
		{pipeline, groups + "128", "", groups + "256", "problem: its state has 128 key groups"},
		{pipeline, "vertices.b.max-parallelism=128", "", groups + "256", "problem: its state has 128 key groups"},
		{pipeline, "", "", groups + "256", "doubt: was 256 already"},
		{pipeline, "", "", groups + "128", ""},
		{pipeline, groups + "128", mode("stateless"), groups + "256", ""},
		{pipeline, rebalance, "", "vertices.a.parallelism=4", `doubt: "a" and "b" chain`},
		{pipeline, rebalance, "", "vertices.a.parallelism=3", ""},
		{pipeline, "", "", "vertices.a.parallelism=4", ""},
		{pipeline, "", "", unaligned, "caveat: upgradeMode: last-state"},
		{pipeline, unaligned, "", rebalance, "caveat: deploy this from a savepoint"},
		{pipeline, old, mode("last-state"), "flink-version=2.2", "doubt: set upgradeMode to savepoint"},
		{mixed, old, "", wider + "8", "doubt: FLINK-38267"},
		{mixed, old, mode("last-state"), wider + "8", "problem: FLINK-38267"},
		{mixed, old, mode("savepoint"), wider + "8", ""},
		{mixed, unaligned, "", wider + "8", ""},
		{pipeline, backend + "hashmap", mode("last-state"), backend + "rocksdb", "problem: rocksdb does not restore a checkpoint of hashmap"},
		{pipeline, backend + "rocksdb", "", backend + "hashmap", "caveat: from a canonical savepoint"},
		{pipeline, backend + "hashmap", mode("savepoint"), backend + "rocksdb", ""},
		{pipeline, "flink-version='1.20'", "", "flink-version=1.18", "caveat: may not restore the state of 1.20"},
		{pipeline, "flink-version='1.20'", "", "flink-version=2.1", "caveat: may not restore the state of 1.20"},
		{pipeline, "flink-version=1.18", "", "flink-version='1.20'", ""},
		{pipeline, spread, "", "taskmanager.numberOfTaskSlots=24", "doubt: if it fills 24 slots"},
		{pipeline, spread, "", "taskmanager.numberOfTaskSlots=4", ""},
		{pipeline, set("cluster.taskmanagers=1", "vertices.a.parallelism=64"), "", wider + "64", "caveat: needs 132 MiB of network memory"},
	} {
		before, after := load(t, c.scenario, "", c.before), load(t, c.scenario, c.conf, set(c.before, c.after))
		expect(t, c.before+" to "+c.after, hazard.OfChange(before, after), c.want)
	}
}

func TestANewMaxParallelismIsADoubt(t *testing.T) {
	for _, c := range [][3]string{{"", "720", "doubt: left unset, it is 128"}, {"", "128", ""}, {"start=fresh", "720", "caveat: was 720 already"}} {
		after := load(t, pipeline, "pipeline.max-parallelism: "+c[1], c[0])
		expect(t, c[0]+c[1], hazard.OfChange(load(t, pipeline, "", c[0]), after), c[2])
	}
}

func TestAKafkaSourceIsNoKafkaSink(t *testing.T) {
	const chain = "duration: 1h\nconfig: {execution.checkpointing.interval: 20min}\nvertices: [{name: kafka, label: '%s'}]"
	for label, want := range map[string]string{
		"Source: Kafka Source -> Map -> Sink: Print to Std. Out":  "",
		"Source: Kafka Source -> Sink: Jdbc":                      "",
		"Source: orders -> Sink: Print to Std. Out":               "",
		"Source: Kafka Source -> Sink: Kafka":                     "doubt: if exactly-once",
		"Source: Kafka Source -> Sink: Writer -> Sink: Committer": "doubt: if exactly-once to Kafka",
	} {
		expectFound(t, fmt.Sprintf(chain, label), []findCase{{want: want}})
	}
}

func TestPeriodicSavepointsBesideUnalignedCheckpointsAreANote(t *testing.T) {
	s := load(t, pipeline, "", set(unaligned, "kubernetes.operator.periodic.savepoint.interval=6h"))
	if found := hazard.Find(s.Job, s.Config); len(found) != 1 || !found[0].Quiet {
		t.Errorf("got %+v", found)
	}
}
