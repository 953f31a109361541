package expected_test

import (
	"testing"

	"github.com/ckptsim/ckptsim/internal/experiment/expected"
)

func TestARangeIsRoundedOutwardsToTwoDigits(t *testing.T) {
	e := &expected.Expected{Own: expected.Means{Duration: 1000}}
	e.Duration.Low, e.Duration.High = 987.6, 12_010
	e.Persisted.Low, e.Persisted.High = 0, 1.51*(1<<20)
	e.SinkRate.Low, e.SinkRate.High = 1200, 123_456
	for i, want := range []string{"980 ms to 13 s", "0 B to 1.6 MiB", "1,200/s to 130,000/s"} {
		if got := expected.Figures[i].Text(e); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
