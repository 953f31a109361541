package explain

import (
	"cmp"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
)

// onBarrier follows the checkpoint's barrier along a channel.
func (r *recorder) onBarrier(e trace.Event) {
	c, s := &r.channels[e.Channel], &r.subtasks[e.Subtask]
	if c.barrier == nil && e.Kind != trace.BarrierQueued {
		return // a cancel marker
	}
	switch e.Kind {
	case trace.BarrierQueued:
		c.style, c.onWire = e.Style, e.Style.Overtakes && r.Channels[e.Channel].Remote
		r.moveOn(e.Channel, r.motive(e.Subtask))
	case trace.BarrierOvertook, trace.BarrierPromoted:
		r.moveOn(e.Channel, r.switched(e))
		c.style.Overtakes, c.onWire = true, e.Kind == trace.BarrierOvertook && r.Channels[e.Channel].Remote
	case trace.BarrierLeft:
		if e.Style.Timeoutable && !r.job.Checkpointing.InputsOnlySwitch {
			s.left = r.barrierWait(e.Channel)
		}
	case trace.BarrierReceived:
		if c.onWire {
			r.moveOn(e.Channel, r.barrierWait(e.Channel))
			c.onWire = false
		}
	case trace.BarrierAnnounced:
		s.told(r.barrierWait(e.Channel))
	case trace.BarrierProcessed:
		s.told(r.barrierWait(e.Channel))
		c.barrier, c.since = nil, nil
		if s.lastBarrier = e.At; s.firstBarrier == 0 {
			s.firstBarrier, s.firstChannel = e.At, e.Channel
		}
	default:
	}
}

func (r *recorder) moveOn(ch int, m *moment) {
	c := &r.channels[ch]
	c.barrier, c.since, c.held = m, r.sample(r.Channels[ch].To), 0
	c.senderThen, c.heldByRecovery = r.sample(r.Channels[ch].From), r.heldByRecovery(ch)
}

// barrierWait is the wait of a channel's barrier since its last moment.
func (r *recorder) barrierWait(ch int) *moment {
	c, w := &r.channels[ch], forQueue
	if c.onWire {
		w = forWire
	} else if c.style.Overtakes {
		w = forMail
	}
	m := r.after(c.barrier, w, r.Channels[ch].To)
	m.channel, m.from, m.to = ch, c.since, r.sample(m.subtask)
	m.forced, m.held, m.heldByRecovery = c.style.Forced, c.heldUntil(m.at), c.heldByRecovery
	return m
}

// switched is the moment at which a queued barrier starts to overtake.
func (r *recorder) switched(e trace.Event) *moment {
	queued := r.barrierWait(e.Channel)
	queued.switched, queued.bytes = true, e.Bytes
	s := &r.subtasks[e.Subtask]
	if s.timer == nil || s.timer.at != e.At {
		return queued
	}
	// From when the timer fell due, it was the thread that held the barrier up.
	then := queued.from
	if e.Kind == trace.BarrierOvertook {
		then = r.channels[e.Channel].senderThen
	}
	read := r.timerSince(queued.before, then, e.Subtask)
	queued.at, read.before = read.before.at, queued
	if e.Kind == trace.BarrierOvertook {
		s.timer = read // the release of the sender's file follows from it
	} else {
		queued.to = read.from
	}
	return read
}

// onSubtask follows a subtask's own line, from the trigger to the acknowledgement.
func (r *recorder) onSubtask(e trace.Event) {
	i := e.Subtask
	s, f := &r.subtasks[i], r.fileOf(i)
	switch e.Kind {
	case trace.TriggerReceived:
		s.progress, s.next = r.after(r.trigger, forTrigger, i), forMail
		s.progress.to = r.sample(i)
	case trace.TriggerProcessed:
		s.told(r.advance(i, forNothing))
	case trace.FlushStarted:
		s.progress, s.next, s.atFlush = r.motive(i), forFlush, r.sample(i)
		s.flushed = e.Bytes
	case trace.SyncStarted:
		s.progress, s.next, s.snapshot, s.atSync = r.motive(i), forSync, e.At, r.sample(i)
	case trace.SyncEnded:
		s.told(r.advance(i, forAsyncThread))
	case trace.UploadStarted:
		r.advance(i, forUpload)
		s.upload = e.Bytes
	case trace.UploadEnded:
		r.advance(i, forNothing).bytes, s.uploaded = e.Bytes, e.At
	case trace.InputPersisted, trace.OutputPersisted:
		s.persist(e.Kind, r.onAllLike(e.Channel, i, e.Bytes), e.At)
	case trace.FileReleased:
		release := s.left
		if release == nil || release.at < e.At {
			release = r.motive(i)
		}
		for _, f := range s.files {
			f.last, f.released = release, f.released+1
		}
		s.released = e.At
	case trace.FileClosed:
		s.fileDone, f.bytes = r.after(f.last, forFile, i), e.Bytes
	case trace.AsyncEnded:
		if s.fileDone != nil && s.fileDone.at > s.progress.at {
			s.progress = s.fileDone
		}
		s.next = forAck
	case trace.Declined:
		if e.Bytes > 0 && r.tooLarge == nil {
			r.tooLarge = new(e)
		}
	case trace.Acked:
		r.lastAck, s.acked = r.advance(i, forNothing), true
	default:
	}
}

// advance ends the wait of a subtask's own line, and starts the next.
func (r *recorder) advance(i int, next wait) *moment {
	s := &r.subtasks[i]
	s.progress, s.next = r.ownWait(i), next
	return s.progress
}

func (r *recorder) ownWait(i int) *moment {
	s := &r.subtasks[i]
	m := r.after(s.progress, s.next, i)
	switch m.wait {
	case forMail:
		m.from, m.to = s.progress.to, r.sample(i)
	case forFlush:
		m.from, m.to = s.atFlush, r.sample(i)
	case forSync:
		m.from, m.to = s.atSync, r.sample(i)
	default:
	}
	return m
}

func (s *subtask) persist(kind trace.Kind, bytes int64, at time.Duration) {
	if bytes == 0 {
		return
	}
	for _, f := range s.files {
		if s.persistedInput+s.persistedOutput == 0 {
			f.filled++
		}
		f.opened, f.bytes = cmp.Or(f.opened, at), f.bytes+bytes
	}
	if kind == trace.InputPersisted {
		s.persistedInput += bytes
	} else {
		s.persistedOutput += bytes
	}
}
