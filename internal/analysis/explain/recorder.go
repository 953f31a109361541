package explain

import (
	"cmp"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// recorder is the [trace.Observer] that links up the moments of one checkpoint.
type recorder struct {
	job  model.Job // with the parallelism that it has at the trigger
	id   int64
	stop func() // ends the run

	trace.Topology
	view     trace.View
	subtasks []subtask
	channels []channel
	files    map[int]*file // by ID

	losses           []loss
	trigger, lastAck *moment
	end              *moment      // the last of the critical path, once the checkpoint is over
	deadlock         []hop        // that it ended in, if any
	tooLarge         *trace.Event // the first decline for a file's size
}

type subtask struct {
	// cue is the last thing that its policy was told of the checkpoint, and so
	// what the policy's next act follows from. A timer that fired since is in timer.
	cue, timer *moment
	// progress is the last moment of its own line: trigger, sync, upload and ack.
	progress *moment
	next     wait    // what that line waits for now
	left     *moment // the last timeoutable barrier to leave it
	fileDone *moment
	files    []*file // that wait for it: its own and, in a reduced run, those in which it stands in

	deployed     time.Duration // when its task last started
	restoredFrom int64         // the checkpoint that it started from; 0 for none
	// At the trigger, recovering says that some input still had restored data, and
	// restored is the records of it.
	recovering bool
	restored   int64

	due                    *sample // when its last timer fell due
	atFlush, atSync        *sample
	latest, atStart, atEnd *sample

	firstBarrier, lastBarrier, snapshot, released, uploaded time.Duration // 0 until then
	firstChannel                                            int
	flushed                                                 int64 // the records that its chain held before the flush
	upload                                                  int64 // the bytes of its state to store
	acked                                                   bool
	persistedInput, persistedOutput                         int64
}

type channel struct {
	barrier *moment // its last moment, while it is on its way
	// since and senderThen are the receiver and the sender at that moment.
	since, senderThen *sample
	style             trace.Style
	// onWire says that an overtaking barrier has yet to reach a remote receiver.
	onWire bool
	// heldByRecovery says that the recovery blocked it at the barrier's last moment.
	heldByRecovery bool

	// An earlier checkpoint has blocked it since heldSince, unless that is 0, and
	// before that for held, counted from the barrier's last moment.
	heldSince, held time.Duration
}

// file is a channel-state file.
type file struct {
	trace.File
	released, filled int     // how many of its writers have released it, and have data in it
	last             *moment // the last release
	opened           time.Duration
	bytes            int64
}

func (f *file) allReleased() bool { return f.released == len(f.Writers) }

// Begin keeps the topology under which the checkpoint ran. No checkpoint outlasts a rescaling.
func (r *recorder) Begin(t trace.Topology, view trace.View) {
	if r.trigger != nil {
		return
	}
	r.Topology, r.view, r.losses = t, view, nil
	r.subtasks = make([]subtask, len(t.Subtasks))
	r.channels = make([]channel, len(t.Channels))
	r.files = make(map[int]*file, len(t.Files))
	for _, described := range t.Files {
		f := &file{File: described}
		r.files[f.ID] = f
		for _, i := range f.Writers {
			r.subtasks[i].files = append(r.subtasks[i].files, f)
		}
	}
}

func (r *recorder) fileOf(subtask int) *file { return r.files[r.Subtasks[subtask].File] }

func (r *recorder) Event(e trace.Event) {
	switch {
	case r.end != nil:
	case e.Checkpoint != r.id:
		r.onOther(e)
	case e.Subtask == trace.None:
		r.onCoordinator(e)
	case e.Channel != trace.None && e.Kind <= trace.CancelProcessed:
		r.onBarrier(e)
	default:
		r.onSubtask(e)
	}
}

// sample looks at a thread, once for each instant.
func (r *recorder) sample(i int) *sample {
	s := &r.subtasks[i]
	if now := r.view.Now(); s.latest == nil || s.latest.at != now {
		s.latest = &sample{now, r.view.Subtask(i)}
	}
	return s.latest
}

// after is the moment, now, at which a subtask's wait since another one ends.
func (r *recorder) after(before *moment, w wait, subtask int) *moment {
	return &moment{at: r.view.Now(), before: before, wait: w, subtask: subtask, channel: trace.None}
}

// onOther follows what belongs to no checkpoint, or to another.
func (r *recorder) onOther(e trace.Event) {
	switch {
	case e.Kind == trace.BarrierProcessed && e.Style.Blocks:
		r.channels[e.Channel].heldSince = e.At
	case e.Kind == trace.ChannelResumed:
		c := &r.channels[e.Channel]
		c.held, c.heldSince = c.heldUntil(e.At), 0
	case e.Kind == trace.TaskManagerLost:
		r.losses = append(r.losses, loss{*e.Loss, e.At})
	case e.Kind == trace.Deployed:
		r.onDeployed(e)
	case r.trigger == nil:
	case e.Kind == trace.TimerDue:
		r.subtasks[e.Subtask].due = r.sample(e.Subtask)
	case e.Kind == trace.TimerProcessed:
		s := &r.subtasks[e.Subtask]
		then := s.atStart
		if s.cue != nil && s.cue.to != nil {
			then = s.cue.to
		}
		s.timer = r.timerSince(cmp.Or(s.cue, r.trigger), then, e.Subtask)
	}
}

// onDeployed forgets what the tasks before the new ones went through. Other regions have gone on.
func (r *recorder) onDeployed(e trace.Event) {
	for _, i := range e.Outage.Subtasks {
		r.subtasks[i].deployed, r.subtasks[i].restoredFrom = e.At, e.Checkpoint
	}
	for ch, c := range r.Channels {
		if r.subtasks[c.To].deployed == e.At {
			r.channels[ch] = channel{}
		}
	}
}

func (c *channel) heldUntil(now time.Duration) time.Duration {
	if c.barrier == nil || c.heldSince == 0 {
		return c.held
	}
	return c.held + now - max(c.heldSince, c.barrier.at)
}

// timerSince is the moment at which a subtask reads its timer: after a wait for
// the timer, and then one for the thread. The sample is of that thread at the
// moment before.
func (r *recorder) timerSince(before *moment, then *sample, i int) *moment {
	due := r.subtasks[i].due
	if due == nil || due.at < before.at {
		due = then
	}
	fired := r.after(before, forTimer, i)
	fired.at = max(before.at, due.at)
	read := r.after(fired, forMail, i)
	read.from, read.to = due, r.sample(i)
	return read
}

// motive is the moment that a subtask's policy acts on now. If it was told
// nothing at this instant, the time between is the policy's own.
func (r *recorder) motive(i int) *moment {
	s := &r.subtasks[i]
	if s.next == forFlush { // the trace does not report the end of a flush, only the acts that follow it
		s.told(r.advance(i, forNothing))
	}
	m := cmp.Or(s.timer, s.cue, r.trigger)
	if m.at < r.view.Now() {
		return r.after(cmp.Or(s.cue, r.trigger), forPolicy, i)
	}
	return m
}

func (s *subtask) told(m *moment) { s.cue, s.timer, s.left = m, nil, nil }

func (r *recorder) onCoordinator(e trace.Event) {
	switch e.Kind {
	case trace.Triggered:
		r.trigger = r.after(nil, forNothing, trace.None)
		for i := range r.subtasks {
			r.subtasks[i].atStart = r.sample(i)
		}
		r.countRestored()
		r.view.At(r.job.Duration, func() { r.finish(r.unfinished) })
	case trace.Completed:
		r.finish(func() *moment { return r.lastAck })
	case trace.Aborted:
		r.finish(r.unfinished)
	default:
	}
}

func (r *recorder) finish(last func() *moment) {
	if r.end != nil {
		return
	}
	for i := range r.subtasks {
		r.subtasks[i].atEnd = r.sample(i)
	}
	r.end = last()
	r.stop()
}
