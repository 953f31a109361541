package loader

import (
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// These are the rows of the field `observed`. They set an [observed.History], and not the job.

var (
	clockTime = singleValue(observed.ParseTime, textMatching(`^\d{4}-\d\d-\d\d[T ]`))
	cause     = word("cause", observed.Causes()...)
	jobState  = word("state", observed.States...)
)

var observedForm = wholeMappingOf([]field{
	{key: "state", sets: "State", form: jobState,
		doc: "`running`, `restarting`, `failed`, `canceled`, `finished` or `suspended`"},
	{key: "failed-by", sets: "FailedBy", form: cause,
		doc: "The [cause](history.md#causes) that ended a failed job"},
	{key: "until", sets: "Until", form: clockTime,
		doc: "Its end, such as `2026-05-28T20:26:40Z`"},
	{key: "interval", sets: "Interval", form: duration,
		doc: "The real job's checkpoint interval"},
	{key: "timeout", sets: "Timeout", form: duration,
		doc: "The real job's checkpoint timeout"},
	{key: "in-jobmanager", sets: "InJobManager", form: onOff, byDefault: "`false`",
		doc: "Its checkpoints go to the JobManager's memory"},
	{key: "completed", sets: "Completed", form: records, byDefault: "those listed",
		doc: "Flink's count of completed checkpoints"},
	{key: "failed", sets: "Failed", form: records, byDefault: "those listed",
		doc: "Flink's count of failed ones, without `untriggered`"},
	{key: "checkpoints", sets: "Checkpoints", form: listOf(observedCheckpointForm),
		doc: "`[{id: 7, at: TIME, took: 4s, size: 50mb}]`. Each may add `failed: CAUSE`, `in-progress: true` or `savepoint: true`. `more: N` counts similar earlier ones that are left out"},
	{key: "restarts", sets: "Restarts", form: listOf(observedEventForm),
		doc: "`[{at: TIME, cause: CAUSE, exception: CLASS, down: 15s, more: N}]`. `down` lasts until the tasks ran again"},
	{key: "untriggered", sets: "Untriggered", form: listOf(observedEventForm),
		doc: "Attempts that failed before getting an ID, written like `restarts`"},
})

var observedCheckpointForm = mappingOf([]field{
	{key: "id", sets: "ID", form: records, required: "7"},
	{key: "at", sets: "At", form: clockTime},
	{key: "took", sets: "Duration", form: duration},
	{key: "size", sets: "Size", form: size},
	{key: "failed", sets: "Failure", form: cause},
	{key: "in-progress", sets: "InProgress", form: onOff},
	{key: "savepoint", sets: "Savepoint", form: onOff},
	{key: "more", sets: "More", form: records},
})

var observedEventForm = mappingOf([]field{
	{key: "at", sets: "At", form: clockTime},
	{key: "cause", sets: "Cause", form: cause, required: "unknown"},
	{key: "exception", sets: "Exception", form: text},
	{key: "down", sets: "Down", form: duration},
	{key: "more", sets: "More", form: records},
})

// observed is nil for a scenario without that field.
func (d *decoder) observed(top *place) (h *observed.History) {
	if p := d.child(top, "observed", "Observed"); p.node != nil {
		decodeInto(d, p, observedForm, &h)
	}
	if h != nil {
		h.Tidy()
	}
	return h
}
