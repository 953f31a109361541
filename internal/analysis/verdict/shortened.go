package verdict

import (
	"fmt"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// The import of a fast job shortens its checkpoint interval, so that a run is quick. A checkpoint
// takes about as long, but the real job has longer gaps, older transactions and slower recoveries.

// shortenedBy is how much longer the real job's interval is. It is 0 if the user has chosen the case's.
func (c Case) shortenedBy() model.Millis {
	if c.Fit == nil || c.Fit.Shortened == nil || c.Job.Checkpointing.Interval != c.Fit.Shortened.To {
		return 0
	}
	return millis(time.Duration(float64(Period(c.Job)) * (c.Fit.Shortened.Times() - 1)).Round(time.Millisecond))
}

// lengthen gives a run's figures the real job's interval.
func (f *Figures) lengthen(by model.Millis) {
	f.shortened, f.period, f.Gap = by, f.period+by, f.Gap+by
}

// Shortened is a clause on an interval that the import has shortened, or is empty.
func (f Figures) Shortened() string {
	if f.shortened == 0 {
		return ""
	}
	interval := units.ExactDuration(f.period.Duration())
	return fmt.Sprintf("the import shortened the interval of %s to keep a run quick; to simulate it, add --set %s=%[1]s and a longer duration", interval, flinkconf.KeyInterval)
}
