package importer_test

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer"
	"github.com/ckptsim/ckptsim/internal/importer/dumptest"
	"github.com/ckptsim/ckptsim/model"
)

// importSaved imports a file that was saved from real Flink.
func importSaved(t *testing.T, name string) *importer.Imported {
	t.Helper()
	return importData(t, must(os.ReadFile("testdata/saved/"+name))(t))
}

func expectLine(t *testing.T, imported *importer.Imported, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).Match(imported.Scenario) {
		t.Errorf("no line matches %s:\n%s", pattern, imported.Scenario)
	}
}

func TestCustomPartitioner(t *testing.T) {
	if got := jobOf(t, importSaved(t, "custom.json.gz")).Vertices[1].Inputs[0].Partition; got != model.Custom {
		t.Errorf("the partitioner is %s", got)
	}
}

func TestAJobThatRunsUnalignedWithACustomPartitionerIsForced(t *testing.T) {
	data := bytes.ReplaceAll(dumptest.Load(t, "hot-key.unaligned").JSON(), []byte(`"HASH"`), []byte(`"CUSTOM"`))
	imported := importData(t, data)
	expectLine(t, imported, `unaligned.forced: true`)
	expectReport(t, imported, "is unsafe with")
}

func TestModeIsUnknownWithoutCheckpoints(t *testing.T) {
	imported := importSaved(t, "no-checkpoints.json.gz")
	expectReport(t, imported, "takes no periodic checkpoints", "mode are unknown")
	expectLine(t, imported, `flink-version: "1.18.1"`)
	if c := jobOf(t, imported, "execution.checkpointing.interval=10s").Checkpointing; c.Mode != model.ExactlyOnce {
		t.Errorf("got %+v", c)
	}
}

func TestStoppedJobKeepsItsCounters(t *testing.T) {
	job := jobOf(t, importSaved(t, "stopped.json.gz"))
	expectNear(t, "the rate", job.Vertices[0].Rate[0].Rate, 29106/41.5, 0.02)
	expectNear(t, "the cost", job.Vertices[1].Cost[0], 2600*time.Microsecond, 0.05)
}

func TestHistoryArchive(t *testing.T) {
	imported := importSaved(t, "history-archive.gz")
	expectLine(t, imported, `flink-version: "2.2.0" +# measured`)
	expectLine(t, imported, `restart-strategy.fixed-delay.attempts: 3`)
	if job := jobOf(t, imported); job.Checkpointing.Interval != 2*time.Second || job.Vertices[0].State.Total != 530 {
		t.Errorf("got\n%s", imported.Scenario)
	}
}

func TestWhatOneReplyLacksIsUnknown(t *testing.T) {
	imported := importSaved(t, "one-reply.json")
	expectLine(t, imported, `interval: \w+ +# unknown`)
	expectLine(t, imported, `state: 0b +# unknown`)
	expectLine(t, imported, `flink-version: null +# unknown`) // or advice would take 2.2 for a fact
	expectReport(t, imported, "2.3 is assumed", "NOT checked")
	if strings.Contains(imported.Report(), "takes no") || strings.Contains(imported.Report(), "scenario fits") {
		t.Error(imported.Report())
	}
}

func TestFailedRequestIsNamed(t *testing.T) {
	replies := dumptest.Load(t, "slow-keyed.aligned")
	replies["/jobmanager/config"] = "no list"
	expectReport(t, importData(t, replies.JSON()), "These requests failed, so what they hold is unknown: GET /jobmanager/config.")
}

func TestWarnsOfAHazardThatIsSet(t *testing.T) {
	replies := dumptest.Load(t, "hot-key.unaligned")
	replies.Vertex(1)["name"] = "IcebergStreamWriter"
	expectReport(t, importData(t, replies.JSON()), "warning:", "Iceberg")
}
