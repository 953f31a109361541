package verdict

import (
	"testing"
	"time"
)

// The real job checkpoints every 20 minutes.
const shortened = `
duration: 30s
config: {execution.checkpointing.interval: 3s}
vertices:
  - {name: source, rate: 100}
  - {name: sink, cost: 1ms, inputs: [{from: source, partition: rebalance}]}
observed: {interval: 20min}
fit:
  shortened: {from: 20min, to: 3s}
  figures: [{of: duration, observed: 10ms, simulated: 10ms, noise: 50ms}]
`

func TestAShortenedIntervalHidesNothing(t *testing.T) {
	const guarantee, timeout = "vertices.sink.delivery-guarantee=exactly-once", "vertices.sink.transaction-timeout=15min"
	const chosen = "execution.checkpointing.interval=4s"
	minute := millis(time.Minute)
	for name, c := range map[string]struct {
		set   []string
		goals Goals
		want  string
	}{
		"no goal":                     {nil, Goals{}, "ok"},
		"a gap":                       {nil, Goals{Gap: minute}, "problems gap"},
		"a recovery":                  {nil, Goals{Recovery: minute}, "unknown recovery"},
		"random failures":             {[]string{"mean-time-between-failures=1h"}, Goals{}, "unknown recovery"},
		"a transaction":               {[]string{guarantee, timeout}, Goals{}, "problems kafka-transaction"},
		"an interval that was chosen": {[]string{guarantee, timeout, chosen}, Goals{Gap: minute, Recovery: minute}, "ok"},
	} {
		v := judgeText(t, shortened, c.goals, c.set...)
		if got := gistOf(v); got != c.want {
			t.Errorf("%s: got %q, want %q: %q", name, got, c.want, v.Sentences())
		}
	}
}
