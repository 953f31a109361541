package sweep

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// labels are for the options and the fields whose own words would not be clear on an axis.
var labels = map[string]string{
	flinkconf.KeyInterval:         "checkpoint interval",
	flinkconf.KeyMode:             "checkpointing mode",
	flinkconf.KeyTimeout:          "checkpoint timeout",
	flinkconf.KeyMinPause:         "minimum pause between checkpoints",
	flinkconf.KeyUnaligned:        "unaligned checkpoints",
	flinkconf.KeyIncremental:      "incremental checkpoints",
	flinkconf.KeyDebloat:          "buffer debloating",
	flinkconf.KeyWriteBuffer:      "RocksDB write buffer size",
	flinkconf.KeyTransferThreads:  "RocksDB transfer threads",
	flinkconf.KeySlots:            "slots per TaskManager",
	flinkconf.KeyParallelism:      "default parallelism",
	flinkconf.KeyLocalRecovery:    "local recovery",
	flinkconf.KeyMiniBatchLatency: "mini-batch latency",

	"duration":     "simulated time",
	"warmup":       "warm-up",
	"age":          "age of the state",
	"taskmanagers": "TaskManagers",
	"cores":        "cores per TaskManager",
	"rpc-delay":    "RPC delay",

	"rate":          "input rate",
	"cost":          "cost per record",
	"waiting":       "waiting share",
	"sync":          "sync duration",
	"commit":        "commit duration",
	"state":         "state size",
	"state.total":   "state size",
	"state.changed": "rate of state changes",
	"state.grows":   "state growth",
	"state.ttl":     "state TTL",
	"window.every":  "window period",
	"batch.every":   "batch period",
	"stalls.at":     "start of the stall",
	"stalls.for":    "stall duration",
	"stalls.every":  "stall period",
	"failures.at":   "time of the failure",
	"savepoints.at": "time of the savepoint",
	"rescalings.at": "time of the rescaling",
	"partition":     "partitioning",
	"weights":       "key weights",
	"keys.count":    "number of keys",
	"keys.zipf":     "Zipf exponent",
}

var (
	// namespace is the start of a key, which says only where it belongs.
	namespace = regexp.MustCompile(`^(execution\.checkpointing|execution|taskmanager\.network\.memory|taskmanager\.memory|taskmanager|` +
		`jobmanager\.execution|table\.exec|pipeline|cluster|policy-options)\.`)
	separators = strings.NewReplacer(".", " ", "-", " ", "_", " ")
	brackets   = strings.NewReplacer("[", ".", "]", "")
	listIndex  = regexp.MustCompile(`\.(\d+|\*)(\.|$)`)
)

// Label names the key in words, as "Input rate of datagen" for vertices.datagen.rate.
func (a Axis) Label() string {
	field, owner := a.field()
	if option, ok := a.option(); ok {
		field = option.Key
	}
	bare := namespace.ReplaceAllString(field, "")
	return words.Capital(cmp.Or(labels[field], labels[bare], separators.Replace(bare))) + owner
}

// field is the end of a path, after the vertex or the edge that it belongs to. The owner names that one in words.
func (a Axis) field() (field, owner string) {
	steps := strings.Split(brackets.Replace(a.Key), ".")
	name := func(step string) string { return strings.ReplaceAll(step, "*", "every vertex") }
	switch {
	case len(steps) > 4 && steps[0] == "vertices" && steps[2] == "inputs":
		steps, owner = steps[4:], " from "+name(steps[3])+" to "+name(steps[1])
	case len(steps) > 2 && steps[0] == "vertices":
		steps, owner = steps[2:], " of "+name(steps[1])
	}
	return listIndex.ReplaceAllString(strings.Join(steps, "."), "$2"), owner
}
