package importer

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// This file spells what has been inferred as the scenario's fields.

// startField is set for a job that has no checkpoint to go back to.
func (j *job) startField() field {
	c := j.Checkpoints
	if c == nil || j.checkpointingOff() || c.Counts.Completed+c.Counts.Restored > 0 || slices.ContainsFunc(j.history, completed) {
		return field{key: "start"}
	}
	return field{key: "start", value: string(model.StartFresh), mark: measured("it has neither completed nor restored a checkpoint")}
}

// idleTimeoutField is set where windows fire although a subtask of a source gets no records.
func (j *job) idleTimeoutField(source *vertex) field {
	empty := slices.ContainsFunc(source.splits.value, func(s split) bool { return s.rate == 0 })
	if !empty || !slices.ContainsFunc(j.vertices, func(v *vertex) bool { return v.window.eventTime.value }) {
		return field{key: "idle-timeout"}
	}
	return field{key: "idle-timeout", value: "1s", mark: guessed("a subtask gets no records, and the watermark moves all the same")}
}

func (j *job) clusterFields() []field {
	network := field{key: "network"}
	if j.taskManagers.value > 1 {
		network.value, network.mark = "{bandwidth: unlimited}", byDefault("Flink does not measure its network")
	}
	return []field{
		fieldOf("taskmanagers", j.taskManagers, strconv.Itoa),
		fieldOf("cores", j.cores, fraction),
		fieldOf("buffer-cost", j.bufferCost, duration),
		network,
		mapping("storage", fieldOf("latency", j.latency, duration), fieldOf("bandwidth", j.bandwidth, bandwidth)),
	}
}

func (j *job) vertexFields(v *vertex) []field {
	cost := func(cost seconds) string { return costOf(cost * pick(v.scalesCost, j.costScale, 1)) }
	state, sync := fieldOf("state", v.state, size), fieldOf("sync", v.sync, perSubtask(duration))
	if v.changed.mark != "" {
		state = mapping("state", fieldOf("total", v.state, size), fieldOf("changed", v.changed, bandwidth), fieldOf("flush", v.rocksDB, bandwidth))
	}
	if v.rocksDB.mark != "" { // the flush is its sync phase
		sync = field{key: "sync"}
	}
	w, b, a, s := v.window, v.bundle, v.async, v.batch
	return []field{
		{key: "parallelism", value: strconv.Itoa(len(v.subtasks)), mark: measured("")},
		fieldOf("max-parallelism", v.keyGroups, strconv.Itoa),
		fieldOf("slot-sharing-group", v.group, text),
		fieldOf("taskmanagers", v.pins, func(pins []int) string { return list(pins, strconv.Itoa) }),
		fieldOf("rate", v.rate, rate),
		fieldOf("backlog", v.backlog, count),
		fieldOf("splits", v.splits, func(splits []split) string { return list(splits, split.String) }),
		j.idleTimeoutField(v),
		fieldOf("legacy", v.legacy, strconv.FormatBool),
		fieldOf("first-read", v.firstRead, count),
		fieldOf("cost", v.cost, perSubtask(cost)),
		fieldOf("waiting", v.waiting, func(share float64) string { return number(share, 2) }),
		fieldOf("selectivity", v.selectivity, fraction),
		mapping("window", fieldOf("every", w.every, duration), fieldOf("records", w.records, count), fieldOf("cost", w.cost, duration),
			fieldOf("event-time", w.eventTime, strconv.FormatBool), fieldOf("interruptible", w.interruptible, strconv.FormatBool),
			fieldOf("silent", w.silent, strconv.FormatBool)),
		mapping("bundle", fieldOf("keys", b.keys, count), fieldOf("local", b.local, strconv.FormatBool),
			fieldOf("cost", b.cost, duration), fieldOf("window", b.window, duration)),
		mapping("async", fieldOf("capacity", a.capacity, count), fieldOf("latency", a.latency, costOf),
			fieldOf("spread", a.spread, fraction), fieldOf("ordered", a.ordered, strconv.FormatBool)),
		mapping("batch", fieldOf("size", s.size, count), fieldOf("cost", s.cost, costOf), fieldOf("latency", s.latency, duration),
			fieldOf("spread", s.spread, fraction),
			fieldOf("in-sync", s.inSync, strconv.FormatBool)),
		fieldOf("commit", v.commit, duration),
		fieldOf("committer", v.committer, strconv.FormatBool),
		{key: "stalls", value: fmt.Sprintf("[{at: 0s, for: %s, every: %s}]", duration(v.stall.length), duration(v.stall.every)), mark: v.stall.mark},
		fieldOf("record-size", v.recordSize, exactSize),
		state,
		sync,
	}
}

func (e *edge) fields() []field {
	return []field{
		fieldOf("partition", e.partition, func(p model.Partition) string { return string(p) }),
		fieldOf("weights", e.weights, perSubtask(func(w float64) string { return number(math.Round(10*w)/10, 4) })),
		fieldOf("selectivity", e.selectivity, fraction),
		fieldOf("record-size", e.recordSize, exactSize),
		fieldOf("cost", e.cost, costOf),
		fieldOf("silent", e.silent, strconv.FormatBool),
		fieldOf("in-sink", e.inSink, strconv.FormatBool),
	}
}

func (s split) String() string {
	share := fraction(min(s.rate, 1e12))
	if s.backlog < 1 {
		return share
	}
	return fmt.Sprintf("{share: %s, backlog: %s}", share, count(s.backlog))
}

func costOf(s seconds) string        { return duration(max(s, 1e-9)) }
func exactSize(bytes float64) string { return units.ExactSize(model.Bytes(bytes)) }
