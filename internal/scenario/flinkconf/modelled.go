package flinkconf

// The prefixes of keys.
const (
	checkpointing = "execution.checkpointing."
	networkMemory = "taskmanager.network.memory."
	debloat       = networkMemory + "buffer-debloat."
	restart       = "restart-strategy."
)

// The keys that other rules refer to.
const (
	keyInterval       = checkpointing + "interval"
	keyMode           = checkpointing + "mode"
	keyUnaligned      = checkpointing + "unaligned.enabled"
	keyAlignedTimeout = checkpointing + "aligned-checkpoint-timeout"
	keyForced         = checkpointing + "unaligned.forced"
	keyInterruptible  = checkpointing + "unaligned.interruptible-timers.enabled"
	keySubtasksInFile = checkpointing + "unaligned.max-subtasks-per-channel-state-file"
	keyIncremental    = checkpointing + "incremental"
	keyBackend        = "state.backend.type"
	keyBufferTimeout  = "execution.buffer-timeout.interval"
	keyMinSegment     = "taskmanager.memory.min-segment-size"
	keyStartSegment   = "taskmanager.memory.starting-segment-size"
	keyDebloat        = debloat + "enabled"
	keySlots          = "taskmanager.numberOfTaskSlots"
	keyRestart        = restart + "type"
)

var modelled = []*Option{
	{Key: keyInterval, Kind: Duration, field: "Checkpointing.Interval", optional: true,
		Doc: "Time between triggers, at least 10 ms. Without it there are no checkpoints."},
	{Key: keyMode, Kind: Text, Words: []string{"EXACTLY_ONCE", "AT_LEAST_ONCE"}, field: "Checkpointing.Mode",
		Doc: "At-least-once blocks no channel, and repeats records after a restore."},
	{Key: checkpointing + "timeout", Kind: Duration, field: "Checkpointing.Timeout",
		Doc: "A checkpoint expires after this long, at least 10 ms."},
	{Key: checkpointing + "min-pause", Kind: Duration, field: "Checkpointing.MinPause",
		Doc: "Least time from a completed checkpoint to the next trigger."},
	{Key: checkpointing + "max-concurrent-checkpoints", Kind: Int, field: "Checkpointing.MaxConcurrent",
		Doc: "Checkpoints in progress at once. It must be 1 with unaligned checkpoints."},
	{Key: checkpointing + "tolerable-failed-checkpoints", Kind: Int, field: "Checkpointing.TolerableFailures",
		Doc: "Checkpoints that may fail in a row before the job does."},
	{Key: keyUnaligned, Deprecated: []string{checkpointing + "unaligned"}, Kind: Bool, field: "Checkpointing.Unaligned",
		Doc: "Barriers overtake in-flight data, which is persisted."},
	{Key: keyAlignedTimeout, Deprecated: []string{checkpointing + "alignment-timeout"}, Kind: Duration, field: "Checkpointing.AlignedTimeout",
		Doc: "With unaligned on, a checkpoint stays aligned for this long after its trigger."},
	{Key: keyForced, Kind: Bool, fixed: Value{Kind: Bool},
		Doc: "Lifts a check at submission. Forward, rescale and broadcast edges stay aligned."},
	{Key: keyInterruptible, Kind: Bool, field: "Checkpointing.InterruptibleTimers",
		Doc: "An unaligned checkpoint may start between the timers of an interruptible window."},
	{Key: keySubtasksInFile, Kind: Int, field: "Checkpointing.SubtasksPerFile",
		Doc: "Subtasks that share a channel-state file, and so wait for each other."},
	{Key: keyIncremental, Deprecated: []string{"state.backend.incremental"}, Kind: Bool, field: "Checkpointing.Incremental",
		Doc: "Upload only the state that has changed."},
	{Key: checkpointing + "data-inline-threshold", Deprecated: []string{"state.storage.fs.memory-threshold", "state.backend.fs.memory-threshold"},
		Kind: Size, field: "Checkpointing.InlineThreshold",
		Doc: "State up to this size, at most 1mb, travels in the acknowledgement."},
	{Key: keyBackend, Deprecated: []string{"state.backend"}, Kind: Text, fixed: Value{Kind: Text, Text: "hashmap"},
		Doc: "Only a heap backend (hashmap, or the old filesystem and jobmanager), when it is set, changes anything: it turns incremental checkpoints off."},

	{Key: keyDebloat, Kind: Bool, field: "Debloat.Enabled",
		Doc: "Size buffers to the consumer's throughput."},
	{Key: debloat + "target", Kind: Duration, field: "Debloat.Target",
		Doc: "Time in which a gate's in-flight data should drain."},
	{Key: debloat + "period", Kind: Duration, field: "Debloat.Period",
		Doc: "Time between two calculations of the buffer size."},
	{Key: debloat + "samples", Kind: Int, field: "Debloat.Samples",
		Doc: "Length of the buffer size's moving average."},
	{Key: debloat + "threshold-percentages", Kind: Int, field: "Debloat.ThresholdPercent",
		Doc: "Least change of the buffer size that is announced."},
	{Key: "taskmanager.memory.segment-size", Kind: Size, field: "Buffers.SegmentSize",
		Doc: "Size of a network buffer: a power of two, at least 4kb."},
	{Key: keyMinSegment, Kind: Size, field: "Debloat.MinSize",
		Doc: "Smallest size that debloating gives a buffer."},
	{Key: keyStartSegment, Kind: Size, field: "Debloat.StartingSize", major: 2,
		Doc: "Size at which debloating starts. Flink 1.x starts at the segment size."},
	{Key: keyBufferTimeout, Deprecated: []string{"execution.buffer-timeout"}, Kind: Duration, field: "Buffers.Timeout",
		Doc: "Time between flushes; 0 flushes after every record."},
	{Key: "execution.buffer-timeout.enabled", Kind: Bool, field: "Buffers.TimeoutEnabled",
		Doc: "With false, only full buffers and barriers flush."},
	{Key: networkMemory + "buffers-per-channel", Kind: Int, field: "Buffers.PerChannel", major: 1,
		Doc: "Exclusive buffers of a remote channel. Only Flink 1.x reads it."},
	{Key: networkMemory + "floating-buffers-per-gate", Kind: Int, field: "Buffers.FloatingPerGate", major: 1,
		Doc: "Buffers that a gate's channels share. Only Flink 1.x reads it."},
	{Key: networkMemory + "max-buffers-per-channel", Kind: Int, field: "Buffers.MaxPerChannel", major: 1,
		Doc: "Buffers in one subpartition that stop its task. Only Flink 1.x reads it."},
	{Key: networkMemory + "max-overdraft-buffers-per-gate", Kind: Int, field: "Buffers.Overdraft", major: 1,
		Doc: "Extra buffers with which a task finishes a record. Only Flink 1.x reads it, with a default of 5."},
	{Key: networkMemory + "read-buffer.required-per-gate.max", Kind: Int, field: "Buffers.RequiredPerGate", optional: true,
		Doc: "Bound on a gate's exclusive buffers."},

	{Key: keySlots, Kind: Int, field: "Cluster.Slots",
		Doc: "Slots of a TaskManager, where the scenario gives no cluster.taskmanagers."},
	{Key: "pipeline.max-parallelism", Kind: Int, field: "MaxParallelism", optional: true,
		Doc: "Number of key groups. Unset, Flink derives it from the parallelism."},

	{Key: keyRestart, Deprecated: []string{"restart-strategy"}, Kind: Text, field: "Restart.Type", optional: true,
		Words: []string{"none", "fixed-delay", "failure-rate", "exponential-delay"},
		synonyms: map[string]string{
			"disable": "none", "off": "none", "fixeddelay": "fixed-delay", "failurerate": "failure-rate", "exponentialdelay": "exponential-delay",
		},
		Doc: "Unset, it is exponential-delay at its defaults with checkpoints on, and else none."},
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
	{Key: restart + "exponential-delay.backoff-multiplier", Kind: Float, field: "Restart.ExponentialDelay.Multiplier",
		Doc: "Growth of the wait with each failure."},
	{Key: restart + "exponential-delay.jitter-factor", Kind: Float, field: "Restart.ExponentialDelay.Jitter",
		Doc: "Random share of the wait, from 0 to 1."},
	{Key: restart + "exponential-delay.reset-backoff-threshold", Kind: Duration, field: "Restart.ExponentialDelay.ResetAfter",
		Doc: "Time without a failure after which the wait starts over."},
	{Key: restart + "exponential-delay.attempts-before-reset-backoff", Kind: Int, field: "Restart.ExponentialDelay.Attempts",
		Doc: "Restarts without a reset before the job fails for good."},
}
