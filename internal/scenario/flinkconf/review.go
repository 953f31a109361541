package flinkconf

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Review warns of the options that are set but do nothing to job, which began
// as c.NewJob. A warning that belongs to no line is put at file.
func (c *Config) Review(job model.Job, file problem.Pos, problems *problem.List) {
	if job.Checkpointing.Interval == 0 {
		problems.Warnf(file, "no checkpoint interval is set, so there are no checkpoints; set %s", keyInterval)
	}
	for _, o := range slices.Concat(modelled, unmodelled) {
		if why := c.whyIdle(o, job); why != "" {
			problems.Warnf(c.settings[o].Pos, "%s %s", c.settings[o].Key, why)
		}
	}
}

// whyIdle ends a sentence about a setting that has no effect, and is empty for any other.
func (c *Config) whyIdle(o *Option, job model.Job) string {
	if _, set := c.settings[o]; !set {
		return ""
	}
	switch {
	case !o.ReadBy(c.version) && o.major == 2:
		return fmt.Sprintf("has no effect in Flink %s; it came with 2.x", c.version)
	case !o.ReadBy(c.version) && o.Modelled():
		return fmt.Sprintf("was removed in Flink 2.0 and has no effect: the count is fixed at %s; for a 1.x job, set flink-version to 1.20", o.Default(V2))
	case !o.ReadBy(c.version):
		return "was removed in Flink 2.0 and has no effect"
	case !o.Modelled():
		return strings.TrimSuffix("is not modelled, so it has no effect on the simulation; "+o.caveat, "; ")
	}
	if why := c.obstacle(o, job); why != "" {
		return "has no effect" + why
	}
	return ""
}

// obstacle names what keeps a modelled option's value from taking effect.
func (c *Config) obstacle(o *Option, job model.Job) string {
	v := c.values[o]
	switch {
	case v.Kind == Bool && !v.Bool && o.Key != keyUnaligned:
		return ""
	case strings.HasPrefix(o.Key, checkpointing):
		return c.checkpointObstacle(o, v, job)
	case c.otherStrategy(o):
		return fmt.Sprintf(" unless %s is %s", keyRestart, o.strategy())
	case o.Key == keyBufferTimeout && !job.Buffers.TimeoutEnabled:
		return " while execution.buffer-timeout.enabled is false"
	case o.Key == keySlots && job.Cluster.TaskManagers > 0:
		return ", since cluster.taskmanagers is set"
	case (strings.HasPrefix(o.Key, debloat) || o.Key == keyMinSegment || o.Key == keyStartSegment) && !job.Debloat.Enabled:
		return " while debloating is off; set " + keyDebloat + " to true"
	}
	return ""
}

func (c *Config) checkpointObstacle(o *Option, v Value, job model.Job) string {
	policy := job.Policy
	switch o.Key {
	case keyMode:
		if policy.New != nil && policy.AtLeastOnce != (v.Text == string(model.AtLeastOnce)) {
			return ", since the policy is " + policy.Name
		}
	case keyUnaligned:
		if v.Bool != persists(job) {
			return whyAligned(job)
		}
	case keyAlignedTimeout:
		return alignedTimeoutObstacle(v, job)
	case keyForced:
		return " on a running job: forward, rescale and broadcast edges stay aligned"
	case keySubtasksInFile, keyInterruptible:
		if !persists(job) {
			return whyAligned(job)
		}
		if o.Key == keyInterruptible && noVertex(job, func(x model.Vertex) bool { return x.Window != nil && x.Window.Interruptible }) {
			return ", since no vertex has a window that is interruptible"
		}
	case keyIncremental:
		if c.heapBackend() {
			return " with a heap state backend; set " + keyBackend + " to rocksdb"
		}
		if noVertex(job, func(x model.Vertex) bool { return x.State.Changed != nil }) {
			return ", since no vertex says how fast its state changes; write state: {total: 1gb, changed: 1mb/s}"
		}
	}
	return ""
}

func alignedTimeoutObstacle(v Value, job model.Job) string {
	switch name := job.Policy.Name; {
	case v.N == 0:
		return ""
	case name == "aligned" || name == "unaligned" || name == "at-least-once":
		return ", since the policy is " + name
	case name != "": // any other policy may take it as its parameter
		return ""
	case !persists(job):
		return whyAligned(job)
	case job.Checkpointing.AlignedTimeout >= job.Checkpointing.Timeout:
		return ", since a checkpoint expires before it would switch; make it shorter than " + checkpointing + "timeout"
	}
	return ""
}

func whyAligned(job model.Job) string {
	switch {
	case job.Checkpointing.Interval == 0:
		return " without a checkpoint interval"
	case job.Policy.New != nil:
		return ", since the policy is " + job.Policy.Name
	case job.Checkpointing.Mode == model.AtLeastOnce:
		return " under AT_LEAST_ONCE, where Flink turns unaligned checkpoints off; set " + keyMode + " to EXACTLY_ONCE"
	}
	return " while unaligned checkpoints are off; set " + keyUnaligned + " to true"
}

// noVertex is false for a config file's job, whose vertices are unknown.
func noVertex(job model.Job, has func(model.Vertex) bool) bool {
	return len(job.Vertices) > 0 && !slices.ContainsFunc(job.Vertices, has)
}
