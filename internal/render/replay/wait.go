package replay

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// waitKind is what a wait is for. The kinds are in the order in which a subtask goes through them.
type waitKind uint8

const (
	forNothing waitKind = iota
	forTrigger          // on its way to the sources
	forSwitch           // the aligned timeout has passed, and the thread has yet to act on it
	forQueue            // a barrier that keeps its place
	forWire             // a barrier that overtakes, until it has crossed the network,
	forThread           // and then until it is read
	forMailbox          // the trigger, at a source
	forFlush
	forPolicy // the subtask has a barrier or the trigger, and takes no snapshot yet
	forSync
	forAsyncThread
	forUpload
	forFileUpload // the channel-state file is complete; this goes on beside the subtask's own upload
	forFile
	forAck
	forMetadata
)

// wait is a stretch of time for which a barrier, a subtask or the coordinator stands still.
type wait struct {
	kind    waitKind
	subtask int // whose thread or upload is waited for, or none
	channel int // of a barrier, or none
	strand  strand
	// from and to are that subtask's thread at both ends. Captions are written
	// after the filming, so they know how each wait ends.
	from, to sample
	upload   int64 // the bytes of a forUpload
	cut      bool  // the checkpoint ended first
	switched bool  // it ends as a barrier gives its place in the queue up
}

// strand tells apart the waits that a subtask has at the same time.
type strand uint8

const (
	ofSnapshot strand = iota
	ofFile
	ofTimer
)

type sample struct {
	at time.Duration
	trace.Thread
}

// replaces reports whether two waits are of one barrier, or of one strand of one subtask.
func (w *wait) replaces(old *wait) bool {
	return w.subtask == old.subtask && w.channel == old.channel && w.strand == old.strand
}

func (w *wait) took() time.Duration                  { return w.to.at - w.from.at }
func (w *wait) records() int64                       { return w.to.Records - w.from.Records }
func (w *wait) spent(a trace.Activity) time.Duration { return w.to.Spent[a] - w.from.Spent[a] }

// waits follows those of the coordinator, and of the subtasks that are drawn or on the critical path.
type waits struct {
	open     []*wait
	queued   map[int]*wait         // by channel, its barrier's forQueue
	released map[int]int           // by file, how many of its writers have
	ackedAt  map[int]time.Duration // by subtask
	timers   map[int]*wait         // by subtask, its last forSwitch
}

func newWaits() waits {
	return waits{queued: map[int]*wait{}, released: map[int]int{}, ackedAt: map[int]time.Duration{}, timers: map[int]*wait{}}
}

// waitAfter is the wait that an event of a subtask's own begins.
var waitAfter = map[trace.Kind]waitKind{
	trace.TriggerReceived: forMailbox, trace.TriggerProcessed: forPolicy, trace.FlushStarted: forFlush, trace.SyncStarted: forSync,
	trace.SyncEnded: forAsyncThread, trace.UploadStarted: forUpload, trace.UploadEnded: forFile, trace.AsyncEnded: forAck,
	trace.Acked: forNothing, trace.Declined: forNothing,
}

func (c *camera) followWaits(e trace.Event) {
	switch {
	case c.ended:
		c.cutWaits()
		return
	case e.Kind == trace.Triggered:
		c.nextWait(wait{kind: forTrigger, subtask: none, channel: none})
	case e.Kind == trace.TriggerReceived:
		c.nextWait(wait{subtask: none, channel: none})
	case e.Kind == trace.Acked && c.acked == c.realSubtasks():
		c.nextWait(wait{kind: forMetadata, subtask: none, channel: none})
	case e.Kind == trace.FileReleased:
		c.followRelease(e.Subtask)
	case (e.Kind == trace.FileClosed || e.Kind == trace.AsyncEnded) && c.watches(e.Subtask):
		c.nextWait(wait{subtask: e.Subtask, channel: none, strand: ofFile})
	}
	if !c.watches(e.Subtask) {
		return
	}
	if e.Kind == trace.Acked {
		c.ackedAt[e.Subtask] = e.At
	}
	if kind, ok := waitAfter[e.Kind]; ok {
		c.nextWait(wait{kind: kind, subtask: e.Subtask, channel: none, upload: e.Bytes})
	}
	if e.Kind == trace.BarrierProcessed && c.progress[e.Subtask].since == e.At && c.progress[e.Subtask].phase == phaseAligning {
		c.nextWait(wait{kind: forPolicy, subtask: e.Subtask, channel: none})
	}
	if e.Channel != none {
		c.followBarrierWait(e)
	}
}

func (c *camera) followBarrierWait(e trace.Event) {
	ch := c.topology.Channels[e.Channel]
	next := wait{subtask: ch.To, channel: e.Channel}
	if w := c.queued[e.Channel]; w != nil && (e.Kind == trace.BarrierOvertook || e.Kind == trace.BarrierPromoted) {
		w.switched = true
		if timer := c.timers[e.Subtask]; timer != nil && timer.to.at == e.At {
			timer.switched = true
		}
	}
	switch {
	case !c.watches(ch.From) || !c.watches(ch.To):
	case e.Kind == trace.BarrierQueued && !e.Style.Overtakes:
		next.kind = forQueue
		c.queued[e.Channel] = c.nextWait(next)
	case ch.Remote && (e.Kind == trace.BarrierQueued || e.Kind == trace.BarrierOvertook):
		next.kind = forWire
		c.nextWait(next)
	case e.Kind == trace.BarrierQueued, e.Kind == trace.BarrierOvertook, e.Kind == trace.BarrierPromoted,
		e.Kind == trace.BarrierReceived && e.Style.Overtakes:
		next.kind = forThread
		c.nextWait(next)
	case e.Kind == trace.BarrierProcessed:
		c.nextWait(next)
	}
}

// followTimer takes the events of any policy's timer. They name no checkpoint, so only a switch at the end shows that it was ours.
func (c *camera) followTimer(e trace.Event) {
	next := wait{subtask: e.Subtask, channel: none, strand: ofTimer}
	switch {
	case c.ended || !c.watches(e.Subtask):
	case e.Kind == trace.TimerDue:
		next.kind = forSwitch
		c.timers[e.Subtask] = c.nextWait(next)
	default:
		c.nextWait(next)
	}
}

// followRelease begins the wait for the upload of each file that a subtask was the last to write to.
func (c *camera) followRelease(writer int) {
	for _, f := range c.topology.Files {
		if !slices.Contains(f.Writers, writer) {
			continue
		}
		if c.released[f.ID]++; c.released[f.ID] < len(f.Writers) {
			continue
		}
		for _, s := range f.Writers {
			if c.watches(s) && c.topology.Subtasks[s].File == f.ID {
				c.nextWait(wait{kind: forFileUpload, subtask: s, channel: none, strand: ofFile})
			}
		}
	}
}

func (c *camera) watches(subtask int) bool {
	return c.drawn(subtask) || slices.Contains(c.critical, subtask)
}

// nextWait ends the present wait of a barrier, a subtask or the coordinator, and begins another unless that is for nothing.
func (c *camera) nextWait(next wait) *wait {
	next.from = c.sample(next.subtask)
	if i := slices.IndexFunc(c.open, next.replaces); i >= 0 {
		c.open[i].to = next.from
		c.open = slices.Delete(c.open, i, i+1)
	}
	if next.kind != forNothing {
		c.open = append(c.open, &next)
	}
	return &next
}

func (c *camera) cutWaits() {
	for _, w := range c.open {
		w.to, w.cut = c.sample(w.subtask), c.checkpoint.Status != model.Completed
	}
	c.open = nil
}

func (c *camera) sample(subtask int) sample {
	if subtask == none {
		return sample{at: c.view.Now()}
	}
	return sample{c.view.Now(), c.view.Subtask(subtask)}
}

// sight is a wait as one frame finds it.
type sight struct {
	*wait
	doing    trace.Activity
	locked   bool
	emitting trace.HolderKind // the operator whose results it is writing, if any
	barriers int              // that the subtask has read
	// The rest is of a barrier.
	ahead   int64 // in its channel
	blocked bool  // the channel is, for some other reason than this checkpoint
}

func (c *camera) sights() (all []sight) {
	for _, w := range c.open {
		s := sight{wait: w}
		if w.subtask != none {
			thread := c.view.Subtask(w.subtask)
			s.doing, s.locked, s.barriers = thread.Doing, thread.Locked, shareOf(c.progress[w.subtask].barriers, c.topology.Subtasks[w.subtask])
			for _, h := range c.view.Holders(w.subtask) {
				if h.Leaving > 0 {
					s.emitting = h.Kind
				}
			}
		}
		if w.channel != none {
			q := c.view.Channel(w.channel)
			s.ahead, _ = c.aheadIn(q)
			s.blocked = q.Blocked && !c.blocked[w.channel]
		}
		all = append(all, s)
	}
	return all
}

// queueWait is nil if the channel's barrier never waited in the queue.
func (c *camera) queueWait(channel int) *QueueWait {
	w := c.queued[channel]
	if w == nil {
		return nil
	}
	return &QueueWait{
		Took: units.ToMillis[model.Millis](w.took()), Cut: w.cut,
		Records: w.records(), Bytes: w.records() * c.topology.InputRecordSize(w.subtask),
	}
}
