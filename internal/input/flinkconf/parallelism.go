package flinkconf

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// This file has what a deployed file's parallelism means for vertices that state
// their own, as those of an import do.

func (o *Option) isParallelism() bool { return o.Key == KeyParallelism || o.Key == keyTableParallelism }

// Parallelism returns that of a vertex which has none of its own.
func (c *Config) Parallelism() int { return int(max(c.Value(c.ParallelismKey()).N, 1)) }

// ParallelismKey is the option that decides [Config.Parallelism].
func (c *Config) ParallelismKey() string {
	if c.Value(keyTableParallelism).N > 0 {
		return keyTableParallelism
	}
	return KeyParallelism
}

func (c *Config) deploys(key string) bool { return c.settings[byKey[key]].readBy != Version{} }

// DeploysParallelism reports whether a deployed file gives the job its parallelism. A
// cluster's default of 1 does not: Flink comes with that line, and jobs pass -p over it.
func (c *Config) DeploysParallelism() bool {
	key := c.ParallelismKey()
	ofJob := c.settings[byKey[key]].ofJob || key != KeyParallelism || c.deployment.Operator || c.deployment.Covers == CoversJob
	return c.deploys(key) && c.Value(key).N > 0 && (c.Parallelism() > 1 || ofJob)
}

// widths is where a scenario's vertices have their parallelism from.
type widths struct {
	followed bool   // some vertex takes [Config.Parallelism]
	widest   string // of the vertices that keep one which the scenario states
	most     int
}

// NoteOwnParallelism records that a vertex keeps the parallelism which the scenario states for it.
func (c *Config) NoteOwnParallelism(vertex string, n int) {
	if n > c.widths.most {
		c.widths.widest, c.widths.most = vertex, n
	}
}

// parallelismGap is for a deployed parallelism that may make the job narrower or wider than it is simulated.
func (c *Config) parallelismGap(job model.Job) []Gap {
	n, key := c.Parallelism(), c.ParallelismKey()
	widensNone := c.widths.most > 0 && !slices.ContainsFunc(job.Vertices, func(v model.Vertex) bool { return v.Parallelism >= n })
	if !c.DeploysParallelism() || n >= c.widths.most && !widensNone {
		return nil
	}
	// The scenario's own default tells which vertices follow the file. If none does, the job got its
	// parallelism elsewhere, as from -p. Only a cluster's default that stays is sure to leave that alone.
	own, known := c.beaten[byKey[key]]
	known = known || c.beaten[byKey[KeyParallelism]].Value != nil
	stays := own.Value.String() == c.Value(key).String() && c.deployment.Covers != CoversJob
	if known && c.widths.followed || stays {
		return nil
	}
	return []Gap{{fmt.Sprintf("a parallelism of %d", n), c.Pos(key), fmt.Sprintf(
		"%s states %d, and may change with it; if so, put `%s: %[2]d` in the scenario's config, and if the job's code sets it, add --set %[3]s=%[2]d",
		units.Quote(c.widths.widest), c.widths.most, key)}}
}

// FitKeyGroups is for a deployed file that leaves a vertex more subtasks than key
// groups. That is a fault of the file, so it becomes one of [Config.Refuse]'s, and the
// vertex gets enough key groups to be simulated.
func (c *Config) FitKeyGroups(job *model.Job) {
	var first *problem.Problem
	for i := range job.Vertices {
		v := &job.Vertices[i]
		groups, key := cmp.Or(v.MaxParallelism, job.MaxParallelism), c.ParallelismKey()
		switch {
		case groups < 1 || v.Parallelism <= groups:
			continue
		case v.MaxParallelism == 0 && c.deploys(KeyMaxParallelism):
			key = KeyMaxParallelism
		case !c.deploys(key) || v.Parallelism != c.Parallelism():
			continue
		case c.deploys(KeyMaxParallelism) && v.Parallelism <= job.MaxParallelism: // a new job starts, but a restore fails
			v.MaxParallelism = 0
			continue
		}
		v.MaxParallelism = v.Parallelism
		first = cmp.Or(first, &problem.Problem{Pos: c.Pos(key), Text: fmt.Sprintf(
			"%s: Flink would refuse %d subtasks of %s with a max-parallelism of %d; lower the one, or raise the other and start without state",
			key, v.Parallelism, units.Quote(v.Name), groups)})
	}
	if first != nil {
		c.refusals.Add(*first)
	}
}
