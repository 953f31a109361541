package dump

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

type saved struct {
	Format  int                 `json:"format,omitempty"`
	Rest    map[string]any      `json:"rest"`
	Failed  []string            `json:"failed,omitempty"`
	Earlier *saved              `json:"earlier,omitempty"`
	Logged  []*observed.History `json:"logged,omitempty"`
}

// Save writes the dump to a file, whole or not at all. A name that ends in .gz
// is gzipped.
func (d *Dump) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		if !strings.HasSuffix(strings.ToLower(path), ".gz") {
			return d.Write(w)
		}
		packed := gzip.NewWriter(w)
		return errors.Join(d.Write(packed), packed.Close())
	})
}

// Write writes the dump as JSON.
func (d *Dump) Write(w io.Writer) error {
	file := saved{Format: format, Rest: d.Now.replies(), Failed: d.Now.Failed}
	if d.Earlier != nil {
		file.Earlier = &saved{Rest: d.Earlier.replies(), Failed: d.Earlier.Failed}
	}
	if d.Logged != nil {
		file.Logged = append(file.Logged, d.Logged)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(file)
}

func (r *Reading) replies() map[string]any {
	all := map[string]any{overviewPath: overview{[]Listed{r.Job.Listed}}, r.path(""): r.Job}
	put(all, "/config", r.Cluster)
	put(all, settingsPath, r.Settings)
	put(all, r.path("/config"), r.JobConfig)
	put(all, r.path("/checkpoints/config"), r.CheckpointConfig)
	put(all, r.path("/exceptions"), r.Exceptions)
	put(all, r.path("/checkpoints"), r.Checkpoints)
	for i, v := range r.Vertices {
		put(all, r.vertexPath(i, ""), v.Subtasks)
		put(all, r.vertexPath(i, "/backpressure"), v.Backpressure)
		putMetrics(all, r.vertexPath(i, summedMetrics), v.Metrics)
		putMetrics(all, r.vertexPath(i, "/metrics"), v.EachSubtask)
		for c, acks := range v.Acks {
			put(all, r.acksPath(i, c), acks)
		}
	}
	if put(all, taskManagersPath, r.TaskManagers); r.TaskManagers != nil {
		for _, tm := range r.TaskManagers.List {
			putMetrics(all, tm.metricsPath(), tm.Metrics)
		}
	}
	return all
}

func putMetrics(all map[string]any, path string, metrics Metrics) {
	if len(metrics) > 0 {
		all[path] = metrics
	}
}

func put[T any](all map[string]any, path string, reply *T) {
	if reply != nil {
		all[path] = reply
	}
}
