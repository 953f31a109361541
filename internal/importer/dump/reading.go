// Package dump holds what Flink's REST API says of one job. [Take] gathers it
// from a cluster or a file alike, and keeps only what the import reads, so a
// saved [Dump] imports as the live job did and holds no secrets.
package dump

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Source answers GET requests for Flink's paths. It is called concurrently.
type Source interface {
	Get(ctx context.Context, path string) ([]byte, error)
}

// Dump is one job, read once or twice.
type Dump struct {
	Now     *Reading
	Earlier *Reading // nil without a sample; it has only counters
}

// Reading is the replies about a job at one time. All but Job may be missing.
type Reading struct {
	Job              Job
	Vertices         []Vertex // as Job.Vertices
	Cluster          *Cluster
	Settings         *[]Setting
	JobConfig        *JobConfig
	CheckpointConfig *CheckpointConfig
	Exceptions       *Exceptions
	Checkpoints      *Checkpoints // the newest of the history, by rising ID
}

// Vertex is the replies about one vertex.
type Vertex struct {
	Subtasks     *Subtasks
	Backpressure *Backpressure
	Lag          []Metric // a source's pendingRecords
	Acks         []*Acks  // as Checkpoints.History
}

// The limits bound the requests and the memory of an import.
const (
	maxVertices    = 1_000
	maxSubtasks    = 100_000
	maxHistory     = 20
	maxLagMetrics  = 8
	requestsAtOnce = 4
)

const (
	overviewPath = "/jobs/overview"
	settingsPath = "/jobmanager/config"
)

func (r *Reading) path(rest string) string { return "/jobs/" + r.Job.ID + rest }

func (r *Reading) vertexPath(v int, rest string) string {
	return r.path("/vertices/" + r.Job.Vertices[v].ID + rest)
}

func (r *Reading) acksPath(v, c int) string {
	return r.path(fmt.Sprintf("/checkpoints/details/%d/subtasks/%s", r.Checkpoints.History[c].ID, r.Job.Vertices[v].ID))
}

// metricsPath lists a vertex's metrics, or gives the figures of those named.
func (r *Reading) metricsPath(v int, metrics ...Metric) string {
	path := r.vertexPath(v, "/subtasks/metrics")
	for i, m := range metrics {
		path += []string{"?get=", ","}[min(i, 1)] + url.QueryEscape(m.ID)
	}
	return path
}

// TakeCounters reads a job's graph, and its subtasks' counters.
func TakeCounters(ctx context.Context, source Source, id string) (*Reading, error) {
	job, err := need[Job](ctx, source, "/jobs/"+id)
	if err != nil {
		return nil, err
	}
	job.ID = id
	r := &Reading{Job: *job}
	if len(r.Job.Plan.Nodes) == 0 {
		if reply := try[struct{ Plan Plan }](ctx, source, r.path("/plan")); reply != nil {
			r.Job.Plan = reply.Plan
		}
	}
	if err := r.Job.check(); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	r.Vertices = make([]Vertex, len(job.Vertices))
	each(len(r.Vertices), func(v int) {
		r.Vertices[v].Subtasks = try[Subtasks](ctx, source, r.vertexPath(v, ""))
		r.Vertices[v].Backpressure = try[Backpressure](ctx, source, r.vertexPath(v, "/backpressure"))
		if r.isSource(v) {
			r.Vertices[v].Lag = r.takeLag(ctx, source, v)
		}
	})
	return r, ctx.Err()
}

// TakeRest adds the options and the checkpoints to a reading of the counters.
func (r *Reading) TakeRest(ctx context.Context, source Source) error {
	r.Cluster = try[Cluster](ctx, source, "/config")
	r.JobConfig = try[JobConfig](ctx, source, r.path("/config"))
	if r.Settings = try[[]Setting](ctx, source, settingsPath); r.Settings != nil {
		*r.Settings = scrubSettings(*r.Settings)
	}
	if c := try[CheckpointConfig](ctx, source, r.path("/checkpoints/config")); c != nil && (c.Mode != "" || c.Interval.Known) {
		r.CheckpointConfig = c
	}
	if r.Exceptions = try[Exceptions](ctx, source, r.path("/exceptions")); r.Exceptions != nil {
		for i, e := range r.Exceptions.History.Entries {
			r.Exceptions.History.Entries[i].Trace = phraseIn(e.Trace, TooManyFailures)
		}
	}
	if r.Checkpoints = try[Checkpoints](ctx, source, r.path("/checkpoints")); r.Checkpoints != nil {
		r.takeHistory(ctx, source)
	}
	return ctx.Err()
}

// Take reads all that the import needs of a job.
func Take(ctx context.Context, source Source, id string) (*Reading, error) {
	r, err := TakeCounters(ctx, source, id)
	if err != nil {
		return nil, err
	}
	return r, r.TakeRest(ctx, source)
}

func (r *Reading) takeHistory(ctx context.Context, source Source) {
	history := slices.DeleteFunc(r.Checkpoints.History, func(c Checkpoint) bool { return c.Savepoint })
	slices.SortStableFunc(history, func(a, b Checkpoint) int { return cmp.Compare(a.ID, b.ID) })
	history = history[max(0, len(history)-maxHistory):]
	for i, c := range history {
		history[i].Failure = phraseIn(c.Failure, Expired)
	}
	r.Checkpoints.History = history
	for v := range r.Vertices {
		r.Vertices[v].Acks = make([]*Acks, len(history))
	}
	each(len(history)*len(r.Vertices), func(i int) { // the oldest first, as they leave the history first
		c, v := i/len(r.Vertices), i%len(r.Vertices)
		r.Vertices[v].Acks[c] = try[Acks](ctx, source, r.acksPath(v, c))
	})
}

func (r *Reading) takeLag(ctx context.Context, source Source, v int) []Metric {
	notLag := func(m Metric) bool { return !strings.HasSuffix("."+m.ID, ".pendingRecords") }
	metrics := try[[]Metric](ctx, source, r.metricsPath(v))
	if metrics == nil {
		return nil
	}
	wanted := sortedMetrics(slices.DeleteFunc(*metrics, notLag))
	if len(wanted) == 0 || len(wanted) > maxLagMetrics {
		return nil
	}
	if metrics = try[[]Metric](ctx, source, r.metricsPath(v, wanted...)); metrics == nil {
		return nil
	}
	return sortedMetrics(slices.DeleteFunc(*metrics, func(m Metric) bool { return notLag(m) || !m.Sum.Known }))
}

func sortedMetrics(metrics []Metric) []Metric {
	slices.SortStableFunc(metrics, func(a, b Metric) int { return strings.Compare(a.ID, b.ID) })
	return metrics
}

func (r *Reading) isSource(v int) bool {
	return !slices.ContainsFunc(r.Job.Plan.Nodes, func(n Node) bool { return n.ID == r.Job.Vertices[v].ID && len(n.Inputs) > 0 })
}

func (j *Job) check() error {
	switch {
	case j.Type == "BATCH" || j.Plan.Type == "BATCH":
		return errors.New("this is a batch job, which takes no checkpoints")
	case len(j.Vertices) == 0:
		return fmt.Errorf("the job, whose state is %s, has no vertices; import it once it has been scheduled", units.Quote(j.State))
	case len(j.Plan.Nodes) == 0:
		return fmt.Errorf("the job's plan is missing; it is in the reply to /jobs/%s/plan", j.ID)
	case len(j.Vertices) > maxVertices || len(j.Plan.Nodes) > maxVertices:
		return fmt.Errorf("the job is past the limit of %s vertices", units.Count(maxVertices))
	}
	subtasks := 0
	for _, v := range j.Vertices {
		switch {
		case !validID.MatchString(v.ID):
			return fmt.Errorf("vertex %s has the ID %s, which is not one of Flink's", units.Quote(v.Name), units.Quote(v.ID))
		case v.Parallelism < 1:
			return fmt.Errorf("vertex %s has no parallelism yet; import the job once it has been scheduled", units.Quote(v.Name))
		case v.Parallelism > maxSubtasks-subtasks:
			return fmt.Errorf("the job is past the limit of %s subtasks", units.Count(maxSubtasks))
		}
		subtasks += v.Parallelism
	}
	return nil
}

// need gets a reply without which there is no import.
func need[T any](ctx context.Context, source Source, path string) (*T, error) {
	data, err := source.Get(ctx, path)
	if err != nil {
		return nil, err
	}
	var reply T
	if err := json.Unmarshal(data, &reply); err != nil {
		return nil, fmt.Errorf("the reply to %s %s", path, whyNotJSON(data, err))
	}
	return &reply, nil
}

// try gets a reply that the import can do without, or nil.
func try[T any](ctx context.Context, source Source, path string) *T {
	reply, _ := need[T](ctx, source, path) // the import says what is missing
	return reply
}

func each(n int, do func(int)) {
	var group errgroup.Group
	group.SetLimit(requestsAtOnce)
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // do cannot fail
}
