package flinkconf

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Refuse makes an error of each setting that Flink would refuse, but with which a
// job can still be simulated. That is for a file that is to be deployed. A
// scenario gets only [Config.Review]'s warning, so that stored ones keep running.
func (c *Config) Refuse(problems *problem.List) {
	for _, refusal := range c.refusals.All() {
		problems.Add(refusal)
	}
}

// RequireValues makes an error of each option that is set to a variable, since a
// job cannot be simulated without its value.
func (c *Config) RequireValues(problems *problem.List) {
	for _, s := range c.unknown {
		problems.Errorf(s.Pos, "%s", unknownValue(s))
	}
}

// RequireParallelism is RequireValues for [Config.Parallelism]. Call it for a vertex that takes that.
func (c *Config) RequireParallelism(problems *problem.List) {
	c.widths.followed = true
	for _, key := range []string{KeyParallelism, keyTableParallelism} {
		if s := c.settings[byKey[key]]; s.unknown {
			problems.Errorf(s.Pos, "%s", unknownValue(s))
		}
	}
}

func unknownValue(s Setting) string {
	return fmt.Sprintf("%s: its value, %s, is known only when the file is run; give it with --set", s.Key, units.Quote(s.Value.Text))
}

// findRefusals applies those of Flink's own checks that the model does not share.
func (c *Config) findRefusals() {
	refuse := func(key, format string, args ...any) {
		s := c.settings[byKey[key]]
		c.refusals.Errorf(s.Pos, "%s: Flink would refuse "+format, append([]any{s.Key}, args...)...)
	}
	// A multiplier under 1 is the model's error already.
	if c.Value(keyMultiplier).Float == 1 && !c.otherStrategy(byKey[keyMultiplier]) {
		refuse(keyMultiplier, "a multiplier of 1; write a greater one, or for a constant wait set %s to fixed-delay", c.Key(KeyRestart))
	}
	interval := c.Value(KeyInterval)
	if backlog := c.Value(KeyBacklogInterval); backlog.N > 0 && backlog.N < max(interval.N, 10) {
		refuse(KeyBacklogInterval, "%s; write at least the checkpoint interval, and at least 10ms, or 0 for no checkpoints during a backlog", backlog)
	}
	if c.Value(KeyApproximate).Bool && Unaligned(c.NewJob()) {
		refuse(KeyApproximate, "approximate local recovery together with unaligned checkpoints; turn one of them off")
	}
	if beat, timeout := c.orDefault(KeyHeartbeatInterval), c.orDefault(KeyHeartbeatTimeout); beat.N == 0 {
		refuse(KeyHeartbeatInterval, "0; write a time above 0")
	} else if key := KeyHeartbeatTimeout; timeout.N < beat.N {
		if !c.IsSet(key) {
			key = KeyHeartbeatInterval
		}
		refuse(key, "a heartbeat timeout of %s, below the interval of %s; raise the one or lower the other", timeout, beat)
	}
	if key := adaptivePartitioner + "max-traverse-size"; c.orDefault(key).N < 2 {
		refuse(key, "%s; write 2 or more", c.Value(key))
	}
	if fraction := c.Value(KeyNetworkFraction); fraction.Float < 0 || fraction.Float >= 1 {
		refuse(KeyNetworkFraction, "%s; write a fraction from 0 to below 1, such as 0.1", fraction)
	}
	if least, most := c.Value(KeyNetworkMin), c.Value(KeyNetworkMax); most.Kind != None && least.N > most.N {
		refuse(KeyNetworkMin, "a minimum of %s above the maximum of %s; lower the one or raise the other", least, most)
	}
	c.refuseUnknownName(KeyBackend, c.backends(), "filesystem", "jobmanager", "forst") // see below for those three
	c.refuseUnknownName(KeyStorage, []string{"filesystem", "jobmanager"})
	for _, key := range []string{KeyDirectory, keySavepointDirectory} {
		// The messages leave the path out, since that may hold a secret.
		switch storage, _ := c.Storage(); {
		case storage == StorageOther || !c.isLiteral(key):
		case !scheme.MatchString(c.Value(key).Text):
			refuse(key, "a directory with no scheme; start it with one, such as s3://, hdfs:// or file://")
		case rootDirectory.MatchString(c.Value(key).Text):
			refuse(key, "the root of a bucket or a file system; add a directory below it")
		}
	}

	// Only a version that somebody stated can refuse a value that another version takes.
	lacks := func(key, mend string) {
		s := c.settings[byKey[key]]
		c.refusals.Add(problem.Problem{Pos: s.Pos, Warning: s.assumed, Text: fmt.Sprintf("%s: Flink %s would refuse %s; %s", s.Key, c.version, s.Value.Text, mend)})
	}
	for _, o := range allOptions {
		if v := c.values[o]; v.Kind == Duration && c.version.Before(v2(1)) && isISO(c.settings[o]) {
			lacks(o.Key, "ISO 8601 durations came with 2.1, so write "+v.String())
		}
	}
	for _, key := range []string{KeyHeartbeatInterval, KeyHeartbeatTimeout, keySlotTimeout} {
		if v := c.Value(key); v.Kind != None && c.version.Before(v1(20)) && !isBare(c.settings[byKey[key]]) {
			lacks(key, fmt.Sprintf("it takes only milliseconds there, so write %d", v.N))
		}
	}
	switch backend := strings.ToLower(c.Value(KeyBackend).Text); {
	case c.version.Major > 1 && (backend == "filesystem" || backend == "jobmanager"):
		lacks(KeyBackend, "write hashmap, or for a 1.x job set flink-version to 1.20")
	case c.version.Major == 1 && backend == "forst":
		lacks(KeyBackend, "it came with 2.0, so write rocksdb")
	}
	if mode := model.LoadBalance(c.Value(KeyBalance).Text); mode == model.BalanceTasks && c.version.Before(v2(2)) || mode == model.BalanceMinResources && c.version.Before(v2(1)) {
		lacks(KeyBalance, "write NONE or SLOTS")
	}
}

func (c *Config) orDefault(key string) Value {
	if v := c.Value(key); v.Kind != None {
		return v
	}
	return byKey[key].Default(c.version)
}

// These follow Flink's ExternalizedSnapshotLocation.validatePath.
var (
	scheme        = regexp.MustCompile(`^[[:alpha:]][[:alnum:]+.-]*:`)
	rootDirectory = regexp.MustCompile(`^[^:]*:(//[^/]*)?/*$`)
)

// isLiteral reports whether an option has a text that no tool fills in later.
func (c *Config) isLiteral(key string) bool {
	text := c.Value(key).Text
	return text != "" && !c.settings[byKey[key]].unknown && !strings.ContainsAny(text, "${<%")
}

func (c *Config) backends() []string {
	if c.version.Major == 1 {
		return []string{"hashmap", "rocksdb"}
	}
	return []string{"hashmap", "rocksdb", "forst"}
}

// refuseUnknownName is for an option that takes a short name. Flink reads any other
// word as the class of a factory, and fails when it finds none.
func (c *Config) refuseUnknownName(key string, names []string, others ...string) {
	s, text := c.settings[byKey[key]], c.Value(key).Text
	isClass := strings.Contains(text, ".") || strings.HasSuffix(text, "Factory")
	if !c.isLiteral(key) || isClass || slices.Contains(slices.Concat(names, others), strings.ToLower(text)) {
		return
	}
	if near, found := suggest.Nearest(text, names); found {
		names = []string{near}
	}
	c.refusals.Errorf(s.Pos, "%s: Flink would refuse %s, which is neither a name that it knows nor a factory's class; write %s", s.Key, units.Quote(text), suggest.Or(names))
}
