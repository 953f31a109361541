package flinkconf

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/suggest"
)

// keyList has every key in the jars of the supported versions, one a line.
//
//go:embed keys.txt
var keyList string

var (
	flinksKeys  = strings.Fields(keyList) // sorted
	relatedKeys = slices.DeleteFunc(slices.Clone(flinksKeys), func(key string) bool { return !isRelated(key) })
)

func flinkHas(key string) bool {
	_, has := slices.BinarySearch(flinksKeys, key)
	return has
}

// related begin the keys of the other options that bear on checkpoints.
var related = strings.Fields(`execution.checkpoint execution.buffer-timeout execution.state-recovery. execution.async-state. restart-strategy
	state.checkpoint state.changelog. state.storage. state.backend. dstl. taskmanager.network. taskmanager.net. taskmanager.memory.network.
	taskmanager.memory.managed. jobmanager.adaptive-scheduler. pipeline.operator-chaining pipeline.watermark-alignment.
	table.exec.mini-batch. table.exec.async- table.exec.state.ttl table.exec.source.idle-timeout table.exec.sink.upsert-materialize
	table.optimizer.agg-phase-strategy table.optimizer.distinct-agg. python.fn-execution.bundle.`)

// unrelated begin those among them that only log or measure.
var unrelated = []string{rocksDB + "log.", rocksDB + "metrics.", "state.backend.latency-track."}

func isRelated(key string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return slices.ContainsFunc(related, begins) && !slices.ContainsFunc(unrelated, begins)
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
	if flinkHas(key) && byKey[key] == nil {
		return nil, false
	}
	if near, ok := misspelt(key); ok {
		return byKey[near], true
	}
	// A key that lacks its first words or its last, or has a word too many.
	for _, o := range modelled {
		cutShort := isRelated(key) && strings.Count(key, ".") >= 2 && strings.HasPrefix(o.Key, key)
		if strings.HasSuffix(o.Key, "."+key) || strings.HasSuffix(o.Key, "."+key+".enabled") || strings.HasSuffix(key, "."+o.Key) || strings.HasPrefix(key, o.Key+".") || cutShort {
			return o, true
		}
	}
	// A word too many in the middle.
	words := strings.Split(key, ".")
	for i := 2; i < len(words)-1 && strings.HasPrefix(key, checkpointing); i++ {
		if o, known := byKey[strings.Join(slices.Concat(words[:i], words[i+1:]), ".")]; known {
			return o, true
		}
	}
	return nil, false
}
