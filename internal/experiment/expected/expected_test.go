package expected_test

import (
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/model"
)

func TestWithNoCompletedCheckpointTheLongestStandsForThem(t *testing.T) {
	r := &model.Result{Checkpoints: []model.Checkpoint{{Status: model.Failed, Duration: 1500}, {Status: model.InProgress, Trigger: 4000, Duration: 20}}}
	if got := expected.MeansOf(model.Job{}, r).Duration; got != 1500 {
		t.Errorf("the mean is %v", got)
	}
}

func TestCheckpointsThatAreAllRefusedHaveNoDuration(t *testing.T) {
	tooLarge := model.Checkpoint{Status: model.Failed, FailureReason: model.ReasonTooLarge, Duration: 80}
	r := &model.Result{Checkpoints: []model.Checkpoint{tooLarge, {Status: model.InProgress, Trigger: 4000, Duration: 20}}}
	if got := expected.Duration.Text(&expected.Expected{Own: expected.MeansOf(model.Job{}, r)}); got != "" {
		t.Errorf("the range is %s", got)
	}
}
