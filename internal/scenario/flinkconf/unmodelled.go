package flinkconf

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

const (
	storageCaveat = "a scenario's cluster.storage says how fast the storage is"
	memoryCaveat  = "the simulation assumes enough network memory"
)

// unmodelled are the options of checkpointing and the network stack that people
// set most. Knowing them checks their values, and keeps them from passing for
// misspellings.
var unmodelled = []*Option{
	{Key: checkpointing + "dir", Deprecated: []string{"state.checkpoints.dir", "state.backend.fs.checkpointdir"}, Kind: Text, caveat: storageCaveat},
	{Key: checkpointing + "savepoint-dir", Deprecated: []string{"state.savepoints.dir", "savepoints.state.backend.fs.dir"}, Kind: Text},
	{Key: checkpointing + "storage", Deprecated: []string{"state.checkpoint-storage"}, Kind: Text, caveat: storageCaveat},
	{Key: checkpointing + "num-retained", Deprecated: []string{"state.checkpoints.num-retained"}, Kind: Int},
	{Key: checkpointing + "create-subdir", Deprecated: []string{"state.checkpoints.create-subdir"}, Kind: Bool},
	{Key: checkpointing + "externalized-checkpoint-retention", Kind: Text,
		Words: []string{"DELETE_ON_CANCELLATION", "RETAIN_ON_CANCELLATION", "NO_EXTERNALIZED_CHECKPOINTS"}},
	{Key: checkpointing + "interval-during-backlog", Kind: Duration, caveat: "the interval stays the same during a backlog"},
	{Key: checkpointing + "write-buffer-size", Deprecated: []string{"state.storage.fs.write-buffer-size", "state.backend.fs.write-buffer-size"}, Kind: Int},
	{Key: checkpointing + "checkpoints-after-tasks-finish", Deprecated: []string{checkpointing + "checkpoints-after-tasks-finish.enabled"}, Kind: Bool},
	{Key: checkpointing + "cleaner.parallel-mode", Deprecated: []string{"state.checkpoint.cleaner.parallel-mode"}, Kind: Bool},
	{Key: checkpointing + "snapshot-compression", Kind: Bool, caveat: "give a vertex's state as its compressed size"},
	{Key: checkpointing + "file-merging.enabled", Kind: Bool},
	{Key: checkpointing + "local-backup.enabled", Kind: Bool},
	{Key: checkpointing + "local-backup.dirs", Deprecated: []string{"taskmanager.state.local.root-dirs"}, Kind: Text},
	{Key: checkpointing + "unaligned.during-recovery.enabled", Kind: Bool, caveat: "no checkpoint starts during a recovery"},
	{Key: checkpointing + "unaligned.recover-output-on-downstream.enabled", Kind: Bool},
	{Key: "execution.state-recovery.from-local", Deprecated: []string{"state.backend.local-recovery"}, Kind: Bool, caveat: "state is always read back from storage"},
	{Key: "execution.state-recovery.approximate-local-recovery", Deprecated: []string{checkpointing + "approximate-local-recovery"}, Kind: Bool},
	{Key: "execution.state-recovery.without-channel-state.checkpoint-id", Deprecated: []string{checkpointing + "recover-without-channel-state.checkpoint-id"}, Kind: Text},
	{Key: "state.changelog.enabled", Deprecated: []string{"state.backend.changelog.enabled"}, Kind: Bool},
	{Key: "taskmanager.memory.network.fraction", Deprecated: []string{networkMemory + "fraction"}, Kind: Float, caveat: memoryCaveat},
	{Key: "taskmanager.memory.network.min", Deprecated: []string{networkMemory + "min"}, Kind: Size, caveat: memoryCaveat},
	{Key: "taskmanager.memory.network.max", Deprecated: []string{networkMemory + "max"}, Kind: Size, caveat: memoryCaveat},
	{Key: "taskmanager.network.numberOfBuffers", Kind: Int, major: 1, caveat: memoryCaveat},
	{Key: "taskmanager.load-balance.mode", Kind: Text, caveat: "slots are placed as by Flink's default scheduler"},
	{Key: "cluster.evenly-spread-out-slots", Kind: Bool, major: 1, caveat: "slots are placed as by Flink's default scheduler"},
}

// related begin the keys of checkpointing and the network stack.
var related = []string{
	"execution.checkpoint", "execution.buffer-timeout", "execution.state-recovery.", "restart-strategy", "state.checkpoint", "state.changelog.",
	"state.storage.", "taskmanager.network.", "taskmanager.net.", "taskmanager.memory.network.",
}

func isRelated(key string) bool {
	return slices.ContainsFunc(related, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// namespaces are the first words of Flink's keys, and its few keys of one word.
var namespaces = strings.Fields(`akka azure blob classloader cleanup-strategy client compiler env events execution
	external-resource external-resources flink fs gs heartbeat high-availability historyserver io jmx job job-event job-result-store
	jobmanager jobstore kubernetes metrics parallelism pekko pipeline plugin python queryable-state resourcemanager rest
	restart-strategy s3 scheduler-mode security slot slotmanager slow-task-detector sql-client sql-gateway state table task
	taskmanager traces web yarn zookeeper`)

// clusterWords follow "cluster." in Flink's keys; a scenario's paths begin so too.
var clusterWords = strings.Fields(`declarative-resource-management evenly-spread-out-slots fine-grained-resource-management id
	intercept-user-system-exit io-pool processes registration services thread-dump uncaught-exception-handling`)

// IsFlinkKey reports whether key begins as one of Flink's keys does.
func IsFlinkKey(key string) bool {
	first, rest, _ := strings.Cut(key, ".")
	second, _, _ := strings.Cut(rest, ".")
	return byKey[key] != nil || slices.Contains(namespaces, first) || first == "cluster" && slices.Contains(clusterWords, second)
}

func misspelt(key string) (meant string, found bool) {
	return suggest.Within(key, allKeys, min(len(key)/8, 4))
}

// Nearest returns the option that an unknown key nearly spells.
func Nearest(key string) (*Option, bool) {
	if near, ok := misspelt(key); ok {
		return byKey[near], true
	}
	// A key that lacks its first words or its last, or has a word too many.
	for _, o := range modelled {
		cutShort := isRelated(key) && strings.Count(key, ".") >= 2 && strings.HasPrefix(o.Key, key)
		if strings.HasSuffix(o.Key, "."+key) || strings.HasSuffix(key, "."+o.Key) || strings.HasPrefix(key, o.Key+".") || cutShort {
			return o, true
		}
	}
	return nil, false
}
