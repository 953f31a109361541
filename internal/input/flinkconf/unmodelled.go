package flinkconf

const (
	changelogCaveat = "with the changelog, a checkpoint uploads only the latest changes, so give that size as a vertex's state"
	rescaleCaveat   = "the simulated job is rescaled only where the scenario's rescalings say"
)

const (
	taskManagerMemory = "taskmanager.memory."
	operator          = "kubernetes.operator."
	healthCheck       = operator + "cluster.health-check."
)

// The keys of options that are not simulated, but on which a hard limit or a hazard rests.
const (
	KeyStorage         = checkpointing + "storage"
	KeyDirectory       = checkpointing + "dir"
	KeyBacklogInterval = checkpointing + "interval-during-backlog"
	KeyApproximate     = "execution.state-recovery.approximate-local-recovery"
	KeyScheduler       = "jobmanager.scheduler"
	KeySchedulerMode   = "scheduler-mode"

	KeyNetworkMin       = taskManagerMemory + "network.min"
	KeyNetworkMax       = taskManagerMemory + "network.max"
	KeyNetworkFraction  = taskManagerMemory + "network.fraction"
	KeyNetworkBuffers   = "taskmanager.network.numberOfBuffers"
	KeyProcessSize      = taskManagerMemory + "process.size"
	KeyFlinkSize        = taskManagerMemory + "flink.size"
	KeyTaskHeap         = taskManagerMemory + "task.heap.size"
	KeyManagedSize      = taskManagerMemory + "managed.size"
	KeyManagedFraction  = taskManagerMemory + "managed.fraction"
	KeyTaskOffHeap      = taskManagerMemory + "task.off-heap.size"
	KeyFrameworkHeap    = taskManagerMemory + "framework.heap.size"
	KeyFrameworkOffHeap = taskManagerMemory + "framework.off-heap.size"
	KeyMetaspace        = taskManagerMemory + "jvm-metaspace.size"
	KeyOverheadMin      = taskManagerMemory + "jvm-overhead.min"
	KeyOverheadMax      = taskManagerMemory + "jvm-overhead.max"
	KeyOverheadFraction = taskManagerMemory + "jvm-overhead.fraction"

	// These are the Kubernetes operator's.
	KeyAutoscaler        = "job.autoscaler.enabled"
	KeyAutoscalerScales  = "job.autoscaler.scaling.enabled"
	KeyPeriodicSavepoint = operator + "periodic.savepoint.interval"
	KeyHealthCheck       = healthCheck + "enabled"
	KeyProgressCheck     = healthCheck + "checkpoint-progress.enabled"
	KeyProgressWindow    = healthCheck + "checkpoint-progress.window"
)

// The keys that only this package's gaps and refusals refer to.
const (
	keySavepointDirectory = checkpointing + "savepoint-dir"
	keyChangelog          = "state.changelog.enabled"
	keyRuntimeMode        = "execution.runtime-mode"
	keyChaining           = "pipeline.operator-chaining.enabled"
	keyOverrides          = "pipeline.jobvertex-parallelism-overrides"
	keyAlignedSplits      = "pipeline.watermark-alignment.allow-unaligned-source-splits"
	keyAsyncState         = "table.exec.async-state.enabled"
	keyLookupTimeout      = asyncLookup + "timeout"
)

// unmodelled are the options that bear on checkpoints, but not on the simulation.
// Knowing them checks their values and their versions, and keeps them from
// passing for misspellings.
var unmodelled = []*Option{
	// Storage.
	{Key: KeyDirectory, Deprecated: []string{"state.checkpoints.dir", "state.backend.fs.checkpointdir"}, Kind: Text, renamed: v1(20), limit: true},
	{Key: keySavepointDirectory, Deprecated: []string{"state.savepoints.dir", "savepoints.state.backend.fs.dir"}, Kind: Text, renamed: v1(20)},
	{Key: KeyStorage, Deprecated: []string{"state.checkpoint-storage"}, Kind: Text, renamed: v1(20), limit: true},
	{Key: checkpointing + "num-retained", Deprecated: []string{"state.checkpoints.num-retained"}, Kind: Int, renamed: v1(20)},
	{Key: checkpointing + "create-subdir", Deprecated: []string{"state.checkpoints.create-subdir"}, Kind: Bool, since: v1(19), renamed: v1(20)},
	{Key: checkpointing + "externalized-checkpoint-retention", Kind: Text,
		Words: []string{"DELETE_ON_CANCELLATION", "RETAIN_ON_CANCELLATION", "NO_EXTERNALIZED_CHECKPOINTS"}},
	{Key: checkpointing + "write-buffer-size", Deprecated: []string{"state.storage.fs.write-buffer-size", "state.backend.fs.write-buffer-size"}, Kind: Int, renamed: v1(20)},
	{Key: checkpointing + "cleaner.parallel-mode", Deprecated: []string{"state.checkpoint.cleaner.parallel-mode"}, Kind: Bool, since: v1(19), renamed: v1(20)},
	{Key: checkpointing + "snapshot-compression", Kind: Bool, caveat: "give a vertex's state as its compressed size"},
	{Key: checkpointing + "file-merging.enabled", Kind: Bool, since: v1(20)},
	{Key: checkpointing + "local-backup.dirs", Deprecated: []string{"taskmanager.state.local.root-dirs"}, Kind: Text, renamed: v1(20)},

	// When checkpoints are taken.
	{Key: checkpointing + "force", Kind: Bool, since: v1(17), removed: v2(0), lenient: true},
	{Key: KeyBacklogInterval, Kind: Duration, since: v1(19), caveat: "the interval stays the same during a backlog"},
	{Key: checkpointing + "checkpoints-after-tasks-finish", Deprecated: []string{checkpointing + "checkpoints-after-tasks-finish.enabled"}, Kind: Bool, renamed: v1(20)},
	{Key: keyRuntimeMode, Kind: Text, Words: []string{"STREAMING", "BATCH", "AUTOMATIC"}, lenient: true, harmless: "STREAMING",
		caveat: "a job that runs in BATCH mode takes no checkpoints at all"},

	// State backends.
	{Key: keyChangelog, Deprecated: []string{"state.backend.changelog.enabled"}, Kind: Bool, renamed: v1(20), caveat: changelogCaveat},
	{Key: "state.changelog.storage", Deprecated: []string{"state.backend.changelog.storage"}, Kind: Text, renamed: v1(20)},
	{Key: "state.changelog.periodic-materialize.interval", Deprecated: []string{"state.backend.changelog.periodic-materialize.interval"},
		Kind: Duration, renamed: v1(20), lenient: true, caveat: changelogCaveat},
	{Key: rocksDB + "timer-service.factory", Kind: Text, Words: []string{"HEAP", "ROCKSDB"}, lenient: true, harmless: "ROCKSDB",
		caveat: "timers on the heap are written in the sync phase, so add that time to a vertex's sync"},

	// Recovery.
	{Key: KeyApproximate, Deprecated: []string{checkpointing + "approximate-local-recovery"}, Kind: Bool, since: v1(17), renamed: v1(20)},
	{Key: "execution.state-recovery.without-channel-state.checkpoint-id", Deprecated: []string{checkpointing + "recover-without-channel-state.checkpoint-id"}, Kind: Text, renamed: v1(20)},
	{Key: "execution.state-recovery.path", Deprecated: []string{"execution.savepoint.path"}, Kind: Text, renamed: v1(20)},
	{Key: "execution.state-recovery.claim-mode", Deprecated: []string{"execution.savepoint-restore-mode"}, Kind: Text, renamed: v1(20)},
	{Key: "execution.state-recovery.ignore-unclaimed-state", Deprecated: []string{"execution.savepoint.ignore-unclaimed-state"}, Kind: Bool, renamed: v1(20), lenient: true},

	// The shape of the job.
	{Key: KeyScheduler, Kind: Text, Words: []string{"Default", "Adaptive", "AdaptiveBatch"}, synonyms: map[string]string{"ng": "Default"}, lenient: true, harmless: "Default", caveat: rescaleCaveat},
	{Key: KeySchedulerMode, Kind: Text, Words: []string{"REACTIVE"}, lenient: true, caveat: rescaleCaveat},
	{Key: keyOverrides, Kind: Text, since: v1(17), caveat: "a scenario gives each vertex's parallelism"},
	{Key: keyChaining, Deprecated: []string{"pipeline.operator-chaining"}, Kind: Bool, renamed: v1(18), lenient: true, harmless: "true",
		caveat: "without chaining every operator is a vertex, with buffers in front of it, so give each its own in the scenario"},

	{Key: keyAlignedSplits, Kind: Bool, since: v1(17), lenient: true, harmless: "false", caveat: "no simulated source waits for another's watermark"},
	{Key: keyAsyncState, Kind: Bool, since: v2(0), lenient: true, harmless: "false", caveat: "give the time for which a checkpoint waits for state requests as a vertex's sync"},
	{Key: keyLookupTimeout, Kind: Duration, lenient: true, caveat: "no simulated lookup times out"},

	// Memory, of which the network's is a share.
	{Key: KeyNetworkFraction, Deprecated: []string{networkMemory + "fraction"}, Kind: Float, limit: true},
	{Key: KeyNetworkMin, Deprecated: []string{networkMemory + "min"}, Kind: Size, limit: true},
	{Key: KeyNetworkMax, Deprecated: []string{networkMemory + "max"}, Kind: Size, limit: true},
	{Key: KeyNetworkBuffers, Kind: Int, removed: v2(0), limit: true},
	{Key: KeyProcessSize, Kind: Size, lenient: true, limit: true},
	{Key: KeyFlinkSize, Kind: Size, lenient: true, limit: true},
	{Key: KeyTaskHeap, Kind: Size, lenient: true, limit: true},
	{Key: KeyTaskOffHeap, Kind: Size, lenient: true, limit: true},
	{Key: KeyFrameworkHeap, Kind: Size, lenient: true, limit: true},
	{Key: KeyFrameworkOffHeap, Kind: Size, lenient: true, limit: true},
	{Key: KeyManagedFraction, Kind: Float, lenient: true, limit: true},
	{Key: KeyManagedSize, Deprecated: []string{taskManagerMemory + "size"}, Kind: Size, lenient: true, limit: true},
	{Key: KeyMetaspace, Kind: Size, lenient: true, limit: true},
	{Key: KeyOverheadMin, Kind: Size, lenient: true, limit: true},
	{Key: KeyOverheadMax, Kind: Size, lenient: true, limit: true},
	{Key: KeyOverheadFraction, Kind: Float, lenient: true, limit: true},

	// The Kubernetes operator's.
	{Key: KeyAutoscaler, Deprecated: []string{operator + KeyAutoscaler}, Kind: Bool, lenient: true, harmless: "false", caveat: rescaleCaveat},
	{Key: KeyAutoscalerScales, Deprecated: []string{operator + KeyAutoscalerScales}, Kind: Bool, lenient: true, limit: true},
	{Key: KeyPeriodicSavepoint, Kind: Text, limit: true}, // a duration, or a cron expression
	{Key: KeyHealthCheck, Kind: Bool, lenient: true, limit: true},
	{Key: KeyProgressCheck, Kind: Bool, lenient: true, limit: true},
	{Key: KeyProgressWindow, Kind: Duration, lenient: true, limit: true},
}
