package verdict

import (
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/model"
)

// The test fails the job after every checkpoint in turn. The verdict, which tries only a few, must come near the worst.
func TestTheRecoveryIsThatOfAFailureAtThePeak(t *testing.T) {
	for _, rate := range []string{
		"[{at: 0s, rate: 50}, {at: 50s, rate: 250}, {at: 70s, rate: 30}]",
		"[{at: 0s, rate: 20}, {at: 60s, rate: 130}, {at: 90s, rate: 20}]",
		"[{at: 0s, rate: 20}, {at: 100s, rate: 120}]",
	} {
		v := judgeText(t, `
duration: 120s
config: {execution.checkpointing.interval: 5s}
vertices:
- {name: source, record-size: 1kb, rate: `+rate+`}
- {name: count, cost: 6ms, inputs: [{from: source, partition: hash}]}
`, Goals{Recovery: 1000})
		var worst model.Millis
		for _, c := range summary.Since(v.Run.Result.Checkpoints, 0) {
			cost, _, err := summary.ProbeAfter(v.Run.Job, v.Run.Result, c).Run(t.Context(), model.Options{})
			if err != nil {
				t.Fatal(err)
			}
			worst = max(worst, cost.Slowest.Total)
		}
		if got := v.Run.Figures.RecoveryTime(); got < 0.9*worst {
			t.Errorf("with the rate %s, the verdict's recovery is %v ms, and the worst is %v ms", rate, got, worst)
		}
	}
}
