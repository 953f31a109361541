package loader

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
)

func (d *decoder) version(top place) flinkconf.Version {
	version := flinkconf.V2
	p := d.child(top, "flink-version", "Version")
	if read(d, p, flinkconf.ParseVersion, &version) && version != version.Recorded() {
		d.problems.Warnf(p.pos, "Flink %s was not recorded, so it takes the behaviour of %s, the nearer of 1.20 and 2.2", version, version.Recorded())
	}
	return version
}

func (d *decoder) policy(top place, extra []barrier.Spec, job *model.Job) {
	specs := slices.Concat([]barrier.Spec{barrier.Aligned(), barrier.Unaligned(), barrier.Timeout(), barrier.AtLeastOnce()}, extra)
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	var name string
	p := d.child(top, "policy", "Policy")
	if slices.Contains(names, p.node.String()) && p.node != nil {
		name = p.node.Text
	} else if !read(d, p, oneOf("policy", names...), &name) {
		return
	}
	for _, spec := range specs { // the caller's own wins over a built-in namesake
		if spec.Name == name {
			job.Policy = spec
		}
	}
	if name == "timeout" && job.Checkpointing.AlignedTimeout == 0 {
		d.problems.Warnf(p.pos, "policy timeout switches at once; set execution.checkpointing.aligned-checkpoint-timeout")
	}
}

// job decodes all that is not one of Flink's options.
func (d *decoder) job(top place, job *model.Job) {
	read(d, d.child(top, "seed", "Seed"), units.ParseUint, &job.Seed)
	read(d, d.required(top, "duration", "Duration", "60s"), units.ParseDuration, &job.Duration)
	job.Warmup = job.Duration / 4
	read(d, d.child(top, "warmup", "Warmup"), units.ParseDuration, &job.Warmup)
	d.cluster(d.child(top, "cluster", "Cluster"), &job.Cluster)
	for _, at := range d.moments(d.child(top, "failures", "Failures"), job.Duration) {
		job.Failures = append(job.Failures, model.Failure{At: at})
	}
	for _, at := range d.moments(d.child(top, "savepoints", "Savepoints"), job.Duration) {
		job.Savepoints = append(job.Savepoints, model.Savepoint{At: at})
	}
	vertices := d.required(top, "vertices", "Vertices", "[{name: source}]")
	if n := vertices.node; n != nil && len(n.Items) > maxItems { // the model's limit is the one to name
		job.Vertices = make([]model.Vertex, len(n.Items))
		return
	}
	for _, p := range d.items(vertices, "name") {
		job.Vertices = append(job.Vertices, d.vertex(p, job.Duration))
	}
}

func (d *decoder) moments(list place, end time.Duration) []time.Duration {
	items := d.items(list, "")
	times := make([]time.Duration, len(items))
	for i, p := range items {
		if d.mapping(p, momentShape) {
			d.moment(p, &times[i], end)
		}
	}
	return times
}

// moment reads when something happens, which should be before the end.
func (d *decoder) moment(p place, at *time.Duration, end time.Duration) {
	if read(d, d.required(p, "at", "At", "25s"), units.ParseDuration, at) && *at >= end {
		d.problems.Warnf(p.pos, "%s: has no effect, since the run ends at %s", p.path, units.Duration(end))
	}
}

func (d *decoder) cluster(p place, c *model.Cluster) {
	if !d.mapping(p, clusterShape) {
		return
	}
	if count := d.child(p, "taskmanagers", "TaskManagers"); read(d, count, parseInt, &c.TaskManagers) && c.TaskManagers == 0 {
		d.fail(count, "must be at least 1")
	}
	if network := d.child(p, "network", "Network"); d.mapping(network, networkShape) {
		read(d, d.child(network, "latency", "Latency"), units.ParseDuration, &c.Network.Latency)
		read(d, d.child(network, "bandwidth", "Bandwidth"), parseLimit, &c.Network.Bandwidth)
		if c.TaskManagers == 1 && len(network.node.Entries) > 0 {
			d.problems.Warnf(network.pos, "cluster.network has no effect with one TaskManager, where every channel is local; set cluster.taskmanagers")
		}
	}
	if storage := d.child(p, "storage", "Storage"); d.mapping(storage, storageShape) {
		read(d, d.child(storage, "latency", "Latency"), units.ParseDuration, &c.Storage.Latency)
		read(d, d.child(storage, "bandwidth", "Bandwidth"), parseLimit, &c.Storage.Bandwidth)
		read(d, d.child(storage, "total-bandwidth", "TotalBandwidth"), parseLimit, &c.Storage.TotalBandwidth)
	}
}
