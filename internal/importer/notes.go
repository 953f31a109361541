package importer

import (
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// noteCondition says what state the job is in, and what Flink did not tell.
func (j *job) noteCondition() {
	if state := j.Job.State; state != "RUNNING" && state != "" {
		j.notef("The job is %.20s, so any counters are those of its last attempt.", slug(state))
	}
	j.noteFailures()
	switch {
	case j.Checkpoints == nil && j.CheckpointConfig == nil:
		j.notef("Flink gave no checkpoint statistics, as when checkpointing is off. State, sync times and storage are unknown.")
	case !slices.ContainsFunc(j.history, completed):
		j.notef("There is no completed checkpoint in the history. State and sync times come from any subtasks that acknowledged.")
	}
	if names := j.namesOf(func(v *vertex) bool { return !v.counted && !v.finished }); names != "" {
		j.notef("Flink has no metrics for %s, so rates, sizes and costs are guesses. Import again once the job has run for a minute.", names)
	}
	if names := j.namesOf(func(v *vertex) bool { return v.counted && v.mean(span) < 10 && !j.sampled && !v.finished }); names != "" {
		j.notef("The counters of %s cover under 10 s, in which buffers were still filling, so the skew is rough.", names)
	}
	j.noteNames("Flink did not list the subtasks of %s, so their skew and placement are unknown.", func(v *vertex) bool { return !v.listed })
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

// lacks are the operators that the model has no part for, by a word in their names.
var lacks = []struct{ word, note string }{
	{"async", "asynchronous calls: the model has no requests in flight, which hold up barriers and add to the state"},
	{"minibatch", "mini-batches: the model emits nothing just before a barrier"},
	{"iteration", "an iteration: the model has no feedback edges"},
}

// noteLacks says what the job has that the model lacks.
func (j *job) noteLacks() {
	for _, lack := range lacks {
		if names := j.namesOf(func(v *vertex) bool { return strings.Contains(strings.ToLower(v.label), lack.word) }); names != "" {
			j.notef("By its name, %s has %s.", names, lack.note)
		}
	}
	j.noteNames("%s has a window whose bursts do not show in the checkpoints, so its output is modelled as steady. If it fires in bursts, give it a `window`.",
		func(v *vertex) bool { return v.window == nil && len(v.outputs) > 0 && windowName.MatchString(v.label) })
	j.noteNames("%s reads through a custom partitioner, which the model lacks. Its records are routed at random, in the measured shares.",
		func(v *vertex) bool {
			return slices.ContainsFunc(v.inputs, func(e *edge) bool { return e.partition.mark != measured("") && e.partition.value == "hash" })
		})
	j.noteNames("%s has finished. In the model it stays, idle, and takes part in checkpoints.", func(v *vertex) bool { return v.finished })
	j.noteNames("The subtasks of %s have very uneven input, as with fewer partitions than subtasks. The model splits a source's log evenly.",
		func(v *vertex) bool {
			return v.isSource() && slices.ContainsFunc(v.subtasks, func(s subtask) bool { return !s.behind() && s.written < v.mean(written)/2 })
		})
	if slices.ContainsFunc(j.Job.Vertices, func(v dump.JobVertex) bool { return v.SlotSharingGroup != j.Job.Vertices[0].SlotSharingGroup }) {
		j.notef("The job has several slot sharing groups. The model has one, so it takes more channels to be local than are.")
	}
	if j.CheckpointConfig != nil && j.CheckpointConfig.Changelog {
		j.notef("The job uses the state changelog, which the model lacks.")
	}
	cluster := j.clusterOptions()
	for _, key := range dump.Unmodelled {
		if o, _ := flinkconf.Lookup(key); cluster[o].Value != nil && !strings.EqualFold(cluster[o].Value.Text, "false") {
			j.notef("The cluster sets %s, which the model lacks.", key)
		}
	}
	if n := len(filtered(j.history, func(c dump.Checkpoint) bool { return c.Status == "FAILED" && !expired(c) })); n > 0 {
		j.notef("%d of the last %d checkpoints failed for another reason than their timeout. The scenario leaves that out; see Flink's checkpoint history.", n, len(j.history))
	}
	if !j.hasOption(keyInterval) {
		j.notef("The job takes no periodic checkpoints. To try some, add --set %s=10s.", keyInterval)
	}
}

func (j *job) noteNames(format string, has func(*vertex) bool) {
	if names := j.namesOf(has); names != "" {
		j.notef(format, names)
	}
}

// namesOf lists the first few vertices that have something.
func (j *job) namesOf(has func(*vertex) bool) string {
	const most = 5
	names := mapped(filtered(j.vertices, has), func(v *vertex) string { return v.name })
	if len(names) > most {
		names = append(names[:most], "and "+units.Count(int64(len(names)-most))+" more")
	}
	return strings.Join(names, ", ")
}
