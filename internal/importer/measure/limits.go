package measure

import (
	"maps"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/importer/sketch"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/text/problem"
)

// takeLimits keeps the options that change no run, but that decide whether the job
// passes one of Flink's limits, and which advice is safe for it.
func (j *Job) takeLimits() {
	cluster := flinkconf.Resolve(j.version, []flinkconf.Layer{j.clusterOptions()}, &problem.List{})
	j.keepStorage(cluster)
	if j.onRocksDB() {
		j.keep(cluster, flinkconf.KeyBackend, "rocksdb", sketch.Measured("the job's"))
	}
	if j.flink.CheckpointConfig != nil && j.flink.CheckpointConfig.Changelog {
		j.keep(cluster, "state.changelog.enabled", "true", sketch.Measured("the job's"))
	}
	j.keepClusters(cluster, dump.Constraints)
	j.keepNetworkMemory(cluster)
}

func (j *Job) keep(cluster *flinkconf.Config, key, value string, mark sketch.Mark) {
	j.Values.Set(sketch.Config, cluster.Key(key), value, mark)
}

func (j *Job) keepClusters(cluster *flinkconf.Config, keys []string) {
	for _, key := range keys {
		switch v := cluster.Value(key); {
		case v.Kind == flinkconf.None, key == flinkconf.KeyScheduler && v.Text == "Default":
		case v.Kind == flinkconf.Text:
			j.keep(cluster, key, sketch.Text(v.Text), sketch.Measured("the cluster's"))
		default:
			j.keep(cluster, key, v.String(), sketch.Measured("the cluster's"))
		}
	}
}

// keepStorage leaves out a directory of the cluster's, so that a config file that
// drops it is seen to do so.
func (j *Job) keepStorage(cluster *flinkconf.Config) {
	if j.flink.CheckpointConfig == nil {
		return
	}
	passes := func(v *Vertex) bool {
		return slices.ContainsFunc(observation.Given(v.Acks...), func(ack *dump.Ack) bool { return float64(ack.Size) > float64(hazard.MemoryLimit) })
	}
	switch storage := j.flink.CheckpointConfig.Storage; {
	case storage == dump.InJobManager && slices.ContainsFunc(j.Vertices, passes):
		j.notef("Checkpoints go to the JobManager's memory. Subtasks have stored more there than its default limit, so the limit is not checked.")
	case storage == dump.InJobManager:
		j.keep(cluster, flinkconf.KeyStorage, "jobmanager", sketch.Measured("the job's"))
	case storage == dump.InFiles && j.flink.Settings != nil && !cluster.IsSet(flinkconf.KeyDirectory):
		j.keep(cluster, flinkconf.KeyStorage, "filesystem", sketch.Measured("the job sets its own directory"))
	}
}

// keepNetworkMemory takes the JobManager's word for the memory of the TaskManagers,
// unless the job is running with more buffers than that.
func (j *Job) keepNetworkMemory(cluster *flinkconf.Config) {
	before := maps.Clone(j.Values)
	j.keepClusters(cluster, dump.NetworkMemory)
	if _, key := (hazard.Setup{Config: cluster}).FlinkMemory(); key != "" {
		j.keepClusters(cluster, dump.TotalMemory)
	}
	loaded, err := j.Load()
	if err != nil || !strings.EqualFold(j.flink.Job.State, "RUNNING") || !slices.ContainsFunc(j.Vertices, func(v *Vertex) bool { return v.Counted }) {
		return
	}
	if found := hazard.Find(loaded.Job, loaded.Config); (hazard.Hazard{ID: hazard.IDNetwork}).Among(found) || (hazard.Hazard{ID: hazard.IDHeap}).Among(found) {
		j.Values = before
		j.notef("The job has more memory than the JobManager's options give, so its limit is not checked.")
	}
}
