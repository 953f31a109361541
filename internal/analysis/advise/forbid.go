package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Forbidden is what advice must not change. Each entry is a run of a key's
// dotted parts, in which * stands for any one.
type Forbidden [][]string

// shortNames are what people call levers whose keys have no such part.
var shortNames = map[string]string{
	"debloat": "buffer-debloat", "debloating": "buffer-debloat", "partitioner": "partition",
	"aligned-timeout": "aligned-checkpoint-timeout", "parallelism.default": "parallelism", "pause": "min-pause",
}

// ParseForbidden reads the values of --forbid, which may be lists with commas.
// A misspelt key is an error, as it would let in the very change that it was meant
// to keep out. One that is only unknown gets a warning.
func ParseForbidden(values []string, job model.Job) (f Forbidden, warnings []string, err error) {
	keys := keysOf(job)
	for _, value := range values {
		for key := range strings.SplitSeq(value, ",") {
			key = strings.TrimSpace(key)
			if name, _, has := strings.Cut(key, "="); has {
				return nil, nil, fmt.Errorf("--forbid takes a key with no value; write --forbid %s", name)
			}
			entry := Forbidden{keyParts(key)}
			if slices.ContainsFunc(keys, entry.Matches) {
				f = append(f, entry[0])
			} else if err := misspelt(key, keys); err != nil {
				return nil, nil, err
			} else {
				warnings = append(warnings, fmt.Sprintf("--forbid: advice never changes %s", units.Quote(key)))
			}
		}
	}
	return f, warnings, nil
}

// keyParts splits a key, a path or a short name as the levers spell it.
func keyParts(key string) []string {
	if option, ok := flinkconf.Lookup(key); ok && option.Modelled() {
		key = option.Key
	} else if long, ok := shortNames[strings.ToLower(key)]; ok {
		key = long
	}
	return strings.Split(strings.TrimPrefix(key, "config."), ".")
}

func misspelt(key string, keys []string) error {
	if _, known := flinkconf.Lookup(key); known {
		return nil
	}
	words := []string{"unaligned", "debloating", "segment-size", "timeout", "partition", "parallelism"}
	if near, ok := suggest.Nearest(key, slices.Concat(words, keys)); ok {
		return fmt.Errorf("--forbid: there is no key %s; did you mean `%s`?", units.Quote(key), near)
	}
	if !strings.Contains(key, ".") || strings.HasPrefix(key, "vertices.") {
		return fmt.Errorf("--forbid: there is no key %s; give a Flink option, a path such as %s, or one of %s",
			units.Quote(key), keys[len(keys)-1], suggest.Or(words))
	}
	return nil
}

// keysOf lists the options that are modelled, and the paths that a user might fear for.
func keysOf(job model.Job) (keys []string) {
	for _, option := range flinkconf.Options() {
		keys = append(keys, option.Key)
	}
	keys = append(keys, "policy", "duration", "warmup", "cluster.taskmanagers")
	for _, k := range allKnobs(job) {
		keys = append(keys, k.path)
	}
	for _, v := range job.Vertices {
		for _, in := range v.Inputs {
			path := partitionKey(v, in)
			keys = append(keys, path, strings.TrimSuffix(path, "partition")+"weights", strings.TrimSuffix(path, "partition")+"unaligned")
		}
		keys = append(keys, capacityKey(v), batchSizeKey(v), transactionKey(v), parallelismKey(v))
	}
	return keys
}

// Matches reports whether a key is forbidden.
func (f Forbidden) Matches(key string) bool {
	parts := strings.Split(key, ".")
	same := func(want, part string) bool { return want == "*" || strings.EqualFold(want, part) }
	for _, entry := range f {
		for from := 0; from+len(entry) <= len(parts); from++ {
			if slices.EqualFunc(entry, parts[from:from+len(entry)], same) {
				return true
			}
		}
	}
	return false
}
