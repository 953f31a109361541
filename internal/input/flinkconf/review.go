package flinkconf

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Review warns of the options that are set but do nothing to job, which began as
// c.NewJob, of keys that the version spells otherwise, and of what [Config.Refuse]
// refuses. A warning that belongs to no line is put at file.
func (c *Config) Review(job model.Job, file problem.Pos, problems *problem.List) {
	if job.Checkpointing.Interval == 0 {
		const none, mend = "no checkpoint interval is set, so there are no checkpoints", "; set " + KeyInterval
		if len(job.Vertices) == 0 { // a config file, which is seldom a job's only source of options
			problems.Notef(file, none+" unless another file or the job's code sets one"+mend)
		} else {
			problems.Warnf(file, none+mend)
		}
	}
	for _, s := range c.doubts {
		problems.Warnf(s.Pos, "%s; until then it is taken to be %s", unknownValue(s), c.Value(s.Key))
	}
	if c.assumesRocksDB() {
		problems.Notef(c.Pos(KeyIncremental), "%s needs RocksDB, and %s is not set; it is assumed that the job's code picks it", c.Key(KeyIncremental), c.Key(KeyBackend))
	}
	for _, s := range c.unknown {
		problems.Warnf(s.Pos, "%s", unknownValue(s))
	}
	for _, o := range allOptions {
		s, set := c.settings[o]
		if !set || s.implied {
			continue
		}
		if s.readBy == (Version{}) {
			c.reviewKey(o, s, problems)
		}
		if v := c.values[o]; lacksUnit(o, s, v) {
			problems.Warnf(s.Pos, "%s has no unit, so Flink reads it as %s; write %ds for seconds, or %[2]s if that is meant", s.Key, v, v.N)
		}
		if s.fallback {
			problems.Notef(s.Pos, "%s is not set, so the Kubernetes operator sets it to %s, as it does under upgradeMode: last-state", s.Key, s.Value)
		}
		if why := c.whyIdle(o, job); why != "" {
			problems.Add(problem.Problem{Pos: s.Pos, Text: s.Key + " " + why, Warning: true, Note: c.worksInFlink(o)})
		}
	}
	if Unaligned(job) {
		c.reviewUnaligned(job, file, problems)
	}
	for _, refusal := range c.refusals.All() {
		refusal.Warning = true
		problems.Add(refusal)
	}
}

// lacksUnit reports whether a bare number was probably meant as seconds. Milliseconds are
// usual from 1000 on, and for the options that are not about checkpoints.
func lacksUnit(o *Option, s Setting, v Value) bool {
	ofCheckpoints := strings.HasPrefix(o.Key, checkpointing) || o.Key == KeyDebloatTarget
	return ofCheckpoints && v.Kind == Duration && v.N > 0 && v.N < 1000 && isBare(s)
}

// worksInFlink reports whether an idle option is idle only in the simulation, or only for
// these vertices. Nothing is then wrong with the file that sets it.
func (c *Config) worksInFlink(o *Option) bool {
	return o.ReadBy(c.version) && (!o.Modelled() || o.Key == KeyForced || o.Key == KeyTransferThreads || c.whyIdle(o, c.NewJob()) == "")
}

// reviewUnaligned warns where the version's unaligned checkpoints do less than one expects.
func (c *Config) reviewUnaligned(job model.Job, file problem.Pos, problems *problem.List) {
	at := func(key string) problem.Pos { return cmp.Or(c.Pos(key), file) }
	if job.Checkpointing.AlignedTimeout > 0 && c.version.Before(v1(16)) {
		problems.Warnf(at(KeyAlignedTimeout), "in Flink %s a barrier that waits in an output queue does not turn unaligned at the aligned timeout, "+
			"as it does from 1.16 on; under backpressure, set that timeout to 0s", c.version)
	}
	if job.Checkpointing.SinkEdges == model.SinkEdgesUpstream && slices.ContainsFunc(job.Vertices, func(x model.Vertex) bool { return x.Committer }) {
		bug := sinkBugs[c.version.String()]
		mend := fmt.Sprintf("upgrade to %s.%d", c.version, bug+1)
		if c.version.patch == "" {
			mend = "the simulation assumes that release, so if yours is another, give flink-version its third number"
		}
		problems.Warnf(at(KeyUnaligned), "Flink %s.%d keeps every edge upstream of a sink's committer aligned (FLINK-37870), so unaligned checkpoints do nothing there; %s", c.version, bug, mend)
	}
}

// reviewKey judges the key of a scenario's own setting. Every key of an option
// counts there, so that one scenario can be run under several versions.
func (c *Config) reviewKey(o *Option, s Setting, problems *problem.List) {
	if o.tooNew(s.Key, c.version) {
		problems.Warnf(s.Pos, "Flink %s would ignore %s; the simulation takes it for %s, which is the key to deploy", c.version, s.Key, o.KeyIn(c.version))
	} else {
		warnDeprecated(o, s, c.version, problems)
	}
}

func warnDeprecated(o *Option, s Setting, version Version, problems *problem.List) {
	switch key := o.KeyIn(version); {
	case !o.ReadBy(version) || version.Before(Oldest) || o.rank(s.Key) <= o.rank(key):
	case s.assumed && Oldest.Before(o.renamed): // to rename the key could lose the option
		problems.Notef(s.Pos, "%s works in every supported version; from Flink %s on it is deprecated for %s, which older versions ignore", s.Key, o.renamed, key)
	default:
		problems.Notef(s.Pos, "%s is deprecated; write %s", s.Key, key)
	}
}

// whyIdle ends a sentence about a setting that has no effect, and is empty for any other.
func (c *Config) whyIdle(o *Option, job model.Job) string {
	s, set := c.settings[o]
	switch {
	case !set:
		return ""
	case o.CameAfter(c.version):
		return fmt.Sprintf("has no effect in Flink %s; it came with %s", c.version, o.since)
	case !o.ReadBy(c.version) && strings.HasPrefix(o.field, "Buffers."):
		return fmt.Sprintf("was removed in Flink %s and has no effect: the count is fixed at %s; for a 1.x job, set flink-version to 1.20", o.removed, o.Default(V2))
	case !o.ReadBy(c.version):
		return fmt.Sprintf("was removed in Flink %s and has no effect", o.removed)
	case o.limit, o.harmless != "" && strings.EqualFold(s.Value.Text, o.harmless):
		return ""
	case !o.Modelled():
		return strings.TrimSuffix("is not modelled, so it has no effect on the simulation; "+o.caveat, "; ")
	case len(c.unknown) > 0: // one of those values may remove the obstacle
		return ""
	}
	if why := c.obstacle(o, job); why != "" {
		return "has no effect" + why
	}
	return ""
}

// Key spells an option's key for the version, as every mend must.
func (c *Config) Key(key string) string { return byKey[key].KeyIn(c.version) }

// obstacle names what keeps a modelled option's value from taking effect.
func (c *Config) obstacle(o *Option, job model.Job) string {
	v := c.values[o]
	switch {
	case v.Kind == Bool && !v.Bool && o.Key != KeyUnaligned:
		return ""
	case strings.HasPrefix(o.Key, checkpointing):
		return c.checkpointObstacle(o, v, job)
	case c.otherStrategy(o):
		return fmt.Sprintf(" unless %s is %s", c.Key(KeyRestart), o.strategy())
	case o.Key == keyBufferTimeout && !job.Buffers.TimeoutEnabled:
		return " while execution.buffer-timeout.enabled is false"
	case o.Key == KeySlots && job.Cluster.TaskManagers > 0:
		return ", since cluster.taskmanagers is set"
	case strings.HasPrefix(o.field, "Debloat.") && !job.Debloat.Enabled:
		return " while debloating is off; set " + KeyDebloat + " to true"
	case o.Key == KeyParallelism && c.Value(keyTableParallelism).N > 0:
		return " on SQL operators, since " + keyTableParallelism + " is set"
	case o.isParallelism() && (v.N > 1 || c.deploys(o.Key) && v.N == 1 && c.beaten[o].Value != nil) && noVertex(job, func(x model.Vertex) bool { return x.Parallelism == c.Parallelism() }):
		return ", since every vertex has a parallelism of its own"
	case o.Key == KeyLocalRecovery && !job.Failover.LocalRecovery:
		return " while " + keyLocalBackup + " is false"
	case o.Key == KeyFailover && c.AdaptiveScheduler() && v.Text != "full":
		return ", since the adaptive scheduler always restarts the whole job"
	case o.Key == KeyAdaptivePartitioner && noVertex(job, takesTurns):
		return ", since no edge is a rebalance or a rescale"
	case o.Key == keySpreadOut && c.Value(KeyBalance).Kind != None:
		return ", since " + KeyBalance + " is set"
	}
	return c.vertexObstacle(o, v, job)
}

// vertexObstacle is for the options that act only on some kind of vertex.
func (c *Config) vertexObstacle(o *Option, v Value, job model.Job) string {
	switch table := job.Table; {
	case strings.HasPrefix(o.Key, miniBatch) && !table.MiniBatch:
		return " while mini-batches are off; set " + KeyMiniBatch + " to true"
	case strings.HasPrefix(o.Key, miniBatch) && noVertex(job, func(x model.Vertex) bool { return x.Bundle != nil && x.Bundle.Window == 0 }):
		return ", since no vertex has a mini-batch"
	case o.Key == KeyMiniBatch && (table.MiniBatchSize == 0 || table.MiniBatchLatency == 0):
		return " by itself, and Flink refuses a SQL job that would use it; set " + KeyMiniBatchSize + " and " + miniBatch + "allow-latency too"
	case strings.HasPrefix(o.Key, asyncLookup) && noVertex(job, func(x model.Vertex) bool { return x.Async != nil && x.Async.Capacity == 0 }):
		return ", since no vertex has asynchronous calls without a capacity of their own, as a SQL lookup has"
	case strings.HasPrefix(o.Key, rocksDB) && c.HeapBackend():
		return " with a heap state backend"
	case strings.HasPrefix(o.Key, rocksDB) && noVertex(job, inRocksDB):
		return ", since no vertex's state has the flush speed that puts it into RocksDB"
	case o.Key == KeyTransferThreads && v.Kind == Int && v.N < 1:
		return " on the simulation, which has no shared pool of threads, and takes the default"
	}
	return ""
}

func (c *Config) checkpointObstacle(o *Option, v Value, job model.Job) string {
	policy := job.Policy
	switch o.Key {
	case KeyMode:
		if policy.New != nil && policy.AtLeastOnce != (v.Text == string(model.AtLeastOnce)) {
			return ", since the policy is " + policy.Name
		}
	case KeyUnaligned:
		if v.Bool != Unaligned(job) {
			return c.whyAligned(job)
		}
	case KeyAlignedTimeout:
		return c.alignedTimeoutObstacle(v, job)
	case KeyForced:
		if !slices.ContainsFunc(job.Vertices, hasCustomPartitioner) {
			return " but to let a job with a custom partitioner or an iteration start: forward, rescale and broadcast edges stay aligned"
		}
	case KeyDuringRecovery:
		if !job.Failover.OutputDownstream {
			return " by itself; set " + KeyOutputDownstream + " to true too"
		}
	case KeySubtasksInFile, KeyInterruptible:
		if !Unaligned(job) {
			return c.whyAligned(job)
		}
		if o.Key == KeyInterruptible && noVertex(job, func(x model.Vertex) bool { return x.Window != nil && x.Window.Interruptible }) {
			return ", since no vertex has a window that is interruptible"
		}
	case KeyIncremental:
		if c.HeapBackend() {
			return " with a heap state backend; set " + c.Key(KeyBackend) + " to rocksdb"
		}
		if noVertex(job, func(x model.Vertex) bool { return x.State.Changed != nil }) {
			return ", since no vertex says how fast its state changes; write state: {total: 1gb, changed: 1mb/s}"
		}
	}
	return ""
}

func (c *Config) alignedTimeoutObstacle(v Value, job model.Job) string {
	switch name := job.Policy.Name; {
	case v.N == 0:
		return ""
	case name == "aligned" || name == "unaligned" || name == "at-least-once":
		return ", since the policy is " + name
	case name != "": // any other policy may take it as its parameter
		return ""
	case !Unaligned(job):
		return c.whyAligned(job)
	case job.Checkpointing.AlignedTimeout >= job.Checkpointing.Timeout:
		return ", since a checkpoint expires before it would switch; make it shorter than " + checkpointing + "timeout"
	}
	return ""
}

func (c *Config) whyAligned(job model.Job) string {
	switch {
	case job.Checkpointing.Interval == 0:
		return " without a checkpoint interval"
	case job.Policy.New != nil:
		return ", since the policy is " + job.Policy.Name
	case job.Checkpointing.Mode == model.AtLeastOnce:
		return " under AT_LEAST_ONCE, where Flink turns unaligned checkpoints off; set " + KeyMode + " to EXACTLY_ONCE"
	}
	return " while unaligned checkpoints are off; set " + c.Key(KeyUnaligned) + " to true"
}

func takesTurns(v model.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Rebalance || in.Partition == model.Rescale })
}

func hasCustomPartitioner(v model.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Custom })
}

// noVertex is false for a config file's job, whose vertices are unknown.
func noVertex(job model.Job, has func(model.Vertex) bool) bool {
	return len(job.Vertices) > 0 && !slices.ContainsFunc(job.Vertices, has)
}
