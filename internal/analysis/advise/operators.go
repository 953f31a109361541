package advise

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers of single operators: mini-batches, asynchronous I/O,
// batching sinks and RocksDB.

func capacityKey(v model.Vertex) string  { return "vertices." + v.Name + ".async.capacity" }
func batchSizeKey(v model.Vertex) string { return "vertices." + v.Name + ".batch.size" }

func numberOption[T ~int | ~int64](key string, n T) change {
	return option(key, strconv.FormatInt(int64(n), 10))
}

// operatorOptions are the levers for which Flink has an option.
func operatorOptions(job model.Job, bound time.Duration) (all []*lever) {
	has := func(test func(model.Vertex) bool) bool { return slices.ContainsFunc(job.Vertices, test) }
	isLookup := func(v model.Vertex) bool { return v.Async != nil && v.Async.Capacity == 0 }
	if has(func(v model.Vertex) bool { return v.Bundle != nil && v.Bundle.Window == 0 }) {
		all = append(all, miniBatch(job.Table))
	}
	if has(isLookup) {
		all = append(all, lookupCapacity(job.Table))
	}
	if has(func(v model.Vertex) bool { return isLookup(v) && v.Async.Spread > 0 }) && !job.Table.LookupUnordered {
		all = append(all, unorderedLookups())
	}
	if has(func(v model.Vertex) bool { return v.State.Flush > 0 }) {
		all = append(all, writeBuffer(job, bound), transferThreads(job.RocksDB))
	}
	if job.Cluster.Cores > 0 && job.Cluster.LoadBalance != model.BalanceTasks {
		all = append(all, loadBalance())
	}
	return all
}

func miniBatch(table model.Table) *lever {
	l := &lever{name: "mini-batch"}
	if !table.MiniBatch {
		l.tier = jobTier
		l.caveats = lines("Results then come up to a second later.", "The plan changes, so the job may have to start without its state.")
		l.add("turn mini-batches on", option(flinkconf.KeyMiniBatch, "true"), numberOption(flinkconf.KeyMiniBatchSize, 1000), timeOption(flinkconf.KeyMiniBatchLatency, time.Second))
		return l
	}
	l.caveats = lines("A smaller mini-batch merges fewer records of a key.")
	most := table.MiniBatchSize / 2
	for _, size := range []int64{50_000, 10_000, 2_000, 500, 100} {
		if (size <= most || table.MiniBatchSize == 0) && len(l.settings) < 4 {
			l.add("flush mini-batches at "+units.Plural(int(size), "record"), numberOption(flinkconf.KeyMiniBatchSize, size))
		}
	}
	return l
}

const moreCalls = "The price assumes that the service answers as quickly with more calls at a time."

var capacityFactors = []int{2, 4, 10}

func lookupCapacity(table model.Table) *lever {
	l := &lever{name: "lookup capacity", caveats: lines(moreCalls)}
	for _, factor := range capacityFactors {
		n := factor * table.LookupCapacity
		l.add("allow "+units.Plural(n, "lookup")+" at a time", numberOption(flinkconf.KeyLookupCapacity, n))
	}
	return l
}

func unorderedLookups() *lever {
	l := &lever{name: "lookup order", caveats: lines("Results then lose their order. Flink allows that only for an input without updates.")}
	l.add("let lookups finish in any order", option(flinkconf.KeyLookupOrder, "ALLOW_UNORDERED"))
	return l
}

// writeBuffer offers only sizes that are quick enough to flush when full. A run in
// which the memtable happens to be nearly empty at each checkpoint proves nothing.
func writeBuffer(job model.Job, bound time.Duration) *lever {
	l := &lever{name: "write buffer", caveats: lines("A smaller memtable makes more files to compact.")}
	for _, size := range []model.Bytes{32 * model.MiB, 16 * model.MiB, 8 * model.MiB} {
		tooSlow := slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool {
			return v.State.Flush > 0 && float64(size) > float64(v.State.Flush)*bound.Seconds()
		})
		if size < job.RocksDB.WriteBuffer && !tooSlow {
			l.add("shrink RocksDB's write buffer to "+units.Size(size), option(flinkconf.KeyWriteBuffer, units.ExactSize(size)))
		}
	}
	return l
}

func transferThreads(db model.RocksDB) *lever {
	l := &lever{name: "transfer threads", caveats: lines("Each subtask then opens more connections to the storage.")}
	for _, n := range []int{8, 16} {
		if n > db.TransferThreads {
			l.add("upload "+units.Plural(n, "RocksDB file")+" at a time", numberOption(flinkconf.KeyTransferThreads, n))
		}
	}
	return l
}

func loadBalance() *lever {
	l := &lever{name: "load balance", caveats: lines("It evens out the number of subtasks on each TaskManager, not their load.")}
	l.add("spread subtasks evenly over the TaskManagers", option(flinkconf.KeyBalance, string(model.BalanceTasks)))
	return l
}

// operatorCode are the levers that the job's code or a connector's option sets.
func operatorCode(job model.Job) (all []*lever) {
	for _, v := range job.Vertices {
		if v.Async != nil && v.Async.Capacity > 0 {
			all = append(all, asyncCapacity(v))
		}
		if v.Batch != nil && v.Batch.Size > 1 {
			all = append(all, batchSize(v))
		}
	}
	return all[:min(len(all), 2*mostVertices)]
}

func asyncCapacity(v model.Vertex) *lever {
	l := &lever{name: "capacity " + v.Name, tier: jobTier, caveats: lines(moreCalls)}
	for _, factor := range capacityFactors {
		n := factor * v.Async.Capacity
		l.add(fmt.Sprintf("let %s make %s at a time", v.Name, units.Plural(n, "call")), change{capacityKey(v), strconv.Itoa(n),
			fmt.Sprintf("give the asynchronous operator of %s a capacity of %d, not %d", v.Name, n, v.Async.Capacity)})
	}
	return l
}

// batchSize goes both ways: a small batch blocks the thread for less time, and a
// large one pays the latency less often.
func batchSize(v model.Vertex) *lever {
	l := &lever{name: "batch " + v.Name, tier: jobTier, caveats: lines("The price assumes the same cost for each record and for each batch as now.")}
	for _, n := range []int64{v.Batch.Size / 2, v.Batch.Size / 10, v.Batch.Size * 4} {
		if n > 0 {
			l.add(fmt.Sprintf("let %s send batches of %s", v.Name, units.Plural(int(n), "record")), change{batchSizeKey(v), strconv.FormatInt(n, 10),
				fmt.Sprintf("set the batch size of the connector in %s to %d, not %d", v.Name, n, v.Batch.Size)})
		}
	}
	return l
}
