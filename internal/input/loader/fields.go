package loader

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/model"
)

// This file is the one table of the scenario format. The decoder, the paths of
// overrides, the JSON Schema and the reference in docs/scenarios.md all read it.
//
// CONTRIBUTING.md has the steps for a new field. The forms of a value are in values.go
// and form.go, and the few rules that join two fields are in rules.go.
//
// Rows are decoded from top to bottom, so a rule may read the rows above its own.

// field is one key of a mapping in a scenario file.
type field struct {
	key string
	// sets names the field of the model's struct that takes the value. It is
	// empty for the few top-level keys that the loader reads for itself.
	sets string
	form *form
	// required is an example value, for the message that says the key is missing.
	// It is empty if the key may be left out.
	required string
	// doc is the meaning, in Markdown. byDefault describes what holds without the key.
	doc, byDefault string
	// onOverride makes the other changes that go with an override of this field.
	onOverride overrideRule
	// unsetBy lists paths and Flink options. An override of one of them unsets this
	// field in every vertex, since the field would keep the override from taking effect.
	unsetBy []string
}

var scenarioForm = mappingOf([]field{
	{key: "duration", sets: "Duration", form: checked(duration, setDefaultWarmup), required: "60s",
		doc: "Simulated time"},
	{key: "vertices", sets: "Vertices", form: byHand(vertexList, decodeVertices), required: "[{name: source}]",
		doc: "[The job](#vertices)"},
	{key: "cluster", sets: "Cluster", form: clusterForm, byDefault: "one TaskManager",
		doc: "[The machines](#cluster)"},
	{key: "config", form: readByLoader(schemaRef("options")), byDefault: "Flink's defaults, so no checkpoints",
		doc: "[Flink's options](flink-options.md), flat or nested"},
	{key: "variants", form: readByLoader(variantsSchema), byDefault: "one, `default`",
		doc: "Named sets of [overrides](#variants-and-overrides) to compare"},
	{key: "name", form: text, byDefault: "the file's name",
		doc: "Any text"},
	{key: "description", form: text,
		doc: "Any text"},
	{key: "seed", sets: "Seed", form: seed, byDefault: "1",
		doc: "Decides every random draw"},
	{key: "warmup", sets: "Warmup", form: duration, byDefault: "a quarter of `duration`",
		doc: "The first part of the run, which summaries leave out"},
	{key: "start", sets: "Start", form: start, byDefault: "`running`",
		doc: "`running`: a checkpoint already holds the state. `fresh`: none does, and growing state starts empty"},
	{key: "age", sets: "Age", form: duration, byDefault: "0",
		doc: "How long the state has [grown](time.md#state-that-grows) before the run"},
	{key: "flink-version", form: readByLoader(textSuchAs("1.20", "2.3")), byDefault: "that of `--flink-conf`, or 2.3",
		doc: "[1.15 to 2.3](flink-options.md#versions), optionally with a patch number"},
	{key: "failures", sets: "Failures", form: listOf(failureForm),
		doc: "`[{at: 25s}]`: a running task [fails](time.md#failures)"},
	{key: "mean-time-between-failures", sets: "MeanTimeBetweenFailures", form: checked(duration, refuseZero[time.Duration]),
		doc: "Makes a task fail at random times"},
	{key: "rescalings", sets: "Rescalings", form: listOf(rescalingForm),
		doc: "`[{at: 60s, parallelism: 8}]`: the job [restarts](time.md#rescaling) with that parallelism"},
	{key: "savepoints", sets: "Savepoints", form: listOf(mappingOf(momentFields)),
		doc: "`[{at: 12s}]`: a savepoint is requested"},
	{key: "policy", form: readByLoader(textSuchAs("aligned", "unaligned", "timeout", "at-least-once", "deadline")), byDefault: "as Flink would choose",
		doc: "`aligned`, `unaligned`, `timeout`, `at-least-once`, `deadline` or [your own](policies.md). It overrules Flink's options"},
	{key: "policy-options", sets: "PolicyOptions", form: policyOptions,
		doc: "The policy's parameters, by name"},
	{key: "observed", form: observedForm,
		doc: "[What the real job did](#observed)"},
	{key: "fit", form: readByLoader(fitSchema),
		doc: "[How well an import fits](import.md#the-fit) the real job"},
	{key: "format", form: readByLoader(schema{"const": Format}), byDefault: "1",
		doc: "This format's version. Every release reads all earlier ones"},
})

// A field without a doc is explained by the example in the doc of its parent.
var momentFields = []field{
	{key: "at", sets: "At", form: moment, required: "25s"},
}

var failureForm = mappingOf(slices.Concat(momentFields, []field{
	{key: "worst-moment", sets: "WorstMoment", form: onOff, byDefault: "`false`",
		doc: "Waits for one more checkpoint, and fails just before the next one completes"},
	{key: "vertex", sets: "Vertex", form: text, byDefault: "one of the largest failover region",
		doc: "The vertex that fails"},
	{key: "subtask", sets: "Subtask", form: count, byDefault: "0",
		doc: "The subtask that fails"},
	{key: "taskmanager", sets: "TaskManager", form: count,
		doc: "Kills this TaskManager instead"},
	{key: "silent-for", sets: "SilentFor", form: checked(duration, refuseZero[time.Duration]),
		doc: "The TaskManager is not killed, but hangs for this time"},
	{key: "back-after", sets: "BackAfter", form: duration, byDefault: "0; never for a silent one",
		doc: "Time until a replacement TaskManager is ready"},
}))

var rescalingForm = mappingOf(slices.Concat(momentFields, []field{
	{key: "parallelism", sets: "Parallelism", form: count, required: "8"},
	{key: "vertices", sets: "Vertices", form: listOf(text), byDefault: "all",
		doc: "The vertices to rescale"},
	{key: "from", sets: "FromSavepoint", form: savepointOrNot, byDefault: "`checkpoint`",
		doc: "The last `checkpoint`, or a new `savepoint`"},
	{key: "wait", sets: "Wait", form: duration, byDefault: "0",
		doc: "How long the job stays down"},
}))

var clusterForm = mappingOf([]field{
	{key: "taskmanagers", sets: "TaskManagers", form: checked(count, refuseEmptyCluster), byDefault: "from `taskmanager.numberOfTaskSlots` if set, else 1",
		doc: "Number of worker processes, which share the slots evenly. Channels inside one are local"},
	{key: "cores", sets: "Cores", form: coreLimit, byDefault: "`unlimited`",
		doc: "Processors that one TaskManager's subtasks share"},
	{key: "buffer-cost", sets: "BufferCost", form: duration, byDefault: "0",
		doc: "Computing time for each buffer or barrier that a subtask reads"},
	{key: "rpc-delay", sets: "RPCDelay", form: duration, byDefault: "0",
		doc: "Extra delay of each message to or from the checkpoint coordinator"},
	{key: "random-slots", sets: "RandomSlots", form: onOff, byDefault: "`false`",
		doc: "Places slots on TaskManagers at random"},
	{key: "random-files", sets: "RandomFiles", form: onOff, byDefault: "`false`",
		doc: "Groups subtasks into channel-state files at random"},
	{key: "network", sets: "Network", form: checked(networkForm, warnOfUnusedNetwork)},
	{key: "storage", sets: "Storage", form: storageForm},
})

var networkForm = mappingOf([]field{
	{key: "latency", sets: "Latency", form: duration, byDefault: "`200us`",
		doc: "One way, between TaskManagers"},
	{key: "bandwidth", sets: "Bandwidth", form: bandwidthLimit, byDefault: "`unlimited`",
		doc: "Of each TaskManager"},
})

var storageForm = mappingOf([]field{
	{key: "latency", sets: "Latency", form: duration, byDefault: "`2ms`, or `100ms` if remote",
		doc: "Added to each checkpoint file"},
	{key: "bandwidth", sets: "Bandwidth", form: bandwidthLimit, byDefault: "`400mb/s`, or `50mb/s` if remote",
		doc: "Of each file"},
	{key: "total-bandwidth", sets: "TotalBandwidth", form: bandwidthLimit, byDefault: "`unlimited`",
		doc: "Of all files together"},
})

var vertexList = namedList(byHand(vertexForm, decodeVertex), "name", "vertex")

// The fields of a vertex come in groups, each with its own table in the manual.
var vertexForm = mappingOf(slices.Concat(vertexFields, sourceFields, operatorFields, placementFields))

var vertexFields = []field{
	{key: "name", sets: "Name", form: vertexName, required: "count",
		doc: "Letters of any script, digits, `-` and `_`"},
	{key: "label", sets: "Label", form: text,
		doc: "Any text, such as Flink's own long name"},
	{key: "parallelism", sets: "Parallelism", form: byHand(count, decodeParallelism), onOverride: rememberParallelism, byDefault: "`parallelism.default`, or 1",
		doc: "Number of subtasks"},
	{key: "max-parallelism", sets: "MaxParallelism", form: count, byDefault: "`pipeline.max-parallelism`, or as Flink derives it",
		doc: "Number of key groups, which limits `parallelism`"},
	{key: "cost", sets: "Cost", form: timePerSubtask, byDefault: "`1us`",
		doc: "Time to process or make one record. A list gives each subtask its own"},
	{key: "cost-distribution", sets: "CostDistribution", form: distribution, byDefault: "`constant`",
		doc: "`constant`, or `exponential` with `cost` as the mean"},
	{key: "waiting", sets: "Waiting", form: number, byDefault: "0",
		doc: "The share of its costs that uses no core, such as database waits"},
	{key: "record-size", sets: "RecordSize", form: size, byDefault: "`100b`",
		doc: "Bytes of each output record, framing included"},
	{key: "selectivity", sets: "Selectivity", form: number, byDefault: "1, or 0 with a `window` that emits",
		doc: "Output records for each input record. No barrier comes between them. Fractions add up"},
	{key: "state", sets: "State", form: stateForm, byDefault: "0",
		doc: "The size that checkpoints save: `200gb`, or `{total: 200gb}`"},
	{key: "sync", sets: "Sync", form: timePerSubtask, byDefault: "0",
		doc: "How long each snapshot blocks a subtask; may be a list"},
	{key: "sync-per-record", sets: "SyncPerRecord", form: duration, byDefault: "0",
		doc: "Extra sync time for each record since the last snapshot"},
	{key: "stalls", sets: "Stalls", form: listOf(stallForm),
		doc: "`[{at: 20s, for: 3s, every: 30s, subtask: 1}]`: the thread stops, as in a garbage collection. Without `every` it stops once; without `subtask`, all do"},
	{key: "inputs", sets: "Inputs", form: namedList(byHand(inputForm, decodeInput), "from", "input from"),
		doc: "Its [incoming edges](#inputs)"},
}

var stateForm = withShortForm("total", wholeMappingOf([]field{
	{key: "total", sets: "Total", form: size, required: "1gb"},
	{key: "changed", sets: "Changed", form: bandwidth, byDefault: "all",
		doc: "How fast it changes, such as `20mb/s`. Incremental checkpoints upload only the changes"},
	{key: "flush", sets: "Flush", form: checked(bandwidth, refuseZero[model.BytesPerSecond]),
		doc: "Selects RocksDB, and says how fast a subtask flushes memtables. It needs `changed`"},
	{key: "grows", sets: "Grows", form: bandwidth, byDefault: "0",
		doc: "How fast it [grows](time.md#state-that-grows), such as `10mb/s`"},
	{key: "at-rate", sets: "AtRate", form: rate, byDefault: "the scenario's own",
		doc: "The vertex's input rate at which `grows` applies"},
	{key: "grows-with", sets: "WithTime", form: timeOrRecords, byDefault: "`records`",
		doc: "`records`, or `time` if it also grows without input"},
	{key: "limit", sets: "Limit", form: checked(size, refuseZero[model.Bytes]),
		doc: "The size at which it stops growing"},
	{key: "ttl", sets: "TTL", form: checked(duration, refuseZero[time.Duration]),
		doc: "Its time to live: it stops growing when it holds this much time's records"},
}))

var stallForm = mappingOf([]field{
	{key: "at", sets: "At", form: moment, required: "25s"},
	{key: "for", sets: "For", form: duration, required: "3s"},
	{key: "every", sets: "Every", form: checked(duration, refuseZeroPeriod)},
	{key: "subtask", sets: "Subtask", form: count},
})

var sourceFields = []field{
	{key: "rate", sets: "Rate", form: byHand(orSingle(phaseList, amountOrUnlimitedSchema), decodeRate), byDefault: "`unlimited`: an endless log",
		doc: "Records that arrive each second, evenly spaced. Or phases: `[{at: 0s, rate: 500}, {at: 30s, rate: 4000}]`. Nothing arrives before the first"},
	{key: "backlog", sets: "Backlog", form: byHand(countOrDuration, decodeBacklog), byDefault: "0",
		doc: "Records that wait at the start: a number, or a duration. It needs a `rate`"},
	{key: "splits", sets: "Splits", form: byHand(orSingle(splitList, count.single), decodeSplits), byDefault: "one per subtask",
		doc: "Partitions, assigned to subtasks in turn: their number, or their shares, `[3, 1, {share: 1, backlog: 5000}]`"},
	{key: "idle-timeout", sets: "IdleTimeout", form: checked(duration, refuseZero[time.Duration]),
		doc: "Flink's `withIdleness`. Without it, an empty split or a subtask without splits stops the watermark"},
	{key: "legacy", sets: "Legacy", form: onOff, byDefault: "`false`",
		doc: "A `SourceFunction`, which holds the checkpoint lock while it emits"},
	{key: "first-read", sets: "FirstRead", form: records, byDefault: "0",
		doc: "Records that a legacy source reads before it first releases the lock"},
}

var phaseList = listOf(mappingOf([]field{
	{key: "at", sets: "At", form: duration, required: "0s"},
	{key: "rate", sets: "Rate", form: rate, required: "1000"},
}))

var splitList = listOf(byHand(splitForm, decodeSplit))

var splitForm = withShortForm("share", mappingOf([]field{
	{key: "share", sets: "Share", form: number},
	{key: "backlog", sets: "Backlog", form: records},
}))

var operatorFields = []field{
	{key: "window", sets: "Window", form: checked(windowForm, emitOnlyFromTimers),
		doc: "`{every: 7s, records: 12000, cost: 5us}`: after each period or slide, `records` timers fire. Each takes `cost` and emits one record. The seed decides when periods start"},
	{key: "bundle", sets: "Bundle", form: bundleForm,
		doc: "`{keys: 500, cost: 20us}`: a mini-batch, flushed before barriers and as `table.exec.mini-batch` says. Each key takes `cost` and emits one record"},
	{key: "async", sets: "Async", form: checked(asyncForm, warnOfUnusedOrder),
		doc: "`{capacity: 100, latency: 20ms, ordered: true}`: asynchronous I/O. Without `capacity`, it follows `table.exec.async-lookup`"},
	{key: "batch", sets: "Batch", form: checked(batchForm, warnOfFreeBatch),
		doc: "`{size: 1000, every: 1s, latency: 30ms, cost: 10us}`: a sink sends when full, each period, and before barriers. It blocks for `latency`, plus `cost` for each record"},
	{key: "commit", sets: "Commit", form: duration, byDefault: "0",
		doc: "How long a subtask blocks to commit each completed checkpoint"},
	{key: "committer", sets: "Committer", form: onOff, byDefault: "`false`",
		doc: "It holds a Sink API committer, so [some versions](flink-options.md#versions) keep all edges upstream aligned"},
	{key: "delivery-guarantee", sets: "Guarantee", form: guarantee, byDefault: "not known",
		doc: "The sink's: `exactly-once`, `at-least-once` or `none`"},
	{key: "transaction-timeout", sets: "TransactionTimeout", form: checked(duration, refuseZero[time.Duration]), byDefault: "not known",
		doc: "The sink's `transaction.timeout.ms`"},
}

var windowForm = wholeMappingOf([]field{
	{key: "every", sets: "Every", form: duration, required: "10s"},
	{key: "records", sets: "Records", form: records, required: "1000"},
	{key: "cost", sets: "Cost", form: duration},
	{key: "event-time", sets: "EventTime", form: onOff, byDefault: "`false`",
		doc: "Fires on the watermark, not on the first record after the period"},
	{key: "interruptible", sets: "Interruptible", form: onOff, byDefault: "`false`",
		doc: "It supports interruptible timers, as only SQL's windows do"},
	{key: "silent", sets: "Silent", form: onOff, byDefault: "`false`",
		doc: "Timers emit nothing, as in an interval join"},
})

var bundleForm = wholeMappingOf([]field{
	{key: "keys", sets: "Keys", form: checked(records, refuseZero[int64])},
	{key: "local", sets: "Local", form: onOff, byDefault: "`false`",
		doc: "Each subtask sees all `keys`, as in a local aggregate. Otherwise a hash edge divides them"},
	{key: "cost", sets: "Cost", form: duration},
	{key: "window", sets: "Window", form: checked(duration, refuseZero[time.Duration]),
		doc: "Makes it the local half of a two-phase window of this length"},
})

var asyncForm = wholeMappingOf([]field{
	{key: "capacity", sets: "Capacity", form: checked(count, refuseZero[int])},
	{key: "latency", sets: "Latency", form: duration, required: "20ms"},
	{key: "ordered", sets: "Ordered", form: onOff},
	{key: "spread", sets: "Spread", form: number, byDefault: "0",
		doc: "The latency's standard deviation over its mean (log-normal)"},
})

var batchForm = wholeMappingOf([]field{
	{key: "size", sets: "Size", form: checked(records, refuseZero[int64])},
	{key: "every", sets: "Every", form: duration},
	{key: "latency", sets: "Latency", form: duration},
	{key: "cost", sets: "Cost", form: duration},
	{key: "spread", sets: "Spread", form: number, byDefault: "0",
		doc: "The send time's standard deviation over its mean (log-normal)"},
	{key: "in-sync", sets: "InSync", form: onOff, byDefault: "`false`",
		doc: "Sends in the sync phase, as a `SinkFunction` does"},
})

var placementFields = []field{
	{key: "slot-sharing-group", sets: "SlotSharingGroup", form: text, byDefault: "`default`",
		doc: "Only vertices of one group share slots"},
	{key: "taskmanagers", sets: "TaskManagers", form: pinPerSubtask,
		doc:     "`[0, 1, 1]`: pins each subtask to a TaskManager",
		unsetBy: []string{"cluster.taskmanagers", "cluster.random-slots", flinkconf.KeySlots, flinkconf.KeyBalance}},
	{key: "channel-state-files", sets: "ChannelStateFiles", form: pinPerSubtask,
		doc:     "A number for each subtask. Equal numbers in one TaskManager share a file",
		unsetBy: []string{"cluster.taskmanagers", "cluster.random-files", flinkconf.KeySubtasksInFile}},
}

var inputForm = mappingOf([]field{
	{key: "from", sets: "From", form: text, required: "NAME",
		doc: "The upstream vertex. Inputs may not form a cycle"},
	{key: "partition", sets: "Partition", form: partition, required: "hash", onOverride: dropUnusableSkew,
		doc: "`hash` (by key), `rebalance` (in turn), `forward` (one to one, at equal parallelism), `rescale`, `shuffle`, `broadcast`, `global` or `custom`"},
	{key: "unaligned", sets: "ForceAligned", form: offOn, byDefault: "`true`",
		doc: "`false` keeps the edge aligned"},
	{key: "in-sink", sets: "InSink", form: onOff, byDefault: "`false`",
		doc: "It leads from a sink's writer towards its committer, so [some versions](flink-options.md#versions) keep it aligned"},
	{key: "weights", sets: "Weights", form: sharePerSubtask, onOverride: drop("keys"), byDefault: "by key groups; equal on `custom`",
		doc: "On `hash` or `custom`: each subtask's share of the records, such as `[2, 3]`"},
	{key: "keys", sets: "Keys", form: keysForm, onOverride: drop("weights"),
		doc: "On `hash`, in place of `weights`: `{count: 1000, zipf: 1.1}`. Keys are integers from 0, equally frequent without `zipf`"},
	{key: "cost", sets: "Cost", form: timePerSubtask, byDefault: "the vertex's",
		doc: "Time to process one of this input's records"},
	{key: "record-size", sets: "RecordSize", form: checked(size, refuseZero[model.Bytes]), byDefault: "the sender's",
		doc: "Bytes of each record on this edge"},
	{key: "selectivity", sets: "Selectivity", form: number, byDefault: "1",
		doc: "Records on this edge for each that the sender emits, as on a side output"},
	{key: "silent", sets: "Silent", form: onOff, byDefault: "`false`",
		doc: "Its records produce no output"},
})

var keysForm = wholeMappingOf([]field{
	{key: "count", sets: "Count", form: count, required: "1000"},
	{key: "zipf", sets: "Zipf", form: number},
})
