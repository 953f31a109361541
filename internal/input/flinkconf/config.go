package flinkconf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Config is the options that are left when layers have been stacked.
type Config struct {
	version  Version
	settings Layer
	values   map[*Option]Value // of the settings that are valid, and that the version reads
	refusals problem.List      // see Refuse
	unknown  []Setting         // of modelled options whose value only a run of the file can tell
	doubts   []Setting         // the same, where an earlier layer's value stands in
	// beaten has the last setting of an option that lost to a later layer's.
	beaten Layer
	widths widths

	deployment Deployment
	files      []File
	assumed    bool // nobody stated the version
}

// Resolve stacks layers, of which the later win. Like Flink, it reads only the
// values that win. A value that only a run of its file can tell does not win over a known one.
func Resolve(version Version, layers []Layer, problems *problem.List) *Config {
	c := &Config{version: version, settings: Layer{}, beaten: Layer{}, values: map[*Option]Value{}}
	for _, o := range allOptions {
		var winner, doubt Setting
		for _, layer := range layers {
			switch s, ok := layer[o]; {
			case !ok:
			case winner.Value == nil:
				winner = s
			case s.unknown && o.Modelled() && winner.Value.Kind != yamlfile.Null:
				doubt = s
			case !s.fallback:
				c.beaten[o], winner, doubt = winner, s, Setting{}
			}
		}
		if doubt.unknown && !winner.unknown {
			c.doubts = append(c.doubts, doubt)
		}
		if winner.Value != nil {
			c.read(o, winner, problems)
		}
	}
	c.findRefusals()
	return c
}

// Version returns the version of Flink that reads the options.
func (c *Config) Version() Version { return c.version }

// Pos returns where an option is set, and the zero Pos if it is not.
func (c *Config) Pos(key string) problem.Pos { return c.settings[byKey[key]].Pos }

// Value returns what an option is set to. It is the zero Value for one that is
// not set, or that the version lacks.
func (c *Config) Value(key string) Value { return c.values[byKey[key]] }

// IsSet reports whether the version reads an option that is set, if only to a variable.
func (c *Config) IsSet(key string) bool {
	o := byKey[key]
	_, set := c.settings[o]
	return set && o.ReadBy(c.version)
}

// Duration returns an option's value as a duration, if it is set to one.
func (c *Config) Duration(key string) (time.Duration, bool) {
	v := c.Value(key)
	ms, ok := v.N, v.Kind == Duration
	if v.Kind == Text {
		ms, ok = parseMillis(v.Text)
	}
	return time.Duration(min(ms, longest.Milliseconds())) * time.Millisecond, ok
}

func (c *Config) read(o *Option, s Setting, problems *problem.List) {
	if s.Value.Kind == yamlfile.Null {
		return
	}
	c.settings[o] = s
	if !o.ReadBy(c.version) {
		return
	}
	if !o.Modelled() && o.Kind == Text && o.Words == nil { // any value will do, also a list
		c.values[o] = Value{Kind: Text, Text: s.Value.Text}
		return
	}
	if s.unknown {
		if o.Modelled() && !o.isParallelism() { // see RequireParallelism
			c.unknown = append(c.unknown, s)
		}
		return
	}
	if o.lenient {
		problems = &c.refusals
	}
	v, ok := yamlfile.Parse(asYAMLReads(s.Value), s.Key, o.Parse, problems)
	// The model spells "not set" as 0, which Flink does not take for it.
	switch under1 := v.Kind != Text && v.N < 1; {
	case !ok:
	case o.Key == KeyMiniBatchSize && v.N == -1: // Flink's own spelling of "not set"
	case under1 && o.Key == KeyInterval:
		problems.Errorf(s.Pos, "%s: Flink refuses an interval under 10ms; to turn checkpoints off, remove the option", s.Key)
	case under1 && o.isParallelism() && v.N != -1,
		under1 && (o.optional || o.Key == KeySlots):
		problems.Errorf(s.Pos, "%s: Flink refuses %s; write 1 or more, or remove the option", s.Key, v)
	case o.Kind == Duration && c.version.Major == 1 && isISO(s):
		problems.Errorf(s.Pos, "%s: Flink %s would refuse an ISO 8601 duration; write %s", s.Key, c.version, v)
	default:
		c.values[o] = v
	}
}

// isISO and isBare tell how a valid duration is written: as PT5S, or with no unit.
func isISO(s Setting) bool  { return strings.ContainsAny(s.Value.Text, "Pp") }
func isBare(s Setting) bool { return strings.Trim(s.Value.Text, "+0123456789 ") == "" }

var yamlInteger = regexp.MustCompile(`^(\+[1-9]\d*|0x[[:xdigit:]]+|0o[0-7]+)$`)

// asYAMLReads puts +5 and 0x10 into plain digits, as Flink's YAML reader does
// before the option's grammar applies.
func asYAMLReads(n *yamlfile.Node) *yamlfile.Node {
	if i, err := strconv.ParseInt(n.Text, 0, 64); err == nil && n.Plain && yamlInteger.MatchString(n.Text) {
		return &yamlfile.Node{Kind: yamlfile.Scalar, Pos: n.Pos, Text: strconv.FormatInt(i, 10)}
	}
	return n
}

// Origin returns the setting behind a field of a job, such as Checkpointing.Timeout.
// For an option that is not set, it has only a Key.
func (c *Config) Origin(field string) (Setting, bool) {
	for _, o := range modelled {
		if o.field == field {
			if s, ok := c.settings[o]; ok {
				return s, true
			}
			return Setting{Key: o.KeyIn(c.version)}, true
		}
	}
	return Setting{}, false
}

// NewJob returns a job that has only these options.
func (c *Config) NewJob() model.Job {
	job := c.version.defaults()
	for _, o := range modelled {
		// Without a restart-strategy.type, Flink reads none of the strategies' options.
		if v, ok := c.values[o]; ok && !c.otherStrategy(o) {
			o.set(&job, v)
		}
	}
	if c.Value(KeyInterval).N == math.MaxInt64 { // Flink's own spelling of "never"
		job.Checkpointing.Interval = 0
	}
	if c.settings[byKey[KeyInterval]].unknown { // whatever it is, there are checkpoints
		job.Checkpointing.Interval = time.Minute
	}
	if job.Restart.Type == model.RestartDefault && job.Checkpointing.Interval > 0 {
		c.version.defaultRestart(&job.Restart)
	}
	if c.version.Major == 1 {
		job.Debloat.StartingSize = job.Buffers.SegmentSize
	}
	if c.statesSlots() {
		job.Cluster.TaskManagers = 0
	}
	if _, ok := c.values[byKey[KeyBalance]]; !ok && c.Value(keySpreadOut).Bool {
		job.Cluster.LoadBalance = model.BalanceSlots
	}
	if job.RocksDB.TransferThreads < 1 { // see vertexObstacle
		job.RocksDB.TransferThreads = c.version.defaults().RocksDB.TransferThreads
	}
	if c.HeapBackend() {
		job.Checkpointing.Incremental = false
	}
	c.finishFailover(&job)
	return job
}

func (c *Config) finishFailover(job *model.Job) {
	f := &job.Failover
	f.Full = f.Full || c.AdaptiveScheduler()
	if backup := c.Value(keyLocalBackup); backup.Kind != None && !backup.Bool {
		f.LocalRecovery = false
	}
	// Flink refuses these: see findRefusals. The job can be simulated all the same.
	f.Heartbeat.Interval = max(f.Heartbeat.Interval, time.Millisecond)
	f.Heartbeat.Timeout = max(f.Heartbeat.Timeout, f.Heartbeat.Interval)
	job.Buffers.Traverse = max(job.Buffers.Traverse, 2)
}

// AdaptiveScheduler reports whether that runs the job.
func (c *Config) AdaptiveScheduler() bool {
	return c.Value(KeyScheduler).Text == "Adaptive" || c.Value(KeySchedulerMode).Kind != None
}

// statesSlots reports whether the slots of a TaskManager are known. If they are not,
// all subtasks share one TaskManager, as they do in a MiniCluster.
func (c *Config) statesSlots() bool {
	return c.Value(KeySlots).Kind != None || c.deployment.Covers == CoversCluster
}

// Complete applies what acts on vertices, once job has them.
func (c *Config) Complete(job *model.Job) {
	for i, v := range job.Vertices {
		if c.HeapBackend() {
			job.Vertices[i].State.Flush = 0
		}
		if v.Committer || slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.InSink }) {
			job.Checkpointing.SinkEdges = c.version.SinkEdges()
		}
	}
}

// strategy returns the restart strategy that the option belongs to, if any.
func (o *Option) strategy() string {
	if parts := strings.Split(o.Key, "."); len(parts) == 3 && parts[0]+"." == restart {
		return parts[1]
	}
	return ""
}

func (c *Config) otherStrategy(o *Option) bool {
	return o.strategy() != "" && o.strategy() != c.Value(KeyRestart).Text
}

// Backend is the kind that the options name: hashmap, rocksdb or forst. It is "" if
// they name none of them, since a job's code often picks RocksDB.
func (c *Config) Backend() string {
	name := strings.ToLower(c.Value(KeyBackend).Text)
	if name == "filesystem" || name == "jobmanager" {
		return "hashmap"
	}
	for _, kind := range []string{"hashmap", "rocksdb", "forst"} {
		if strings.Contains(name, kind) { // it may be the class of a factory
			return kind
		}
	}
	return ""
}

// HeapBackend is true only when that is stated.
func (c *Config) HeapBackend() bool { return c.Backend() == "hashmap" }

// Unaligned reports whether unaligned checkpoints, or a policy like them, are in effect.
func Unaligned(job model.Job) bool {
	c := job.Checkpointing
	if job.Policy.New != nil {
		return job.Policy.Persists && c.Interval > 0
	}
	return c.Unaligned && c.Mode == model.ExactlyOnce && c.Interval > 0
}
