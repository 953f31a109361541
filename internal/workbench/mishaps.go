package workbench

import (
	"fmt"
	"strconv"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// failureOverrides write the whole list again, so each failure must keep all its fields.
func failureOverrides(failures []model.Failure) []string {
	return []string{"failures=" + listOf(failures, func(f model.Failure) string {
		text := "{at: " + units.ExactDuration(f.At)
		if f.WorstMoment {
			text += ", worst-moment: true"
		}
		if f.Vertex != "" {
			text += fmt.Sprintf(", vertex: %s, subtask: %d", strconv.Quote(f.Vertex), f.Subtask)
		}
		if f.TaskManager != nil {
			text += fmt.Sprintf(", taskmanager: %d", *f.TaskManager)
		}
		if f.SilentFor > 0 {
			text += ", silent-for: " + units.ExactDuration(f.SilentFor)
		}
		if f.BackAfter != nil {
			text += ", back-after: " + units.ExactDuration(*f.BackAfter)
		}
		return text + "}"
	})}
}

// failureText is a failure's line in the page's list.
func failureText(f model.Failure) string {
	when := " at " + units.Duration(f.At)
	if f.WorstMoment {
		when = " at the worst moment after " + units.Duration(f.At)
	}
	switch {
	case f.TaskManager != nil && f.SilentFor > 0:
		return fmt.Sprintf("TaskManager %d falls silent for %s%s", *f.TaskManager, units.Duration(f.SilentFor), when)
	case f.TaskManager != nil:
		return fmt.Sprintf("TaskManager %d is killed%s", *f.TaskManager, when)
	case f.Vertex != "":
		return fmt.Sprintf("%s[%d] fails%s", f.Vertex, f.Subtask, when)
	}
	return "The job fails" + when
}
