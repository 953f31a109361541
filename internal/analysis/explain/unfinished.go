package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// unfinished ends the path of a checkpoint that is given up now. Of all the
// waits under way, it takes the one that looks set to be the longest.
func (r *recorder) unfinished() *moment {
	if r.tooLarge != nil { // its decline has ended the checkpoint, or would have
		return r.ownWait(r.tooLarge.Subtask)
	}
	var worst *moment
	for _, m := range append(r.barriersUnderWay(), r.subtasksUnderWay()...) {
		if worst == nil || m.outlook() > worst.outlook() {
			worst = m
		}
	}
	if worst == nil {
		worst = r.nothingUnderWay()
	}
	worst.open, r.deadlock = true, r.findDeadlock()
	return worst
}

// outlook guesses at a wait's whole length. One whose end cannot be foreseen is
// taken to be half over.
func (m *moment) outlook() time.Duration {
	if m.wait == forQueue && m.to.Records > m.from.Records {
		return m.took() + m.left
	}
	return 2 * m.took()
}

// barriersUnderWay gives each subtask the wait of its furthest barrier, with the
// time that all the data ahead of its barriers would take at its pace so far.
func (r *recorder) barriersUnderWay() (waits []*moment) {
	type backlog struct {
		channel     int
		most, total int64
		any         bool
	}
	backlogs := make([]backlog, len(r.subtasks))
	for ch, c := range r.channels {
		if c.barrier == nil {
			continue
		}
		b, ahead := &backlogs[r.Channels[ch].To], int64(0)
		if !c.style.Overtakes {
			ahead, _ = r.bytesBefore(ch, func(item trace.Item) bool { return item.Kind == trace.Barrier && item.Checkpoint == r.id })
		}
		if !b.any || ahead > b.most {
			b.channel, b.most, b.any = ch, ahead, true
		}
		b.total += r.onAllLike(ch, r.Channels[ch].To, ahead)
	}
	for _, b := range backlogs {
		if !b.any {
			continue
		}
		m := r.barrierWait(b.channel)
		m.bytes = b.total
		if w := between(m.from, m.to); m.wait == forQueue && w.records > 0 {
			records := float64(b.total) / float64(r.recordSize(b.channel))
			m.left = time.Duration(min(records/w.perSecond(w.records), longestGuess.Seconds()) * float64(time.Second))
		}
		waits = append(waits, m)
	}
	return waits
}

const longestGuess = 365 * 24 * time.Hour

// bytesBefore is the data in a channel ahead of the first item that passes a test, or all of it.
func (r *recorder) bytesBefore(ch int, test func(trace.Item) bool) (bytes int64, found bool) {
	q := r.view.Channel(ch)
	bytes = q.Reading.Bytes
	for _, item := range slices.Concat(q.Input, q.Wire, q.Output) {
		if test(item) {
			return bytes, true
		}
		bytes += item.Bytes
	}
	return bytes, false
}

func (r *recorder) subtasksUnderWay() (waits []*moment) {
	for i := range r.subtasks {
		s, f := &r.subtasks[i], r.fileOf(i)
		if s.next != forNothing {
			waits = append(waits, r.ownWait(i))
		}
		if f.allReleased() && s.fileDone == nil {
			waits = append(waits, r.after(f.last, forFile, i))
		}
	}
	return waits
}

// nothingUnderWay is the wait when no barrier is on its way and no subtask is at
// work: for the metadata, for a policy that does not act, or for the trigger.
func (r *recorder) nothingUnderWay() *moment {
	var idle *moment
	acked := 0
	for i, s := range r.subtasks {
		if s.acked {
			acked++
		} else if s.cue != nil && (idle == nil || s.snapshot == 0 && r.subtasks[idle.subtask].snapshot != 0) {
			idle = r.after(s.cue, forPolicy, i)
		}
	}
	if acked == len(r.subtasks) {
		return r.after(r.lastAck, forMetadata, trace.None)
	}
	return cmp.Or(idle, r.after(r.trigger, forTrigger, trace.None))
}
