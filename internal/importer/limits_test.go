package importer_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/scenarios"
)

func withClusterOptions(t *testing.T, storage string, options map[string]string) *importer.Imported {
	t.Helper()
	replies := dumptest.Load(t, "slow-keyed.aligned")
	settings := []any{}
	for key, value := range options {
		settings = append(settings, object{"key": key, "value": value})
	}
	replies["/jobmanager/config"] = settings
	replies.Job("/checkpoints/config")["checkpoint_storage"] = storage
	return importData(t, replies.JSON())
}

func warningsOf(t *testing.T, imported *importer.Imported, sets ...string) string {
	t.Helper()
	return strings.Join(must(scenarios.Load("imported", imported.Scenario, scenarios.Options{Set: sets}))(t).Warnings, "\n")
}

func TestOptionsThatMakeAdviceUnsafeAreKept(t *testing.T) {
	imported := withClusterOptions(t, "JobManagerCheckpointStorage", map[string]string{
		"execution.checkpointing.approximate-local-recovery": "true", "execution.checkpointing.interval-during-backlog": "6 s",
		"jobmanager.scheduler": "adaptive", "kubernetes.operator.job.autoscaler.enabled": "true", "taskmanager.memory.process.size": "1728m",
		"kubernetes.operator.periodic.savepoint.interval": "0 0 */6 * * ?",
	})
	for _, line := range []string{`scheduler: Adaptive`, ` job.autoscaler.enabled: true`, `process.size: 1728mb`, `savepoint.interval: "0 0 \*/6 \* \* \?"`} {
		expectLine(t, imported, line)
	}
	for set, want := range map[string]string{
		"execution.checkpointing.interval=7s":            "interval-during-backlog: Flink would refuse",
		"execution.checkpointing.unaligned.enabled=true": "Flink would refuse approximate local recovery",
		"vertices.count-per-key.state=1gb":               "fails every checkpoint",
	} {
		if got := warningsOf(t, imported, set); !strings.Contains(got, want) {
			t.Errorf("%s: %q is not in %q", set, want, got)
		}
	}
}

func TestALimitThatTheRunningJobPassesIsNotItsOwn(t *testing.T) {
	imported := withClusterOptions(t, "FileSystemCheckpointStorage", map[string]string{"taskmanager.memory.network.min": "64kb", "taskmanager.memory.network.max": "64kb"})
	expectReport(t, imported, "more memory than")
	expectLine(t, imported, `storage: filesystem .* its own directory`)
	if got := warningsOf(t, imported); strings.Contains(got, "does not start") {
		t.Error(got)
	}
}

func TestWhichWindowsAreInterruptibleDependsOnTheVersion(t *testing.T) {
	packed := must(os.ReadFile("testdata/saved/group-window-1.20.json.gz"))(t)
	data := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed)))(t)))(t)
	for _, c := range []struct{ operator, version, want string }{
		{"GroupWindowAggregate", "1.20.1", "false"},
		{"GroupWindowAggregate", "2.0.0", "true"},
		{"GlobalWindowAggregate", "1.20.1", "true"},
	} {
		edited := strings.NewReplacer("GroupWindowAggregate", c.operator, `"1.20.1"`, `"`+c.version+`"`).Replace(string(data))
		expectLine(t, importData(t, []byte(edited)), "interruptible: "+c.want)
	}
}
