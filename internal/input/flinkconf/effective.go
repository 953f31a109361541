package flinkconf

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
)

// Effective is a modelled option as it is in effect. To set it to its Value changes nothing.
type Effective struct {
	Option *Option
	Key    string // the newest
	Value  Value
	Pos    problem.Pos // of the setting; zero for a default
	// Idle says that the option is set, to no effect.
	Idle bool
	// Unknown says that it is set to a variable, so that there is no Value.
	Unknown bool
	// Assumed says that it is not set, and that the simulation does not take Flink's default.
	Assumed bool
}

// Effective lists the modelled options of job, which began as c.NewJob.
func (c *Config) Effective(job model.Job) []Effective {
	var list []Effective
	for _, o := range modelled {
		s, set := c.settings[o]
		e := Effective{Option: o, Key: o.Key, Pos: s.Pos, Idle: c.whyIdle(o, job) != "", Unknown: s.unknown}
		if !s.unknown {
			e.Value = c.inEffect(o, job)
		}
		e.Assumed = !set && (o.Key == KeySlots || o.Key == KeyBackend) && e.Value != o.Default(c.version)
		list = append(list, e)
	}
	return list
}

func (c *Config) inEffect(o *Option, job model.Job) Value {
	v, set := c.values[o]
	switch {
	case set:
	case strings.HasPrefix(o.Key, restart): // the job may hold the version's default strategy
		v = o.Default(c.version)
	case o.Key == KeySlots:
		v = Value{Kind: Int, N: int64(slotsOf(job))}
	case o.Key == KeyBackend && (job.Checkpointing.Incremental || slices.ContainsFunc(job.Vertices, inRocksDB)):
		v = Value{Kind: Text, Text: "rocksdb"}
	default:
		v = o.Of(job)
	}
	switch o.Key {
	case KeyMode:
		if job.Policy.New != nil {
			v.Text = string(model.ExactlyOnce)
		}
		if job.Policy.AtLeastOnce {
			v.Text = string(model.AtLeastOnce)
		}
	case KeyUnaligned:
		v.Bool = Unaligned(job)
	case KeyInterruptible:
		v.Bool = v.Bool && Unaligned(job)
	case KeyIncremental:
		v.Bool = job.Checkpointing.Incremental
	}
	return v
}

func inRocksDB(v model.Vertex) bool { return v.State.Flush > 0 }

// slotsOf returns the slots that each of the job's TaskManagers has.
func slotsOf(job model.Job) int {
	n := job.Cluster.TaskManagers
	if n == 0 {
		return job.Cluster.Slots
	}
	needed, widths := 0, map[string]int{} // by slot sharing group
	for _, v := range job.Vertices {
		more := max(v.Parallelism-widths[v.SlotSharingGroup], 0)
		needed, widths[v.SlotSharingGroup] = needed+more, widths[v.SlotSharingGroup]+more
	}
	return max(job.Cluster.Slots, (needed+n-1)/n)
}
