package barrier

import "time"

// aligner is Flink's SingleCheckpointBarrierHandler. The three exactly-once
// policies differ only in the barrier that a source sends: from there on, as in
// Flink, each subtask follows the barriers that it gets.
type aligner struct {
	sub   Subtask
	style Style // of a source's barriers

	current   Checkpoint // the newest that has been heard of
	closed    ID         // the newest that is finished or aborted here
	arrived   int        // barriers of current
	announced []int      // channels where current's barrier waits in the queue
	timedOut  bool       // the input timer has fired
	captured  bool       // current has had its snapshot, unaligned
	syncing   bool       // the last barrier is in, and only the sync phase is left

	sent                    ID // the checkpoint that the output timer is for
	cancelInput, cancelSent func()
}

// The tags of the two timers.
const (
	inputTimer = iota
	outputTimer
)

func (a *aligner) Handle(e Event) {
	switch e.Kind {
	case Trigger:
		if e.Checkpoint.Savepoint {
			a.snapshot(e.Checkpoint, aligned)
		} else {
			a.snapshot(e.Checkpoint, a.style)
		}
	case Announced:
		a.onAnnouncement(e)
	case Arrived:
		a.onBarrier(e)
	case Cancelled:
		if id := e.Checkpoint.ID; id > a.current.ID || id == a.current.ID && a.arrived > 0 {
			a.sub.Abort(id)
			a.close(id, noInput)
		}
	case SyncDone:
		if a.syncing {
			a.close(a.current.ID, noInput)
		}
	case Timer:
		if e.Tag == inputTimer {
			a.onInputTimer()
		} else {
			a.onOutputTimer()
		}
	case AbortNotice:
		// Flink goes on aligning: only a cancel marker or a newer barrier ends that.
	}
}

// open starts the checkpoint of a barrier or announcement, if it is new, and
// reports whether it is the one under way.
func (a *aligner) open(e Event) bool {
	if e.Checkpoint.ID > a.current.ID {
		if a.current.ID > a.closed {
			// What blocks this event's channel is the new barrier, so that stays blocked.
			a.sub.Abort(a.current.ID)
			a.close(a.current.ID, e.Input)
		}
		a.current = e.Checkpoint
		if e.Style.Timeoutable {
			a.cancelInput = a.sub.After(a.untilTimeout(e.Checkpoint), inputTimer)
		}
	}
	return e.Checkpoint.ID == a.current.ID && a.current.ID > a.closed
}

func (a *aligner) onAnnouncement(e Event) {
	if !a.open(e) {
		return
	}
	a.announced = append(a.announced, e.Input)
	if a.timedOut || a.captured {
		a.promote()
	}
}

func (a *aligner) onBarrier(e Event) {
	if !a.open(e) {
		a.sub.Resume(e.Input)
		return
	}
	a.arrived++
	last := a.arrived == a.sub.Inputs()
	switch {
	case a.captured:
		if last {
			a.close(a.current.ID, noInput)
		}
		return
	case a.timedOut || e.Style.Overtakes:
		a.switchToUnaligned()
	case last && e.Forced:
		a.snapshot(a.current, e.Intended)
	case last:
		a.snapshot(a.current, e.Style)
	case e.Style.Timeoutable && a.untilTimeout(a.current) == 0:
		a.switchToUnaligned()
	}
	a.syncing = last
}

func (a *aligner) onInputTimer() {
	if a.captured {
		return
	}
	a.timedOut = true
	if a.arrived > 0 {
		a.switchToUnaligned()
	} else {
		a.promote() // the snapshot waits for the first barrier
	}
}

func (a *aligner) onOutputTimer() {
	for out := range a.sub.Outputs() {
		a.sub.Overtake(out, a.sent)
	}
}

func (a *aligner) switchToUnaligned() {
	a.promote()
	a.captured = true
	a.sub.Capture(a.current)
	a.snapshot(a.current, unaligned)
}

func (a *aligner) promote() {
	for _, in := range a.announced {
		a.sub.Promote(in, a.current.ID)
	}
	a.announced = a.announced[:0]
}

func (a *aligner) snapshot(cp Checkpoint, style Style) {
	a.sub.Snapshot(cp, everywhere(style))
	if style.Timeoutable && a.sub.Outputs() > 0 {
		stop(&a.cancelSent)
		a.sent, a.cancelSent = cp.ID, a.sub.After(a.untilTimeout(cp), outputTimer)
	}
}

// untilTimeout counts from the trigger, not from the start of the alignment.
func (a *aligner) untilTimeout(cp Checkpoint) time.Duration {
	return max(0, a.sub.AlignedTimeout()-(a.sub.Now()-cp.Triggered))
}

const noInput = -1

// close ends all checkpoints up to id here, and releases every channel but keep.
func (a *aligner) close(id ID, keep int) {
	if a.captured {
		a.sub.EndCapture(a.current.ID)
	}
	stop(&a.cancelInput)
	a.current.ID, a.closed = id, id
	a.arrived, a.announced = 0, a.announced[:0]
	a.timedOut, a.captured, a.syncing = false, false, false
	for in := range a.sub.Inputs() {
		if in != keep {
			a.sub.Resume(in)
		}
	}
}

// stop cancels a timer, if one is set.
func stop(cancel *func()) {
	if *cancel != nil {
		(*cancel)()
		*cancel = nil
	}
}
