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
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// Source answers GET requests for Flink's paths. It is called concurrently.
type Source interface {
	Get(ctx context.Context, path string) ([]byte, error)
}

// A Source's error wraps one of these if the request itself went well.
var (
	// ErrAbsent is for a path that the server or the files do not have.
	ErrAbsent = errors.New("there is no reply")
	// ErrNoCheckpointing is Flink's own word that the job takes no checkpoints.
	ErrNoCheckpointing = errors.New("checkpointing is not enabled")
)

// Dump is one job, read once or twice.
type Dump struct {
	Now     *Reading
	Earlier *Reading // nil without a sample; it has only counters
	// Notes say which of the user's files were of no use. They are not saved.
	Notes []string
	// Logged is what the JobManager's log says of the job, or nil.
	Logged *observed.History
}

// Reading is the replies about a job at one time. All but Job may be missing.
type Reading struct {
	Job              Job
	Vertices         []Vertex // as Job.Vertices
	TaskManagers     *TaskManagers
	Cluster          *Cluster
	Settings         *[]Setting
	JobConfig        *JobConfig
	CheckpointConfig *CheckpointConfig
	Exceptions       *Exceptions
	Checkpoints      *Checkpoints // the newest of the history, by rising ID

	// Failed has the paths whose request failed, so that what they hold is unknown.
	Failed []string
	mu     sync.Mutex // guards Failed while requests are under way
}

// Vertex is the replies about one vertex.
type Vertex struct {
	Subtasks     *Subtasks
	Backpressure *Backpressure
	Metrics      Metrics // of the task and its operators, over all subtasks
	EachSubtask  Metrics // a source's, with IDs that begin with the subtask's index
	Acks         []*Acks // as Checkpoints.History
}

// The limits bound the requests and the memory of an import.
const (
	maxVertices    = 1_000
	maxSubtasks    = 100_000
	requestsAtOnce = 4

	// The history is read for as many checkpoints as these allow.
	minHistory, maxHistory = 3, 20
	maxAckRequests         = 1_000
	maxAcks                = 100_000
)

const (
	overviewPath     = "/jobs/overview"
	settingsPath     = "/jobmanager/config"
	taskManagersPath = "/taskmanagers"
)

func (r *Reading) path(rest string) string { return "/jobs/" + r.Job.ID + rest }

func (r *Reading) vertexPath(v int, rest string) string {
	return r.path("/vertices/" + r.Job.Vertices[v].ID + rest)
}

func (r *Reading) acksPath(v, c int) string {
	return r.path(fmt.Sprintf("/checkpoints/details/%d/subtasks/%s", r.Checkpoints.History[c].ID, r.Job.Vertices[v].ID))
}

// TakeJob reads a job's graph, with the sums of its counters.
func TakeJob(ctx context.Context, source Source, id string) (*Reading, error) {
	job, err := need[Job](ctx, source, "/jobs/"+id)
	if err != nil {
		return nil, err
	}
	job.ID = id
	r := &Reading{Job: *job}
	if len(r.Job.Plan.Nodes) == 0 {
		reply, err := need[struct{ Plan Plan }](ctx, source, r.path("/plan"))
		if err == nil {
			r.Job.Plan = reply.Plan
		} else if !errors.Is(err, ErrAbsent) {
			return nil, err
		}
	}
	if err := r.Job.check(); err != nil {
		return nil, err
	}
	for i, node := range r.Job.Plan.Nodes {
		r.Job.Plan.Nodes[i].Description = scrubDescription(node.Description)
	}
	return r, nil
}

// TakeCounters adds the counters and metrics of the job's subtasks and TaskManagers.
func (r *Reading) TakeCounters(ctx context.Context, source Source) error {
	r.Vertices, r.Failed = make([]Vertex, len(r.Job.Vertices)), nil
	each(len(r.Vertices), func(v int) {
		r.Vertices[v].Subtasks = try[Subtasks](ctx, r, source, r.vertexPath(v, ""))
		if !r.Job.Ended() {
			r.Vertices[v].Backpressure = try[Backpressure](ctx, r, source, r.vertexPath(v, "/backpressure"))
			r.takeMetrics(ctx, source, v)
		}
	})
	if !r.Job.Ended() {
		r.takeTaskManagers(ctx, source)
	}
	return ctx.Err()
}

// TakeRest adds the options and the checkpoints to a reading of the counters.
func (r *Reading) TakeRest(ctx context.Context, source Source) error {
	r.Cluster = try[Cluster](ctx, r, source, "/config")
	r.JobConfig = try[JobConfig](ctx, r, source, r.path("/config"))
	if r.Settings = try[[]Setting](ctx, r, source, settingsPath); r.Settings == nil {
		r.Settings = try[[]Setting](ctx, r, source, r.path(settingsPath)) // where a history server has it
	}
	if r.Settings != nil {
		*r.Settings = scrubSettings(*r.Settings)
	}
	r.takeExceptions(ctx, source)
	return cmp.Or(r.takeCheckpoints(ctx, source), ctx.Err())
}

// takeCheckpoints fails if the request for the settings or the history does: a
// scenario without them would only mislead.
func (r *Reading) takeCheckpoints(ctx context.Context, source Source) error {
	switch c, err := need[CheckpointConfig](ctx, source, r.path("/checkpoints/config")); {
	case errors.Is(err, ErrNoCheckpointing):
		r.CheckpointConfig = &CheckpointConfig{Mode: "at_least_once"} // as the versions that do answer put it
		return nil
	case errors.Is(err, ErrAbsent):
	case err != nil:
		return err
	case c.Mode != "" || c.Interval.Known:
		c.StateBackend = phraseIn(c.StateBackend, RocksDB)
		c.Storage = cmp.Or(phraseIn(c.Storage, InJobManager), phraseIn(c.Storage, InFiles))
		r.CheckpointConfig = c
	}
	var err error
	if r.Checkpoints, err = need[Checkpoints](ctx, source, r.path("/checkpoints")); err == nil {
		r.takeAcks(ctx, source)
	} else if !errors.Is(err, ErrAbsent) && !errors.Is(err, ErrNoCheckpointing) {
		return err
	}
	return nil
}

func (r *Reading) takeAcks(ctx context.Context, source Source) {
	r.Checkpoints.keep(r.historyLength())
	history := r.Checkpoints.History
	for v := range r.Vertices {
		r.Vertices[v].Acks = make([]*Acks, len(history))
	}
	each(len(history)*len(r.Vertices), func(i int) { // the oldest first, as they leave the history first
		c, v := i/len(r.Vertices), i%len(r.Vertices)
		r.Vertices[v].Acks[c] = try[Acks](ctx, r, source, r.acksPath(v, c))
	})
}

// historyLength is how many checkpoints are read in detail: fewer for a large job.
func (r *Reading) historyLength() int {
	subtasks := 0
	for _, v := range r.Job.Vertices {
		subtasks += v.Parallelism
	}
	return max(minHistory, min(maxHistory, maxAckRequests/max(1, len(r.Job.Vertices)), maxAcks/max(1, subtasks)))
}

// Requests is about how many requests TakeCounters and TakeRest send.
func (r *Reading) Requests() (counters, rest int) {
	const forEachVertex, forTheJob = 4, 6
	vertices := len(r.Job.Vertices)
	return forEachVertex*vertices + maxTaskManagers, forTheJob + min(r.historyLength(), flinksHistory)*vertices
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

// try gets a reply that the import can do without, or nil. It adds a request
// that fails to r.Failed.
func try[T any](ctx context.Context, r *Reading, source Source, path string) *T {
	reply, err := need[T](ctx, source, path)
	if err != nil && !errors.Is(err, ErrAbsent) {
		r.mu.Lock()
		defer r.mu.Unlock()
		path, _, _ = strings.Cut(path, "?")
		if at, found := slices.BinarySearch(r.Failed, path); !found {
			r.Failed = slices.Insert(r.Failed, at, path)
		}
	}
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
