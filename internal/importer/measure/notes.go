package measure

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/observation"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// noteReading names the files that were of no use, and the requests that failed.
func (j *Job) noteReading(d *dump.Dump) {
	j.Notes = slices.Clone(d.Notes)
	failed := d.Now.Failed
	if d.Earlier != nil {
		failed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(failed, d.Earlier.Failed))))
	}
	if len(failed) > 0 {
		j.notef("These requests failed, so what they hold is unknown: GET %s. Import again to have it.", firstFew(failed))
	}
	if j.NoSample != "" {
		j.notef("The sample was of no use, as %s. The rates are means since the subtasks started.", j.NoSample)
	}
}

// noteCondition says what state the job is in, and what Flink did not tell.
func (j *Job) noteCondition() {
	if state := j.flink.Job.State; state != "RUNNING" && state != "" {
		j.notef("The job is %.20s, so any counters are those of its last attempt.", observation.Slug(state))
	}
	switch {
	case j.checkpointingOff():
		j.notef("The job takes no periodic checkpoints, so its state and its checkpointing mode are unknown. To try some, add --set %s=10s.", flinkconf.KeyInterval)
	case j.flink.Checkpoints == nil:
		j.notef("There is no reply to /jobs/ID/checkpoints, so state, sync times and storage are unknown.")
	case !slices.ContainsFunc(j.History, observation.Completed):
		j.notef("There is no completed checkpoint in the history. State and sync times come from any subtasks that acknowledged.")
	}
	if names := j.namesOf(func(v *Vertex) bool { return !v.Counted && !v.Finished }); names != "" {
		j.notef("There are no metrics for %s, so rates, sizes and costs are guesses. Flink has them once a job has run for a minute.", names)
	}
	if names := j.namesOf(func(v *Vertex) bool { return v.Counted && v.Mean(observation.Span) < 10 && !j.Sampled && !v.Finished }); names != "" {
		j.notef("The counters of %s cover under 10 s, in which buffers were still filling, so the skew is rough.", names)
	}
	j.noteNames("There is no list of the subtasks of %s, so their skew and placement are unknown.", func(v *Vertex) bool { return !v.Listed })
}

// noteLacks says what the job has that the scenario lacks.
func (j *Job) noteLacks() {
	j.noteNames("By its name, %s has an iteration. The model has no feedback edges.",
		func(v *Vertex) bool { return strings.Contains(strings.ToLower(v.Label), "iteration") })
	j.noteNames("%s has a window that was not seen to fire, so its output is modelled as steady. Import with a --sample that "+
		"is longer than the window, or give it a `window`.",
		func(v *Vertex) bool {
			return v.Window == nil && v.Bundle == nil && !v.IsSource() && windowName.MatchString(v.Head().Name)
		})
	j.noteNames("%s has finished. In the model it stays, idle, and takes part in checkpoints.", func(v *Vertex) bool { return v.Finished })
	if j.flink.CheckpointConfig != nil && j.flink.CheckpointConfig.Changelog {
		j.notef("The job uses the state changelog, which the model lacks.")
	}
	cluster := j.clusterOptions()
	for _, key := range dump.Unmodelled {
		if o, _ := flinkconf.Lookup(key); cluster[o].Value != nil && !strings.EqualFold(cluster[o].Value.Text, "false") {
			j.notef("The cluster sets %s, which the model lacks.", key)
		}
	}
}

// Warnings are the hazards of the job's settings, and of the gaps between its checkpoints.
func (j *Job) Warnings(loaded loader.Variant) (all []string) {
	if caveat := j.version.Caveat(); caveat != "" {
		all = append(all, caveat)
	}
	gap := num.ToDuration(j.longestGap())
	for _, h := range slices.Concat(hazard.Find(loaded.Job, loaded.Config), hazard.OfRun(loaded.Job, loaded.Config, hazard.Seen{Gap: gap, Outage: gap})) {
		if !h.Quiet {
			all = append(all, h.String())
		}
	}
	return all
}

func (j *Job) noteNames(format string, has func(*Vertex) bool) {
	if names := j.namesOf(has); names != "" {
		j.notef(format, names)
	}
}

// namesOf lists the first few vertices that have something.
func (j *Job) namesOf(has func(*Vertex) bool) string {
	return firstFew(num.Map(num.Filter(j.Vertices, has), func(v *Vertex) string { return v.Name }))
}

func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], "and "+units.Count(int64(len(names)-most))+" more")
	}
	return strings.Join(names, ", ")
}
