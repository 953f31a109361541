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
// To add a field:
//  1. Add it to the model, with its limits in [model.Job.Validate].
//  2. Add a row here. The forms of a value are in values.go and form.go, and the
//     few rules that join two fields are in rules.go.
//  3. Use it in testdata/every-field.yaml.
//  4. Run this package's tests with UPDATE=1, to rewrite the schema and the reference.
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
		doc: "Names, each with its [overrides](#variants-and-overrides)"},
	{key: "name", form: text, byDefault: "the file's name",
		doc: "Any text"},
	{key: "description", form: text,
		doc: "Any text"},
	{key: "seed", sets: "Seed", form: seed, byDefault: "1",
		doc: "Decides every random draw"},
	{key: "warmup", sets: "Warmup", form: duration, byDefault: "a quarter of `duration`",
		doc: "The start of the run, which summaries and throughput leave out"},
	{key: "start", sets: "Start", form: start, byDefault: "`running`",
		doc: "`running`: the job's state is uploaded already. `fresh`: it has no checkpoint to build on, so the first one uploads everything, and state that grows starts at nothing"},
	{key: "age", sets: "Age", form: duration, byDefault: "0",
		doc: "How long the state has [grown](time.md#state-that-grows) before the run"},
	{key: "flink-version", form: readByLoader(textSuchAs("1.20", "2.3")), byDefault: "that of `--flink-conf`, or 2.3",
		doc: "1.15 to 2.3. It decides the options' keys and defaults. A patch number, as in 1.20.1, decides which edges a sink keeps aligned"},
	{key: "failures", sets: "Failures", form: listOf(failureForm),
		doc: "`[{at: 25s}]`: a task throws, unless it is down. `{at: 25s, taskmanager: 0, back-after: 10s}` kills a TaskManager. See [failures](time.md#failures)"},
	{key: "mean-time-between-failures", sets: "MeanTimeBetweenFailures", form: checked(duration, refuseZero[time.Duration]),
		doc: "A task throws at random times, so far apart on average"},
	{key: "rescalings", sets: "Rescalings", form: listOf(rescalingForm),
		doc: "`[{at: 60s, parallelism: 8}]`: the job restarts with another parallelism. See [rescaling](time.md#rescaling)"},
	{key: "savepoints", sets: "Savepoints", form: listOf(mappingOf(momentFields)),
		doc: "`[{at: 12s}]`: a savepoint is requested"},
	{key: "policy", form: readByLoader(textSuchAs("aligned", "unaligned", "timeout", "at-least-once", "deadline")), byDefault: "as Flink would choose",
		doc: "`aligned`, `unaligned`, `timeout`, `at-least-once`, the experiment `deadline`, or the name of [your own](policies.md). It takes the place of the mode and of `unaligned.enabled`"},
	{key: "policy-options", sets: "PolicyOptions", form: policyOptions,
		doc: "Your policy's own parameters, by name"},
	{key: "observed", form: observedForm,
		doc: "[What the real job did](#observed), as `import` writes it"},
	{key: "fit", form: readByLoader(fitSchema),
		doc: "Written by `import`: [how well the scenario fits](import.md#the-fit) the real job, and the other candidates that do"},
	{key: "format", form: readByLoader(schema{"const": Format}), byDefault: "1",
		doc: "Version of this format. Every release reads all earlier ones, and refuses a newer one"},
})

// A field without a doc is explained by the example in the doc of its parent.
var momentFields = []field{
	{key: "at", sets: "At", form: moment, required: "25s"},
}

var failureForm = mappingOf(slices.Concat(momentFields, []field{
	{key: "worst-moment", sets: "WorstMoment", form: onOff, byDefault: "`false`",
		doc: "It waits until one more checkpoint has completed, and the next is just about to"},
	{key: "vertex", sets: "Vertex", form: text, byDefault: "one of the largest failover region",
		doc: "Whose task throws"},
	{key: "subtask", sets: "Subtask", form: count, byDefault: "0",
		doc: "Which subtask of that vertex"},
	{key: "taskmanager", sets: "TaskManager", form: count,
		doc: "This TaskManager, counted from 0, is killed"},
	{key: "silent-for", sets: "SilentFor", form: checked(duration, refuseZero[time.Duration]),
		doc: "It is not killed, but answers nothing for so long"},
	{key: "back-after", sets: "BackAfter", form: duration, byDefault: "0; never for a silent one",
		doc: "Another has registered so much later"},
}))

var rescalingForm = mappingOf(slices.Concat(momentFields, []field{
	{key: "parallelism", sets: "Parallelism", form: count, required: "8"},
	{key: "vertices", sets: "Vertices", form: listOf(text), byDefault: "all",
		doc: "The names of those that get it"},
	{key: "from", sets: "FromSavepoint", form: savepointOrNot, byDefault: "`checkpoint`",
		doc: "`checkpoint` goes back to the last one. `savepoint` stops the job with one first"},
	{key: "wait", sets: "Wait", form: duration, byDefault: "0",
		doc: "How long the job is down before it is deployed again"},
}))

var clusterForm = mappingOf([]field{
	{key: "taskmanagers", sets: "TaskManagers", form: checked(count, refuseEmptyCluster), byDefault: "from `taskmanager.numberOfTaskSlots` if set, else 1",
		doc: "They share the slots evenly. A channel inside one is local"},
	{key: "cores", sets: "Cores", form: coreLimit, byDefault: "`unlimited`",
		doc: "Processors that one TaskManager's subtasks share"},
	{key: "buffer-cost", sets: "BufferCost", form: duration, byDefault: "0",
		doc: "Computing time for each buffer or barrier that a subtask reads"},
	{key: "rpc-delay", sets: "RPCDelay", form: duration, byDefault: "0",
		doc: "Added to each trigger, acknowledgement and notice of a checkpoint, as on busy machines"},
	{key: "random-slots", sets: "RandomSlots", form: onOff, byDefault: "`false`",
		doc: "Draw each slot's TaskManager from the seed"},
	{key: "random-files", sets: "RandomFiles", form: onOff, byDefault: "`false`",
		doc: "Draw which subtasks share a channel-state file"},
	{key: "network", sets: "Network", form: checked(networkForm, warnOfUnusedNetwork)},
	{key: "storage", sets: "Storage", form: storageForm},
})

var networkForm = mappingOf([]field{
	{key: "latency", sets: "Latency", form: duration, byDefault: "as on loopback",
		doc: "One way, between TaskManagers"},
	{key: "bandwidth", sets: "Bandwidth", form: bandwidthLimit, byDefault: "`unlimited`",
		doc: "Of each TaskManager"},
})

var storageForm = mappingOf([]field{
	{key: "latency", sets: "Latency", form: duration, byDefault: "as a local disk",
		doc: "Paid once for each checkpoint file, on close"},
	{key: "bandwidth", sets: "Bandwidth", form: bandwidthLimit, byDefault: "as a local disk",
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
		doc: "Number of key groups. It is fixed when the job first starts, and bounds `parallelism`"},
	{key: "cost", sets: "Cost", form: timePerSubtask, byDefault: "`1us`",
		doc: "Time to process or make one record, spent before its output is emitted. A list has one value for each subtask"},
	{key: "cost-distribution", sets: "CostDistribution", form: distribution, byDefault: "`constant`",
		doc: "`constant`, or `exponential` with `cost` as the mean"},
	{key: "waiting", sets: "Waiting", form: number, byDefault: "0",
		doc: "The share of its costs that is waiting, as for a database, and so needs no `cores`"},
	{key: "record-size", sets: "RecordSize", form: size, byDefault: "`100b`",
		doc: "Bytes of each record that it emits, framing included"},
	{key: "selectivity", sets: "Selectivity", form: number, byDefault: "1, or 0 with a `window` that emits",
		doc: "Output records for each input record, emitted in one call that no barrier interrupts. Fractions add up"},
	{key: "state", sets: "State", form: stateForm, byDefault: "0",
		doc: "A size, or `{total: 200gb}`: uploaded at each checkpoint and read on restore"},
	{key: "sync", sets: "Sync", form: timePerSubtask, byDefault: "0",
		doc: "How long each snapshot blocks a subtask, given as `cost` is"},
	{key: "sync-per-record", sets: "SyncPerRecord", form: duration, byDefault: "0",
		doc: "More sync time for each record since the last snapshot"},
	{key: "stalls", sets: "Stalls", form: listOf(stallForm),
		doc: "`[{at: 20s, for: 3s, every: 30s, subtask: 1}]`: the thread stops, as in a garbage collection. Without `every` it stops once; without `subtask`, all do"},
	{key: "inputs", sets: "Inputs", form: namedList(byHand(inputForm, decodeInput), "from", "input from"),
		doc: "Its [incoming edges](#inputs)"},
}

var stateForm = withShortForm("total", wholeMappingOf([]field{
	{key: "total", sets: "Total", form: size, required: "1gb"},
	{key: "changed", sets: "Changed", form: bandwidth, byDefault: "all",
		doc: "How fast it changes, such as `20mb/s`. An incremental checkpoint uploads what changed since the last completed one"},
	{key: "flush", sets: "Flush", form: checked(bandwidth, refuseZero[model.BytesPerSecond]),
		doc: "Keeps the state in RocksDB: how fast a subtask flushes memtables, as in the sync phase. It needs `changed`"},
	{key: "grows", sets: "Grows", form: bandwidth, byDefault: "0",
		doc: "How fast it [grows](time.md#state-that-grows), such as `10mb/s`"},
	{key: "at-rate", sets: "AtRate", form: rate, byDefault: "the scenario's own",
		doc: "The vertex's input records a second at which it grows so"},
	{key: "grows-with", sets: "WithTime", form: timeOrRecords, byDefault: "`records`",
		doc: "`records`, or `time` if it grows whether or not they come"},
	{key: "limit", sets: "Limit", form: checked(size, refuseZero[model.Bytes]),
		doc: "The size at which it stops growing"},
	{key: "ttl", sets: "TTL", form: checked(duration, refuseZero[time.Duration]),
		doc: "It stops growing when it holds what came in this time"},
}))

var stallForm = mappingOf([]field{
	{key: "at", sets: "At", form: moment, required: "25s"},
	{key: "for", sets: "For", form: duration, required: "3s"},
	{key: "every", sets: "Every", form: checked(duration, refuseZeroPeriod)},
	{key: "subtask", sets: "Subtask", form: count},
})

var sourceFields = []field{
	{key: "rate", sets: "Rate", form: byHand(orSingle(phaseList, amountOrUnlimitedSchema), decodeRate), byDefault: "`unlimited`: an endless log",
		doc: "Records a second that arrive in the log, evenly spaced. Or phases, `[{at: 0s, rate: 500}, {at: 30s, rate: 4000}]`, with no arrivals before the first"},
	{key: "backlog", sets: "Backlog", form: byHand(countOrDuration, decodeBacklog), byDefault: "0",
		doc: "Records in the log at the start, or a duration's worth at the first rate. It needs a `rate`"},
	{key: "splits", sets: "Splits", form: byHand(orSingle(splitList, count.single), decodeSplits), byDefault: "one per subtask",
		doc: "The log's partitions, dealt to the subtasks in turn: their number, or their shares, `[3, 1, {share: 1, backlog: 5000}]`"},
	{key: "idle-timeout", sets: "IdleTimeout", form: checked(duration, refuseZero[time.Duration]),
		doc: "Flink's `withIdleness`. Without it, a split with a share of 0, or a subtask with no split, holds the watermark back"},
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
		doc: "`{every: 7s, records: 12000, cost: 5us}`: after each period (for a sliding window, the slide), `records` timers fire. Each takes `cost` and emits one record. The seed sets the phase"},
	{key: "bundle", sets: "Bundle", form: bundleForm,
		doc: "`{keys: 500, cost: 20us}`: a mini-batch. It is flushed before every barrier, and as `table.exec.mini-batch` says. A flush emits one result for each key, at `cost` each"},
	{key: "async", sets: "Async", form: checked(asyncForm, warnOfUnusedOrder),
		doc: "`{capacity: 100, latency: 20ms, ordered: true}`: asynchronous I/O. Without `capacity`, it is a SQL lookup and follows `table.exec.async-lookup`"},
	{key: "batch", sets: "Batch", form: checked(batchForm, warnOfFreeBatch),
		doc: "`{size: 1000, every: 1s, latency: 30ms, cost: 10us}`: a sink that sends when full, each period, and before each barrier. It blocks for `latency`, plus `cost` for each record"},
	{key: "commit", sets: "Commit", form: duration, byDefault: "0",
		doc: "How long a subtask blocks to commit each completed checkpoint"},
	{key: "committer", sets: "Committer", form: onOff, byDefault: "`false`",
		doc: "It holds a Sink API committer. Some versions keep all edges upstream aligned"},
	{key: "delivery-guarantee", sets: "Guarantee", form: guarantee, byDefault: "not known",
		doc: "Of its sink: `exactly-once`, `at-least-once` or `none`. Only the first opens transactions"},
	{key: "transaction-timeout", sets: "TransactionTimeout", form: checked(duration, refuseZero[time.Duration]), byDefault: "not known",
		doc: "The sink's `transaction.timeout.ms`. A transaction that stays open longer is lost"},
}

var windowForm = wholeMappingOf([]field{
	{key: "every", sets: "Every", form: duration, required: "10s"},
	{key: "records", sets: "Records", form: records, required: "1000"},
	{key: "cost", sets: "Cost", form: duration},
	{key: "event-time", sets: "EventTime", form: onOff, byDefault: "`false`",
		doc: "Fire on the watermark. Otherwise, on the first record after the period"},
	{key: "interruptible", sets: "Interruptible", form: onOff, byDefault: "`false`",
		doc: "It supports interruptible timers, as SQL's windows do and DataStream's do not"},
	{key: "silent", sets: "Silent", form: onOff, byDefault: "`false`",
		doc: "Timers emit nothing, as in an interval join"},
})

var bundleForm = wholeMappingOf([]field{
	{key: "keys", sets: "Keys", form: checked(records, refuseZero[int64])},
	{key: "local", sets: "Local", form: onOff, byDefault: "`false`",
		doc: "Each subtask sees all `keys`, as a local aggregate does. Otherwise a hash edge divides them"},
	{key: "cost", sets: "Cost", form: duration},
	{key: "window", sets: "Window", form: checked(duration, refuseZero[time.Duration]),
		doc: "Makes it the local half of a two-phase window of this length"},
})

var asyncForm = wholeMappingOf([]field{
	{key: "capacity", sets: "Capacity", form: checked(count, refuseZero[int])},
	{key: "latency", sets: "Latency", form: duration, required: "20ms"},
	{key: "ordered", sets: "Ordered", form: onOff},
	{key: "spread", sets: "Spread", form: number, byDefault: "0",
		doc: "The log-normal latency's standard deviation over its mean"},
})

var batchForm = wholeMappingOf([]field{
	{key: "size", sets: "Size", form: checked(records, refuseZero[int64])},
	{key: "every", sets: "Every", form: duration},
	{key: "latency", sets: "Latency", form: duration},
	{key: "cost", sets: "Cost", form: duration},
	{key: "spread", sets: "Spread", form: number, byDefault: "0",
		doc: "The log-normal send time's standard deviation over its mean"},
	{key: "in-sync", sets: "InSync", form: onOff, byDefault: "`false`",
		doc: "Send in the sync phase, as a `SinkFunction` does"},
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
		doc: "`hash`, `custom`, `rebalance`, `shuffle`, `rescale`, `broadcast`, `global`, or `forward`, which needs equal parallelism"},
	{key: "unaligned", sets: "ForceAligned", form: offOn, byDefault: "`true`",
		doc: "`false` keeps the edge aligned"},
	{key: "in-sink", sets: "InSink", form: onOff, byDefault: "`false`",
		doc: "It leads from a sink's writer towards its committer, so some versions keep it aligned"},
	{key: "weights", sets: "Weights", form: sharePerSubtask, onOverride: drop("keys"), byDefault: "by key groups; equal on `custom`",
		doc: "On `hash` or `custom`: each subtask's share at the stated parallelism, in any scale. Every record's target is a random draw"},
	{key: "keys", sets: "Keys", form: keysForm, onOverride: drop("weights"),
		doc: "On `hash`, in place of `weights`: `{count: 1000, zipf: 1.1}`. Integers from 0, routed by Flink's key groups; uniform without `zipf`"},
	{key: "cost", sets: "Cost", form: timePerSubtask, byDefault: "the vertex's",
		doc: "Time to process one of this input's records"},
	{key: "record-size", sets: "RecordSize", form: checked(size, refuseZero[model.Bytes]), byDefault: "the sender's",
		doc: "Bytes of each record on this edge"},
	{key: "selectivity", sets: "Selectivity", form: number, byDefault: "1",
		doc: "Records on this edge for each that the sender emits, as on a side output"},
	{key: "silent", sets: "Silent", form: onOff, byDefault: "`false`",
		doc: "Its records make no output, as rules do"},
})

var keysForm = wholeMappingOf([]field{
	{key: "count", sets: "Count", form: count, required: "1000"},
	{key: "zipf", sets: "Zipf", form: number},
})
