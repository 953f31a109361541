package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/hazard"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// noteReading names the files that were of no use, and the requests that failed.
func (j *job) noteReading(d *dump.Dump) {
	j.notes = slices.Clone(d.Notes)
	failed := d.Now.Failed
	if d.Earlier != nil {
		failed = slices.Compact(slices.Sorted(slices.Values(slices.Concat(failed, d.Earlier.Failed))))
	}
	if len(failed) > 0 {
		j.notef("These requests failed, so what they hold is unknown: GET %s. Import again to have it.", firstFew(failed))
	}
}

// noteCondition says what state the job is in, and what Flink did not tell.
func (j *job) noteCondition() {
	if state := j.Job.State; state != "RUNNING" && state != "" {
		j.notef("The job is %.20s, so any counters are those of its last attempt.", slug(state))
	}
	j.noteFailures()
	switch {
	case j.checkpointingOff():
		j.notef("The job takes no periodic checkpoints, so its state and its checkpointing mode are unknown. To try some, add --set %s=10s.", flinkconf.KeyInterval)
	case j.Checkpoints == nil:
		j.notef("There is no reply to /jobs/ID/checkpoints, so state, sync times and storage are unknown.")
	case !slices.ContainsFunc(j.history, completed):
		j.notef("There is no completed checkpoint in the history. State and sync times come from any subtasks that acknowledged.")
	}
	if names := j.namesOf(func(v *vertex) bool { return !v.counted && !v.finished }); names != "" {
		j.notef("There are no metrics for %s, so rates, sizes and costs are guesses. Flink has them once a job has run for a minute.", names)
	}
	if names := j.namesOf(func(v *vertex) bool { return v.counted && v.mean(span) < 10 && !j.sampled && !v.finished }); names != "" {
		j.notef("The counters of %s cover under 10 s, in which buffers were still filling, so the skew is rough.", names)
	}
	j.noteNames("There is no list of the subtasks of %s, so their skew and placement are unknown.", func(v *vertex) bool { return !v.listed })
}

func (j *job) noteFailures() {
	if j.Exceptions == nil {
		return
	}
	all := j.Exceptions.History.Entries
	others := filtered(all, func(e dump.Exception) bool { return e.Trace != dump.TooManyFailures })
	if n := len(all) - len(others); n > 0 {
		j.notef("Failed checkpoints have restarted the job (%d of its last %d failures).", n, len(all))
	}
	if len(others) > 0 {
		j.notef("The job has failed for reasons that the scenario leaves out (%d of its last %d failures), last with %s. "+
			"To simulate one, add `failures: [{at: 30s}]`.", len(others), len(all), units.Quote(others[0].Name))
	}
}

// noteLacks says what the job has that the scenario lacks.
func (j *job) noteLacks() {
	j.noteNames("By its name, %s has an iteration. The model has no feedback edges.",
		func(v *vertex) bool { return strings.Contains(strings.ToLower(v.label), "iteration") })
	j.noteNames("%s has a window that was not seen to fire, so its output is modelled as steady. Import with a --sample that "+
		"is longer than the window, or give it a `window`.",
		func(v *vertex) bool { return !v.bursts() && !v.isSource() && windowName.MatchString(v.head().name) })
	j.noteNames("%s has finished. In the model it stays, idle, and takes part in checkpoints.", func(v *vertex) bool { return v.finished })
	if j.CheckpointConfig != nil && j.CheckpointConfig.Changelog {
		j.notef("The job uses the state changelog, which the model lacks.")
	}
	cluster := j.clusterOptions()
	for _, key := range dump.Unmodelled {
		if o, _ := flinkconf.Lookup(key); cluster[o].Value != nil && !strings.EqualFold(cluster[o].Value.Text, "false") {
			j.notef("The cluster sets %s, which the model lacks.", key)
		}
	}
	if text := j.otherFailures(); text != "" {
		j.notef("%s", text)
	}
}

// otherFailures is the sentence on failed checkpoints that no run of the scenario has, or "".
func (j *job) otherFailures() string {
	n := len(filtered(j.history, func(c dump.Checkpoint) bool { return c.Status == "FAILED" && !expired(c) }))
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("%d of the last %d checkpoints failed for another reason than their timeout. The scenario leaves that out; see Flink's checkpoint history.", n, len(j.history))
}

// warnings loads the scenario, and finds the hazards of its settings and of the
// gaps between the job's checkpoints.
func (j *job) warnings() (all []string, err error) {
	loaded, err := j.load()
	if err != nil {
		return nil, err
	}
	if caveat := j.version.value.Caveat(); caveat != "" {
		all = append(all, caveat)
	}
	gap := toDuration(j.longestGap())
	for _, h := range slices.Concat(hazard.Find(loaded.Job, loaded.Config), hazard.OfRun(loaded.Job, loaded.Config, hazard.Seen{Gap: gap, Outage: gap})) {
		if !h.Quiet {
			all = append(all, h.String())
		}
	}
	return all, nil
}

func (j *job) noteNames(format string, has func(*vertex) bool) {
	if names := j.namesOf(has); names != "" {
		j.notef(format, names)
	}
}

// namesOf lists the first few vertices that have something.
func (j *job) namesOf(has func(*vertex) bool) string {
	return firstFew(mapped(filtered(j.vertices, has), func(v *vertex) string { return v.name }))
}

func firstFew(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most:most], "and "+units.Count(int64(len(names)-most))+" more")
	}
	return strings.Join(names, ", ")
}
