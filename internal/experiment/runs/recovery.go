package runs

import (
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

// WorstMoment says, in every output, when a failure is added to a job that has no restart.
const WorstMoment = "at the worst moment, just before a checkpoint completes"

// Unrecovered is a test for [summary.Seeds.Any]: [summary.RecoveryTime] is a lower bound.
func Unrecovered(s summary.Summary) bool {
	return s.Recovery.Slowest != nil && !s.Recovery.Slowest.Recovered
}

// GivesUp is a test for [summary.Seeds.Any]: the restart strategy ends the job at the added failure.
func GivesUp(s summary.Summary) bool { return s.Recovery.GivesUp }

// Lost is the records in a sink's transactions that timed out before their commit.
var Lost = summary.Metric{Name: "lost_records", Unit: summary.Count, Of: func(s summary.Summary) (float64, bool) {
	return float64(s.LostRecords), true
}}

// AtLeast marks a figure that is a lower bound.
func AtLeast(figure string, bound bool) string {
	if bound {
		return "≥ " + figure
	}
	return figure
}

// Part is one of those that add up to [summary.RecoveryTime].
type Part struct {
	Label string // for people
	summary.Metric
}

// Parts are in their order. Their metrics are named as the fields of [model.RecoveryParts].
var Parts = func() (parts []Part) {
	names := []string{"detection_ms", "restart_ms", "restore_ms", "in_flight_ms", "redo_ms", "catch_up_ms"}
	for i, part := range summary.PartsOf(model.RecoveryParts{}) {
		of := func(s summary.Summary) (float64, bool) {
			if s.Recovery.Slowest == nil {
				return 0, false
			}
			return float64(summary.PartsOf(s.Recovery.Slowest.Parts)[i].Time), true
		}
		parts = append(parts, Part{part.Name, summary.Metric{Name: names[i], Unit: summary.Millis, Of: of}})
	}
	return parts
}()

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
