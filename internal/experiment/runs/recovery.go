package runs

import (
	"github.com/ckptsim/ckptsim/model"
)

// WorstMoment says, in every output, when a failure is added to a job that has no restart.
const WorstMoment = "at the worst moment, just before a checkpoint completes"

// AtLeast marks a figure that is a lower bound.
func AtLeast(figure string, bound bool) string {
	if bound {
		return "≥ " + figure
	}
	return figure
}

// CauseOf puts a cause in words.
func CauseOf(c model.Cause) string {
	switch c {
	case model.CauseFailure:
		return "task failed"
	case model.CauseTaskManagerLost:
		return "TaskManager lost"
	case model.CauseRescale:
		return "rescaling"
	case model.CauseCheckpointExpired:
		return "checkpoint expired"
	case model.CauseCheckpointDeclined:
		return "checkpoint declined"
	case model.CauseLongPause:
		return "pause outlasted the heartbeat"
	case model.CauseTransactionTimeout:
		return "transaction timed out"
	}
	return string(c)
}
