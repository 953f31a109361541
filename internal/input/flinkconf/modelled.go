package flinkconf

// The prefixes of keys.
const (
	checkpointing = "execution.checkpointing."
	networkMemory = "taskmanager.network.memory."
	debloat       = networkMemory + "buffer-debloat."
	restart       = "restart-strategy."
	miniBatch     = "table.exec.mini-batch."
	asyncLookup   = "table.exec.async-lookup."
	rocksDB       = "state.backend.rocksdb."

	adaptivePartitioner = "taskmanager.network.adaptive-partitioner."
)

// The keys that other packages refer to, as the newest Flink spells them.
const (
	KeyMode             = checkpointing + "mode"
	KeyInterval         = checkpointing + "interval"
	KeyTimeout          = checkpointing + "timeout"
	KeyMinPause         = checkpointing + "min-pause"
	KeyConcurrent       = checkpointing + "max-concurrent-checkpoints"
	KeyTolerable        = checkpointing + "tolerable-failed-checkpoints"
	KeyUnaligned        = checkpointing + "unaligned.enabled"
	KeyAlignedTimeout   = checkpointing + "aligned-checkpoint-timeout"
	KeyForced           = checkpointing + "unaligned.forced"
	KeyInterruptible    = checkpointing + "unaligned.interruptible-timers.enabled"
	KeySubtasksInFile   = checkpointing + "unaligned.max-subtasks-per-channel-state-file"
	KeyIncremental      = checkpointing + "incremental"
	KeyInlineThreshold  = checkpointing + "data-inline-threshold"
	KeyTransferThreads  = rocksDB + "checkpoint.transfer.thread.num"
	KeyWriteBuffer      = rocksDB + "writebuffer.size"
	KeyDebloat          = debloat + "enabled"
	KeyDebloatTarget    = debloat + "target"
	KeySegment          = "taskmanager.memory.segment-size"
	KeyPerChannel       = networkMemory + "buffers-per-channel"
	KeyFloating         = networkMemory + "floating-buffers-per-gate"
	KeyMaxPerChannel    = networkMemory + "max-buffers-per-channel"
	KeyOverdraft        = networkMemory + "max-overdraft-buffers-per-gate"
	KeySlots            = "taskmanager.numberOfTaskSlots"
	KeyBalance          = "taskmanager.load-balance.mode"
	KeyWatermarks       = "pipeline.auto-watermark-interval"
	KeyMiniBatch        = miniBatch + "enabled"
	KeyMiniBatchSize    = miniBatch + "size"
	KeyMiniBatchLatency = miniBatch + "allow-latency"
	KeyLookupCapacity   = asyncLookup + "buffer-capacity"
	KeyLookupOrder      = asyncLookup + "output-mode"
	KeyRestart          = restart + "type"
	KeyBackend          = "state.backend.type"
	KeyParallelism      = "parallelism.default"
	KeyMaxParallelism   = "pipeline.max-parallelism"

	KeyFailover            = "jobmanager.execution.failover-strategy"
	KeyLocalRecovery       = "execution.state-recovery.from-local"
	KeyHeartbeatInterval   = "heartbeat.interval"
	KeyHeartbeatTimeout    = "heartbeat.timeout"
	KeyDuringRecovery      = checkpointing + "during-recovery.enabled"
	KeyOutputDownstream    = checkpointing + "unaligned.recover-output-on-downstream.enabled"
	KeyAdaptivePartitioner = adaptivePartitioner + "enabled"
)

// The keys that only this package's rules refer to.
const (
	keyBufferTimeout    = "execution.buffer-timeout.interval"
	keyMinSegment       = "taskmanager.memory.min-segment-size"
	keyStartSegment     = "taskmanager.memory.starting-segment-size"
	keySpreadOut        = "cluster.evenly-spread-out-slots"
	keyTableParallelism = "table.exec.resource.default-parallelism"
	keySlotTimeout      = "slot.request.timeout"
	keyLocalBackup      = checkpointing + "local-backup.enabled"
	keyMultiplier       = restart + "exponential-delay.backoff-multiplier"
)

var modelled = []*Option{
	{Key: KeyInterval, Kind: Duration, field: "Checkpointing.Interval", optional: true,
		Doc: "Time between triggers, at least 10 ms. Without it there are no checkpoints."},
	{Key: KeyMode, Kind: Text, Words: []string{"EXACTLY_ONCE", "AT_LEAST_ONCE"}, field: "Checkpointing.Mode",
		Doc: "At-least-once blocks no channel, and repeats records after a restore."},
	{Key: KeyTimeout, Kind: Duration, field: "Checkpointing.Timeout",
		Doc: "A checkpoint expires after this long, at least 10 ms."},
	{Key: KeyMinPause, Kind: Duration, field: "Checkpointing.MinPause",
		Doc: "Least time from a completed checkpoint to the next trigger."},
	{Key: KeyConcurrent, Kind: Int, field: "Checkpointing.MaxConcurrent",
		Doc: "Checkpoints in progress at once. It must be 1 with unaligned checkpoints."},
	{Key: KeyTolerable, Kind: Int, field: "Checkpointing.TolerableFailures",
		Doc: "Checkpoints that may fail in a row before the job does."},
	{Key: KeyUnaligned, Deprecated: []string{checkpointing + "unaligned"}, Kind: Bool, field: "Checkpointing.Unaligned", since: v1(11), renamed: v1(17),
		Doc: "Barriers overtake in-flight data, which is persisted."},
	{Key: KeyAlignedTimeout, Deprecated: []string{checkpointing + "alignment-timeout"}, Kind: Duration, field: "Checkpointing.AlignedTimeout", since: v1(12), renamed: v1(14),
		Doc: "With unaligned on, a checkpoint stays aligned for this long after its trigger."},
	{Key: KeyForced, Kind: Bool, fixed: Value{Kind: Bool}, since: v1(13),
		Doc: "Lets a job with a custom partitioner start with unaligned checkpoints. Forward, rescale and broadcast edges stay aligned."},
	{Key: KeyInterruptible, Kind: Bool, field: "Checkpointing.InterruptibleTimers", since: v1(20),
		Doc: "An unaligned checkpoint may start between the timers of an interruptible window."},
	{Key: KeySubtasksInFile, Kind: Int, field: "Checkpointing.SubtasksPerFile", since: v1(17),
		Doc: "Subtasks that share a channel-state file, and so wait for each other."},
	{Key: KeyIncremental, Deprecated: []string{"state.backend.incremental"}, Kind: Bool, field: "Checkpointing.Incremental", renamed: v1(20),
		Doc: "Upload only the state that has changed."},
	{Key: KeyInlineThreshold, Deprecated: []string{"state.storage.fs.memory-threshold", "state.backend.fs.memory-threshold"},
		Kind: Size, field: "Checkpointing.InlineThreshold", renamed: v1(20),
		Doc: "State up to this size, at most 1mb, travels in the acknowledgement."},
	{Key: KeyBackend, Deprecated: []string{"state.backend"}, Kind: Text, fixed: Value{Kind: Text, Text: "hashmap"}, renamed: v1(17),
		Doc: "Only a heap backend (hashmap, or the old filesystem and jobmanager), when it is set, changes anything: it turns off incremental checkpoints and the flushes of RocksDB."},
	{Key: KeyTransferThreads, Kind: Int, field: "RocksDB.TransferThreads", lenient: true,
		Doc: "Files that a subtask with state in RocksDB uploads or downloads at a time."},
	{Key: KeyWriteBuffer, Kind: Size, field: "RocksDB.WriteBuffer", lenient: true,
		Doc: "Size at which RocksDB flushes a memtable without a checkpoint."},

	{Key: KeyDebloat, Kind: Bool, field: "Debloat.Enabled", since: v1(14),
		Doc: "Size buffers to the consumer's throughput."},
	{Key: KeyDebloatTarget, Kind: Duration, field: "Debloat.Target", since: v1(14),
		Doc: "Time in which a gate's in-flight data should drain."},
	{Key: debloat + "period", Kind: Duration, field: "Debloat.Period", since: v1(14),
		Doc: "Time between two calculations of the buffer size."},
	{Key: debloat + "samples", Kind: Int, field: "Debloat.Samples", since: v1(14),
		Doc: "Length of the buffer size's moving average."},
	{Key: debloat + "threshold-percentages", Kind: Int, field: "Debloat.ThresholdPercent", since: v1(14),
		Doc: "Least change of the buffer size that is announced."},
	{Key: KeySegment, Kind: Size, field: "Buffers.SegmentSize",
		Doc: "Size of a network buffer: a power of two, at least 4kb."},
	{Key: keyMinSegment, Kind: Size, field: "Debloat.MinSize", since: v1(14),
		Doc: "Smallest size that debloating gives a buffer."},
	{Key: keyStartSegment, Kind: Size, field: "Debloat.StartingSize", since: v2(0),
		Doc: "Size at which debloating starts. Flink 1.x starts at the segment size."},
	{Key: keyBufferTimeout, Deprecated: []string{"execution.buffer-timeout"}, Kind: Duration, field: "Buffers.Timeout", renamed: v1(18), backported: true,
		Doc: "Time between flushes; 0 flushes after every record."},
	{Key: "execution.buffer-timeout.enabled", Kind: Bool, field: "Buffers.TimeoutEnabled", since: v1(18), backported: true,
		Doc: "With false, only full buffers and barriers flush."},
	{Key: KeyPerChannel, Kind: Int, field: "Buffers.PerChannel", removed: v2(0),
		Doc: "Exclusive buffers of a remote channel."},
	{Key: KeyFloating, Kind: Int, field: "Buffers.FloatingPerGate", removed: v2(0),
		Doc: "Buffers that a gate's channels share."},
	{Key: KeyMaxPerChannel, Kind: Int, field: "Buffers.MaxPerChannel", removed: v2(0),
		Doc: "Buffers in one subpartition that stop its task."},
	{Key: KeyOverdraft, Kind: Int, field: "Buffers.Overdraft", since: v1(16), removed: v2(0),
		Doc: "Extra buffers with which a task finishes a record."},
	{Key: networkMemory + "read-buffer.required-per-gate.max", Kind: Int, field: "Buffers.RequiredPerGate", since: v1(17), optional: true,
		Doc: "Bound on a gate's exclusive buffers."},

	{Key: KeySlots, Kind: Int, field: "Cluster.Slots",
		Doc: "Slots of a TaskManager, where the scenario gives no cluster.taskmanagers."},
	{Key: KeyBalance, Kind: Text, Words: []string{"NONE", "SLOTS", "MIN_RESOURCES", "TASKS"}, field: "Cluster.LoadBalance", since: v1(19), lenient: true,
		Doc: "How slots and subtasks are spread over the TaskManagers."},
	{Key: keySpreadOut, Kind: Bool, fixed: Value{Kind: Bool}, removed: v2(0),
		Doc: "The older way to ask for the load-balance mode SLOTS."},
	{Key: KeyParallelism, Kind: Int, fixed: Value{Kind: Int, N: 1}, lenient: true,
		Doc: "Subtasks of a vertex that has no parallelism of its own."},
	{Key: keyTableParallelism, Kind: Int, fixed: Value{Kind: Int, N: -1}, lenient: true,
		Doc: "Unless it is -1, it takes the place of parallelism.default, as it does for a SQL job."},
	{Key: KeyMaxParallelism, Kind: Int, field: "MaxParallelism", optional: true,
		Doc: "Number of key groups. Unset, Flink derives it from the parallelism."},
	{Key: KeyWatermarks, Kind: Duration, field: "WatermarkInterval", lenient: true,
		Doc: "Time between a source's watermarks; 0 emits none."},

	{Key: KeyMiniBatch, Kind: Bool, field: "Table.MiniBatch", lenient: true,
		Doc: "SQL operators gather records, and flush them together, at the latest before each barrier."},
	{Key: KeyMiniBatchSize, Kind: Int, long: true, field: "Table.MiniBatchSize", optional: true, lenient: true,
		Doc: "Records at which a subtask flushes its mini-batch."},
	{Key: KeyMiniBatchLatency, Kind: Duration, field: "Table.MiniBatchLatency", lenient: true,
		Doc: "Time after which a mini-batch is flushed."},
	{Key: KeyLookupCapacity, Kind: Int, field: "Table.LookupCapacity", lenient: true,
		Doc: "Asynchronous SQL lookups that a subtask has in flight at once."},
	{Key: KeyLookupOrder, Kind: Text, Words: []string{"ORDERED", "ALLOW_UNORDERED"}, field: "Table.LookupUnordered", since: v1(16), lenient: true,
		Doc: "Whether the result of a lookup may leave before an earlier one."},

	{Key: KeyAdaptivePartitioner, Kind: Bool, field: "Buffers.Adaptive", since: v2(3), lenient: true,
		Doc: "A rebalance or rescale edge sends each record to the least loaded of the next few channels."},
	{Key: adaptivePartitioner + "max-traverse-size", Kind: Int, field: "Buffers.Traverse", since: v2(3), lenient: true,
		Doc: "How many channels that looks at, at least 2."},

	{Key: KeyFailover, Kind: Text, Words: []string{"region", "full"}, field: "Failover.Full", lenient: true,
		Doc: "What a failed task restarts: the subtasks that channels join to it, or all. The adaptive scheduler always restarts all."},
	{Key: KeyLocalRecovery, Deprecated: []string{"state.backend.local-recovery"}, Kind: Bool, field: "Failover.LocalRecovery", renamed: v1(20), lenient: true,
		Doc: "A subtask whose TaskManager is still there restores its state from that one's disk."},
	{Key: keyLocalBackup, Kind: Bool, fixed: Value{Kind: Bool}, since: v1(20), lenient: true,
		Doc: "Unset, it follows from-local. With false there is no local copy to restore."},
	{Key: KeyOutputDownstream, Kind: Bool, field: "Failover.OutputDownstream", since: v2(3), lenient: true,
		Doc: "The output that a sender persisted is restored as its receiver's input."},
	{Key: KeyDuringRecovery, Kind: Bool, field: "Failover.DuringRecovery", since: v2(3), lenient: true,
		Doc: "Tasks run, and so checkpoints start, before their restored input is processed. It needs the option above."},
	{Key: KeyHeartbeatInterval, Kind: Duration, field: "Failover.Heartbeat.Interval", lenient: true,
		Doc: "Time between the JobManager's heartbeats to a TaskManager."},
	{Key: KeyHeartbeatTimeout, Kind: Duration, field: "Failover.Heartbeat.Timeout", lenient: true,
		Doc: "A TaskManager that has answered none for so long is given up."},
	{Key: "heartbeat.rpc-failure-threshold", Kind: Int, field: "Failover.Heartbeat.Refusals", lenient: true,
		Doc: "So is one to which so many in a row could not connect; -1 turns that off."},
	{Key: keySlotTimeout, Kind: Duration, field: "Failover.SlotTimeout", lenient: true,
		Doc: "A restart that has waited so long for a TaskManager fails."},

	{Key: KeyRestart, Deprecated: []string{"restart-strategy"}, Kind: Text, field: "Restart.Type", renamed: v1(17), optional: true,
		Words: []string{"none", "fixed-delay", "failure-rate", "exponential-delay"},
		synonyms: map[string]string{
			"disable": "none", "off": "none", "fixeddelay": "fixed-delay", "failurerate": "failure-rate", "exponentialdelay": "exponential-delay",
		},
		Doc: "Unset, a job with checkpoints restarts without limit: by exponential-delay at its defaults, or before 1.19 after 1s."},
	{Key: restart + "fixed-delay.attempts", Kind: Int, field: "Restart.FixedDelay.Attempts",
		Doc: "Restarts before the job fails for good."},
	{Key: restart + "fixed-delay.delay", Kind: Duration, field: "Restart.FixedDelay.Delay",
		Doc: "Wait before a restart."},
	{Key: restart + "failure-rate.max-failures-per-interval", Kind: Int, field: "Restart.FailureRate.MaxFailures",
		Doc: "Failures that are tolerated in one interval."},
	{Key: restart + "failure-rate.failure-rate-interval", Kind: Duration, field: "Restart.FailureRate.Interval",
		Doc: "Interval over which failures are counted."},
	{Key: restart + "failure-rate.delay", Kind: Duration, field: "Restart.FailureRate.Delay",
		Doc: "Wait before a restart."},
	{Key: restart + "exponential-delay.initial-backoff", Kind: Duration, field: "Restart.ExponentialDelay.Initial",
		Doc: "Wait before the first restart."},
	{Key: restart + "exponential-delay.max-backoff", Kind: Duration, field: "Restart.ExponentialDelay.Max",
		Doc: "Longest wait."},
	{Key: keyMultiplier, Kind: Float, field: "Restart.ExponentialDelay.Multiplier",
		Doc: "Growth of the wait with each failure, above 1."},
	{Key: restart + "exponential-delay.jitter-factor", Kind: Float, field: "Restart.ExponentialDelay.Jitter",
		Doc: "Random share of the wait, from 0 to 1."},
	{Key: restart + "exponential-delay.reset-backoff-threshold", Kind: Duration, field: "Restart.ExponentialDelay.ResetAfter",
		Doc: "Time without a failure after which the wait starts over."},
	{Key: restart + "exponential-delay.attempts-before-reset-backoff", Kind: Int, field: "Restart.ExponentialDelay.Attempts", since: v1(19),
		Doc: "Restarts without a reset before the job fails for good."},
}
