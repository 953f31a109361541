package flinkconf

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/problem"
)

func deployed(t *testing.T, name, text string) *Config {
	t.Helper()
	var problems problem.List
	file := ReadFile(name, []byte(text), &problems)
	c := Resolve(V1, []Layer{file.Layer(V1, false, &problems)}, &problems)
	if c.DeployedBy([]File{file}, false); problems.Failed() {
		t.Fatal(problems.Err())
	}
	return c
}

func TestStorageAndCoverage(t *testing.T) {
	const service = "services:\n  jm:\n    image: flink:1.20\n    command: jobmanager -Dstate.backend=rocksdb\n"
	for _, c := range []struct {
		name, text string
		storage    Storage
		covers     Coverage
	}{
		{"config.yaml", "state.backend: filesystem", StorageUnstated, CoversPart},
		{"config.yaml", "{jobmanager.memory.process.size: 1g, state.backend.fs.checkpointdir: 's3://b'}", StorageFiles, CoversCluster},
		{"flink-conf.yaml", "state.backend: JobManager\nstate.checkpoints.dir: s3://b", StorageJobManager, CoversPart},
		{"config.yaml", "{state.checkpoint-storage: jobmanager, execution.checkpointing.dir: 's3://b'}", StorageJobManager, CoversPart},
		{"config.yaml", "execution.checkpointing.storage: filesystem", StorageNoDirectory, CoversPart},
		{"config.yaml", "execution.checkpointing.storage: com.example.Factory", StorageOther, CoversPart},
		{"s.sh", "flink run -Dstate.checkpoints.dir=$DIR job.jar", StorageFiles, CoversJob},
		{"a.sql", "SET 'state.backend' = 'rocksdb';", StorageUnstated, CoversJob},
		{"c.yaml", service, StorageUnstated, CoversCluster},
		{"c.yaml", service + "    volumes: ['./conf:/opt/flink/conf']", StorageUnstated, CoversPart},
		{"v.yaml", "flinkConfiguration: {state.backend: rocksdb}", StorageUnstated, CoversPart},
		{"d.yaml", "kind: FlinkDeployment\nspec: {flinkConfiguration: {}}", StorageUnstated, CoversCluster},
		{"j.yaml", "kind: FlinkSessionJob\nspec: {flinkConfiguration: {}}", StorageUnstated, CoversJob},
	} {
		config := deployed(t, c.name, c.text)
		if storage, _ := config.Storage(); storage != c.storage || config.Deployment().Covers != c.covers {
			t.Errorf("%s: got storage %d and coverage %d, want %d and %d", c.text, storage, config.Deployment().Covers, c.storage, c.covers)
		}
	}
}

func TestTheOperatorsOwnFields(t *testing.T) {
	for memory, want := range map[string]int64{"2048m": 2 << 30, "2G": 2 << 30, "1.5Gi": 3 << 29, "2 GiB": 2 << 30, "1.5G": 15e8, "much": 1 << 30} {
		c := deployed(t, "d.yaml", `kind: FlinkDeployment
spec:
  flinkConfiguration:
    taskmanager.memory.process.size: 1g
    kubernetes.operator.job.autoscaler.enabled: "true"
    kubernetes.operator.periodic.savepoint.interval: 5m
  job: {upgradeMode: last-state}
  taskManager: {resource: {memory: `+memory+`}}`)
		every, _ := c.Duration(KeyPeriodicSavepoint)
		if d := c.Deployment(); c.Value(KeyProcessSize).N != want || !c.Value(KeyAutoscaler).Bool || every != 5*time.Minute || d.UpgradeMode != UpgradeLastState || d.UpgradeModePos.Line != 7 {
			t.Errorf("%s: got %v, %v, %v and %+v", memory, c.Value(KeyProcessSize), c.Value(KeyAutoscaler), every, d)
		}
	}
}

func TestSinks(t *testing.T) {
	const once = "CREATE TABLE a (id INT) WITH ('connector' = 'kafka', 'sink.delivery-guarantee' = 'exactly-once', 'properties.transaction.timeout.ms' = '60000');"
	const fill = "INSERT INTO b SELECT 1;"
	for script, want := range map[string]string{
		once: "a kafka exactly-once 1m0s",
		once + "CREATE\u00a0TABLE b WITH ('connector' = 'print'); INSERT\u00a0INTO b SELECT * FROM a;":                         "b print  0s",
		once + "insert into `db`.`a` select 1; INSERT INTO a SELECT 2;":                                                        "a kafka exactly-once 1m0s",
		once + "INSERT INTO a /*+ OPTIONS('properties.transaction.timeout.ms'='5000') */ SELECT 1;":                            "a kafka exactly-once 5s",
		once + "ALTER TABLE a SET ('sink.delivery-guarantee' = 'none'); INSERT INTO a SELECT 1;":                               "a kafka none 1m0s",
		once + "CREATE TABLE b WITH ('topic' = 'b') LIKE a;" + fill:                                                            "b kafka exactly-once 1m0s",
		once + "CREATE TABLE b WITH ('connector' = 'kafka') LIKE a (EXCLUDING OPTIONS);" + fill:                                "b kafka at-least-once 0s",
		"CREATE TABLE b WITH ('connector'='upsert-kafka','sink.delivery-guarantee'='EXACTLY_ONCE');" + fill:                    "b kafka exactly-once 0s",
		"CREATE TABLE b WITH ('sink.semantic'='exactly-once', 'connector'='kafka') AS SELECT 1;":                               "b kafka exactly-once 0s",
		"CREATE CATALOG c WITH ('type'='paimon'); USE CATALOG c; CREATE TABLE b WITH ('bucket'='1');" + fill:                   "b paimon  0s",
		once + "CREATE TABLE b WITH ('connector'='jdbc'); EXECUTE STATEMENT SET BEGIN INSERT INTO a SELECT 1;" + fill + "END;": "a kafka exactly-once 1m0s, b jdbc  0s",
		strings.Replace(once, "60000", "1 min", 1) + "INSERT INTO a SELECT 1;":                                                 `a kafka exactly-once 0s, Kafka would refuse "1 min"`,
	} {
		var problems problem.List
		var got []string
		for _, s := range ReadFile("a.sql", []byte("SET 'pipeline.name' = 'a';"+script), &problems).Sinks {
			got = append(got, fmt.Sprint(s.Table, " ", s.Connector, " ", s.Guarantee, " ", s.TransactionTimeout))
		}
		sinks, warning, _ := strings.Cut(want, ", Kafka")
		if warnings := strings.Join(problems.Warnings(), ""); strings.Join(got, ", ") != sinks || !strings.Contains(warnings, warning) || warning == "" && warnings != "" {
			t.Errorf("%s\n got %q and %q\nwant %s", script, got, warnings, want)
		}
	}
}
