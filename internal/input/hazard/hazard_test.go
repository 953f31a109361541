package hazard

import (
	"strings"
	"testing"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// jobWith has a source, and behind it a vertex of that label.
func jobWith(label string, partition model.Partition) model.Job {
	job := model.NewJob(time.Minute)
	job.Checkpointing.Interval = time.Minute
	last := model.NewVertex("last", 1)
	last.Label, last.Inputs = label, []model.Input{{From: "kafka", Partition: partition}}
	job.Vertices = []model.Vertex{model.NewVertex("kafka", 1), last}
	return job
}

func ids(found []Hazard) string {
	var all []string
	for _, h := range found {
		all = append(all, h.ID)
	}
	return strings.Join(all, " ")
}

func TestOperatorNames(t *testing.T) {
	for want, labels := range map[string][]string{
		"iceberg-unaligned": {
			"IcebergStreamWriter", "Calc[2] -> IcebergStreamWriter", "orders-IcebergFilesCommitter -> Sink: IcebergSink hive.db.t",
			"iceberg-stream-writer", "IcebergSingleStreamWriter", "iceberg-sink", "write_to_iceberg",
		},
		"hudi-unaligned":     {"stream_write: t -> Sink: clean_commits", "bucket_write(db.t)", "hoodie_append_write: t", "hoodie_stream_write", "stream-write", "hudi"},
		"paimon-unaligned":   {"Global Committer : orders -> end: Writer", "Writer -> t -> Global Committer -> t", "global-committer", "paimon-sink"},
		"statefun-unaligned": {"feedback-union -> functions"},
		"": {
			"Sink: Writer -> Sink: Committer", "orders: Global Committer", "IcebergSink: Writer", "Source: iceberg_orders[1] -> Calc[2]",
			"upstream_writer", "StreamingFileWriter", "downstream-write", "paimon-lookup", "kafka-sink",
		},
	} {
		for _, label := range labels {
			job := jobWith(label, model.Hash)
			if got := ids(Find(job, defaultsOf(flinkconf.V2))); got != "" {
				t.Errorf("%s, aligned: got %s", label, got)
			}
			job.Checkpointing.Unaligned = true
			if got := ids(Find(job, defaultsOf(flinkconf.V2))); got != want {
				t.Errorf("%s, unaligned: got %q, want %q", label, got, want)
			}
		}
	}
}

func TestSettings(t *testing.T) {
	on := func(j *model.Job) { j.Checkpointing.Unaligned = true }
	interrupting := func(j *model.Job) {
		j.Checkpointing.Unaligned, j.Checkpointing.InterruptibleTimers, j.Vertices[1].Window = true, true, &model.Window{Interruptible: true}
	}
	old := flinkconf.Version{Major: 1, Minor: 18}
	for _, c := range []struct {
		label     string
		partition model.Partition
		version   flinkconf.Version
		change    func(*model.Job)
		want      string
	}{
		{"IntervalJoin[5]", model.Hash, flinkconf.Version{Major: 2, Minor: 2}, interrupting, "uninterruptible-timers interruptible-timers"},
		{"IntervalJoin[5]", model.Hash, flinkconf.Newest, interrupting, "interruptible-timers"},
		{"map", model.Custom, flinkconf.V2, on, "custom-partitioner"},
		{"IcebergStreamWriter", model.Hash, flinkconf.V2, func(j *model.Job) { j.Policy = barrier.Timeout() }, "iceberg-unaligned"},
		{"IcebergStreamWriter", model.Hash, flinkconf.V2, func(j *model.Job) { on(j); j.Checkpointing.Mode = model.AtLeastOnce }, ""},
		{"Global Committer : t", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.Mode = model.AtLeastOnce }, "paimon-at-least-once"},
		{"files: CompactorCoordinator", model.Rebalance, old, on, "committer-unaligned"},
		{"files: CompactorCoordinator", model.Rebalance, flinkconf.V2, on, ""},
		{"files: Committer", model.Forward, old, on, ""},
		{"files: Writer -> files: Committer", model.Hash, old, on, ""},
		{"KafkaSink", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.Timeout = 2 * time.Hour }, "kafka-transaction"},
		{"KafkaSink", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.Interval = 20 * time.Minute }, "kafka-transaction"},
		{"KafkaSink", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.Interval, j.Checkpointing.Timeout = time.Hour, time.Hour }, "kafka-transaction kafka-transaction"},
		{"Sink: Writer -> Sink: Committer", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.MinPause = 20 * time.Minute }, "kafka-transaction"},
		{"jdbc-sink", model.Hash, flinkconf.V2, func(j *model.Job) { j.Checkpointing.Timeout = 2 * time.Hour }, ""},
	} {
		job := jobWith(c.label, c.partition)
		c.change(&job)
		if got := ids(Find(job, defaultsOf(c.version))); got != c.want {
			t.Errorf("%s by %s in Flink %s: got %q, want %q", c.label, c.partition, c.version, got, c.want)
		}
	}
}

func TestTheOperatorThatIsSeenIsNamed(t *testing.T) {
	for label, want := range map[string]string{
		"Calc[2] -> IcebergStreamWriter": "IcebergStreamWriter",
		"map":                            "last", // its custom partitioner is the sign
	} {
		job := jobWith(label, model.Custom)
		job.Checkpointing.Unaligned = true
		if got := Find(job, defaultsOf(flinkconf.V2))[0].Seen; got != want {
			t.Errorf("%s: got %q, want %q", label, got, want)
		}
	}
}

func defaultsOf(version flinkconf.Version) *flinkconf.Config {
	return flinkconf.Resolve(version, nil, &problem.List{})
}
