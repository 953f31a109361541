package explain_test

import (
	"strings"
	"testing"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
)

func TestNamesTheOperatorThatHoldsACheckpointUp(t *testing.T) {
	const unaligned = "execution.checkpointing.unaligned.enabled="
	for _, c := range []struct {
		name, file string
		set        []string
		cause      explain.Cause
		says       string // in the summary or a note
	}{
		{"calls set the pace", "async-lookup", nil, explain.QueuedBarrier, "at most 250 records a second"}, // 100 in 400 ms
		{"calls hold the thread", "async-lookup", []string{unaligned + "true"}, explain.AsyncQueue, "holds 100 calls"},
		{"a mini-batch", "mini-batch", nil, explain.Flush, "2 s to flush its mini-batch before its snapshot, holding 5,000 records"},
		{"a full batch", "batching-sink", nil, explain.FullBatch, "20 ms plus 1 ms for each record"},
		{"a full batch behind a queue", "batching-sink", []string{unaligned + "false"}, explain.FullBatch, "may help only in part"},
		{"small batches set the pace", "batching-sink", []string{unaligned + "false", "vertices.jdbc.batch.size=50"}, explain.QueuedBarrier, "sending batches"},
		{"a batch before the barrier", "batching-sink", []string{"vertices.orders.rate=100"}, explain.Flush, "flush its batch"},
		{"a batch in the sync phase", "batching-sink", []string{"vertices.orders.rate=100", "vertices.jdbc.batch.in-sync=true"}, explain.Sync, "to send its batch"},
		{"a commit", "slow-commit", nil, explain.Commit, "start delay of the next"},
		{"a first read", "cdc-lock", nil, explain.CheckpointLock, "first read of 6,000 records"},
		{"a backpressured legacy source", "batching-sink", []string{"vertices.orders.legacy=true", "vertices.jdbc.batch=null", "vertices.jdbc.cost=20ms"},
			explain.CheckpointLock, "waiting for a buffer; it was held back by jdbc[0]"},
		{"full cores", "full-cores", nil, explain.QueuedBarrier, "about 2 times as long"}, // 4 subtasks on 2 cores
		{"costly buffers", "slow-commit", []string{"vertices.committer.commit=0s", "cluster.buffer-cost=50ms"}, explain.BufferCost, "each costs 50 ms"},
		{"a catch-up", "catch-up", nil, explain.Timers, "event time runs faster than the clock"},
		{"a memtable", "rocksdb", nil, explain.Sync, "flush 50 MiB of RocksDB's memtable"}, // 5 MiB/s for 10 s
		{"RocksDB's files", "rocksdb", []string{"vertices.sessions.state.flush=1gb/s"}, explain.Upload, "of RocksDB files, 4 at a time"},
		{"a sink that keeps its upstream aligned", "full-cores", []string{unaligned + "true", "flink-version=1.20.1", "vertices.score.committer=true"},
			explain.ForcedAligned, "FLINK-37870"},
	} {
		t.Run(c.name, func(t *testing.T) {
			e := explainChosen(t, fromFile(t, c.file, c.set...))
			if text := e.Summary + " " + strings.Join(e.Notes, " "); e.Cause != c.cause || !strings.Contains(text, c.says) {
				t.Errorf("%s: %s\nwant %s, with %q", e.Cause, text, c.cause, c.says)
			}
			for _, s := range e.Steps {
				if err := addsUp(s); err != nil {
					t.Errorf("%v: %s", err, s.Why)
				}
			}
		})
	}
}

func TestAWaitAtAnOperatorIsNotCountedTwice(t *testing.T) {
	for _, name := range []string{"async-io", "batching-sink", "gc-pause"} {
		e := explainChosen(t, builtin(t, name, "aligned"))
		if expectWords(t, e, "of that wait, it spent"); fitsItsWhole(e) != nil {
			t.Error(e.Summary)
		}
	}
}
