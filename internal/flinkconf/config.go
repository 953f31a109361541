package flinkconf

import (
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/problem"
	"github.com/ckptsim/ckptsim/internal/yamlfile"
	"github.com/ckptsim/ckptsim/model"
)

// Config is the options that are left when layers have been stacked.
type Config struct {
	version  Version
	settings Layer
	values   map[*Option]Value // of the settings that are valid, and that the version reads
}

// Resolve stacks layers, of which the later win. Like Flink, it reads only the
// values that win.
func Resolve(version Version, layers []Layer, problems *problem.List) *Config {
	c := &Config{version: version, settings: Layer{}, values: map[*Option]Value{}}
	for _, o := range slices.Concat(modelled, unmodelled) {
		for _, layer := range slices.Backward(layers) {
			if s, ok := layer[o]; ok {
				c.read(o, s, problems)
				break
			}
		}
	}
	return c
}

func (c *Config) read(o *Option, s Setting, problems *problem.List) {
	if s.Value.Kind == yamlfile.Null {
		return
	}
	c.settings[o] = s
	if !o.ReadBy(c.version) || !o.Modelled() && o.Kind == Text && o.Words == nil {
		return
	}
	v, ok := yamlfile.Parse(s.Value, s.Key, o.Parse, problems)
	// The model spells "not set" as 0, which Flink does not take for it.
	switch zero := v.Kind != Text && v.N == 0; {
	case !ok:
	case zero && o.Key == keyInterval:
		problems.Errorf(s.Pos, "%s: Flink refuses an interval under 10ms; to turn checkpoints off, remove the option or set it to null", s.Key)
	case zero && (o.unset != nil || o.Key == keySlots):
		problems.Errorf(s.Pos, "%s: Flink refuses 0; write 1 or more, or remove the option", s.Key)
	default:
		c.values[o] = v
	}
}

// Origin returns the setting behind a field of a job, such as Checkpointing.Timeout.
// For an option that is not set, it has only a Key.
func (c *Config) Origin(field string) (Setting, bool) {
	for _, o := range modelled {
		if o.field == field {
			if s, ok := c.settings[o]; ok {
				return s, true
			}
			return Setting{Key: o.Key}, true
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
	if c.values[byKey[keyInterval]].N == math.MaxInt64 { // Flink's own spelling of "never"
		job.Checkpointing.Interval = 0
	}
	if c.version.Major == 1 {
		job.Debloat.StartingSize = job.Buffers.SegmentSize
	}
	if _, ok := c.values[byKey[keySlots]]; ok {
		job.Cluster.TaskManagers = 0
	}
	if c.heapBackend() {
		job.Checkpointing.Incremental = false
	}
	return job
}

// strategy returns the restart strategy that the option belongs to, if any.
func (o *Option) strategy() string {
	if parts := strings.Split(o.Key, "."); len(parts) == 3 && parts[0]+"." == restart {
		return parts[1]
	}
	return ""
}

func (c *Config) otherStrategy(o *Option) bool {
	return o.strategy() != "" && o.strategy() != c.values[byKey[keyRestart]].Text
}

// heapBackend is true only when that is stated: a job's code often picks RocksDB.
func (c *Config) heapBackend() bool {
	backend := strings.ToLower(c.values[byKey[keyBackend]].Text)
	return backend == "filesystem" || backend == "jobmanager" || strings.Contains(backend, "hashmap")
}

// Effective is a modelled option as it is in effect.
type Effective struct {
	Key   string
	Value Value
	Pos   problem.Pos // of the setting; zero for a default
	// Idle says that the option is set, to no effect.
	Idle bool
}

// Effective lists the modelled options of job, which began as c.NewJob.
func (c *Config) Effective(job model.Job) []Effective {
	var list []Effective
	for _, o := range modelled {
		v, set := c.values[o]
		if !set {
			v = o.Of(job)
		}
		switch o.Key {
		case keyUnaligned:
			v.Bool = persists(job)
		case keyInterruptible:
			v.Bool = v.Bool && persists(job)
		case keyIncremental:
			v.Bool = job.Checkpointing.Incremental
		}
		list = append(list, Effective{o.Key, v, c.settings[o].Pos, c.whyIdle(o, job) != ""})
	}
	return list
}

// persists reports whether unaligned checkpoints, or a policy like them, are in effect.
func persists(job model.Job) bool {
	c := job.Checkpointing
	if job.Policy.New != nil {
		return job.Policy.Persists && c.Interval > 0
	}
	return c.Unaligned && c.Mode == model.ExactlyOnce && c.Interval > 0
}
