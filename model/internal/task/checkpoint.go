package task

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/model/internal/network"
	"github.com/ckptsim/ckptsim/model/internal/ring"
)

// checkpoints is Flink's SubtaskCheckpointCoordinator: it carries out what the
// policy decides, and measures it.
type checkpoints struct {
	policy       barrier.Policy
	policyTimers int // pending
	echoed       barrier.Event

	parts   []*part      // by rising ID, until acknowledged or aborted
	lastID  barrier.ID   // the newest that has had its snapshot, or was aborted here
	aborted []barrier.ID // by the coordinator, before this task got to them

	stopAt        barrier.ID
	syncing       barrier.Checkpoint
	lastProcessed int64 // input records at the last snapshot

	files         files
	asyncQueue    ring.Queue[*part]
	async         *part // the one that has the async thread
	lastUpload    barrier.Upload
	lastPersisted int // ranges, to size the next list
}

// part is the task's part in one checkpoint.
type part struct {
	Snapshot
	cp    barrier.Checkpoint
	stage Stage

	barriers     int
	sent         time.Duration // the latest of them
	takenAtFirst int64
	overtaken    bool // by a newer checkpoint's barrier, which makes Flink forget its times
	beganAligned bool

	paused        []*network.Channel // to be captured at the snapshot
	ownState      int64              // the part of StateBytes that is the backend's
	uploadedFiles int64
	fileBytes     int64         // of the channel-state file, with the other members' data
	writing       time.Duration // see [barrier.Upload]

	usesFile     bool
	inputOpen    bool // it still captures
	outputsOpen  int  // timeoutable barriers that have not left
	fileReleased bool
	fileReady    bool
	uploaded     bool
	dropped      bool
}

// maxAborted is how many aborted checkpoints Flink remembers.
const maxAborted = 128

func (t *Task) find(id barrier.ID) (int, bool) {
	return slices.BinarySearchFunc(t.parts, id, func(p *part, id barrier.ID) int { return cmp.Compare(p.cp.ID, id) })
}

// part is nil for a checkpoint that is not under way here.
func (t *Task) part(id barrier.ID) *part {
	if i, ok := t.find(id); ok {
		return t.parts[i]
	}
	return nil
}

// begin is part, but starts a checkpoint that is new here and not aborted.
func (t *Task) begin(cp barrier.Checkpoint) *part {
	i, ok := t.find(cp.ID)
	if ok {
		return t.parts[i]
	}
	if cp.ID <= t.lastID || slices.Contains(t.aborted, cp.ID) {
		return nil
	}
	now := t.clock.Now()
	p := &part{cp: cp, stage: Alignment, usesFile: t.env.Policy.Persists && !cp.Savepoint}
	p.Subtask, p.Checkpoint, p.FirstBarrier, p.LastBarrier = t.cfg.ID, cp.ID, now, now
	p.Weight = t.cfg.Weight
	for _, older := range t.parts[:i] {
		older.overtaken = older.stage == Alignment || older.overtaken
	}
	t.parts = slices.Insert(t.parts, i, p)
	return p
}

// Stage is how far the task is with a checkpoint whose acknowledgement has not arrived.
func (t *Task) Stage(id barrier.ID) Stage {
	switch p := t.part(id); {
	case p != nil:
		return p.stage
	case id <= t.lastID:
		return Async
	default:
		return StartDelay
	}
}

func (t *Task) onTrigger(cp barrier.Checkpoint) {
	t.begin(cp)
	t.report(trace.TriggerProcessed, cp.ID, 0)
	t.tell(barrier.Event{Kind: barrier.Trigger, Checkpoint: cp})
}

func (t *Task) onEvent(c *network.Channel, e *network.Event) {
	kind := barrier.Cancelled
	switch e.Kind {
	case network.Barrier:
		kind = barrier.Arrived
		t.countBarrier(e)
	case network.Announcement:
		kind = barrier.Announced
	default:
	}
	t.tellOfInput(c, barrier.Event{
		Kind:       kind,
		Checkpoint: e.Checkpoint,
		Style:      e.Style,
		Forced:     e.Forced,
		Intended:   e.Intended,
	})
}

func (t *Task) countBarrier(e *network.Event) {
	p := t.begin(e.Checkpoint)
	if p == nil {
		return
	}
	var taken int64
	for _, g := range t.reader.inputs {
		taken += g.Taken()
	}
	if p.barriers++; p.barriers == 1 {
		p.FirstBarrier, p.takenAtFirst = t.clock.Now(), taken
	}
	p.LastBarrier, p.ProcessedBytes = t.clock.Now(), taken-p.takenAtFirst
	p.sent = max(p.sent, e.Sent)
	p.beganAligned = p.beganAligned || e.Switched || e.Style.Blocks && !e.Forced
	if e.Forced {
		p.Handling = ForcedAligned
	}
	p.saw(e.Style)
}

func (p *part) unpause() {
	for _, c := range p.paused {
		c.Unpause()
	}
	p.paused = nil
}

// saw notes a barrier that the subtask got or sent.
func (p *part) saw(style barrier.Style) {
	switch {
	case style.Overtakes && p.beganAligned:
		p.Handling = max(p.Handling, Switched)
	case style.Overtakes:
		p.Handling = max(p.Handling, Unaligned)
	case style.Blocks:
		p.Handling = max(p.Handling, Aligned)
	}
}

func (t *Task) sendCancelMarkers(id barrier.ID) {
	e := &network.Event{Kind: network.CancelMarker, Checkpoint: barrier.Checkpoint{ID: id}}
	t.emitter.finishBuffers()
	for _, c := range t.outputs.all {
		c.Emit(e)
	}
}

// decline is the task's own abort of a checkpoint.
func (t *Task) decline(id barrier.ID) {
	t.drop(id)
	t.passBy(id)
	t.report(trace.Declined, id, 0)
	t.env.Job.Decline(id)
	t.sendCancelMarkers(id)
}

// onAbortNotice ends the async phase, but not an alignment: that is the policy's.
func (t *Task) onAbortNotice(id barrier.ID) {
	if id > t.lastID {
		t.aborted = append(t.aborted[max(0, len(t.aborted)+1-maxAborted):], id)
	}
	t.drop(id)
	t.halted = t.halted && id != t.stopAt
	t.tell(barrier.Event{Kind: barrier.AbortNotice, Checkpoint: barrier.Checkpoint{ID: id}})
}

func (t *Task) drop(id barrier.ID) {
	t.files.abort(id)
	for _, g := range t.reader.inputs {
		g.EndCapture(id)
	}
	if p := t.part(id); p != nil {
		p.dropped = true
		p.unpause()
		t.remove(p)
		t.tryAcknowledge(p)
	}
}

func (t *Task) remove(p *part) {
	if i, ok := t.find(p.cp.ID); ok {
		t.parts = slices.Delete(t.parts, i, i+1)
	}
}
