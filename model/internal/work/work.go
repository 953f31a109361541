// Package work counts what a run costs to simulate. A count, unlike a clock, is
// the same on every machine, so limits and choices that rest on it are too.
package work

// Units is an amount of work. The least is finding one record's target.
type Units int64

// What each step takes, roughly.
const (
	Record      Units = 1  // a writer books one
	Flush       Units = 2  // the flusher visits one channel
	Cost        Units = 4  // one record's cost is drawn
	Debloat     Units = 4  // one buffer is counted
	Absorbed    Units = 8  // a gate notes one slice
	Meter       Units = 4  // one thread's meter is read
	Event       Units = 16 // the clock takes a step
	Buffer            = Event
	PolicyTimer       = 8 * Event
	NewChannel        = 4 * Event
	NewTask           = 64 * Event
)

// Events is the work in whole events.
func (u Units) Events() int64 { return int64(u / Event) }
