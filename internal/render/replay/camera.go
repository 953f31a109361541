package replay

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// Between steps, a camera looks at even times: so often over the scene, and at
// least so often over the checkpoint, so that it misses no long wait.
const sceneLooks, checkpointLooks = 96, 32

// camera films one checkpoint, from its trigger to the end of its scene.
type camera struct {
	*cast
	plan
	run        runs.Run
	topology   trace.Topology
	view       trace.View
	id         int64
	start, end time.Duration

	progress []progress // by subtask
	tracks   []track    // by lane
	summed   []int      // by node, the acknowledgements that it sums up
	blocked  map[int]bool
	acked    int
	ended    bool
	outages
	waits
	backlogs

	ledger ledger
	frames []Frame
	steps  []*step
}

// progress is a subtask's with the checkpoint.
type progress struct {
	phase    Phase
	since    time.Duration
	barriers int  // read by all the real subtasks that it stands for
	snapshot bool // it has taken it
}

// track is the checkpoint's mark on a lane.
type track struct {
	sent  bool
	cut   int64 // the position of the sender's snapshot, once sent
	style trace.Style
	tally Tally
}

func newCamera(run runs.Run, topology trace.Topology, view trace.View, p plan) *camera {
	run.Job = run.Job.During(run.Result, view.Now())
	c := &camera{
		cast: newCast(run.Job, topology, p.critical), plan: p, run: run, topology: topology, view: view,
		id: p.checkpoint.ID, start: view.Now(), end: min(view.Now()+p.length, run.Job.Duration),
		progress: slices.Repeat([]progress{{phase: phaseWaiting}}, len(topology.Subtasks)),
		blocked:  map[int]bool{}, ledger: newLedger(), outages: outages{down: make([]bool, len(topology.Subtasks))},
	}
	c.waits, c.backlogs = newWaits(), newBacklogs(c.cast, topology)
	c.tracks, c.summed = make([]track, len(c.lanes)), make([]int, len(c.nodes))
	for channel, at := range c.channels {
		if at.summed != none {
			c.lanes[at.summed].Queued += view.Channel(channel).Bytes() * int64(at.others)
		}
	}
	c.lookEvenly(p.length, sceneLooks)
	if own := span(p.checkpoint); own/checkpointLooks < p.length/sceneLooks {
		c.lookEvenly(own, checkpointLooks)
	}
	return c
}

func (c *camera) lookEvenly(over time.Duration, looks int) {
	for i := 1; i < looks; i++ {
		if t := c.start + over/time.Duration(looks)*time.Duration(i); t < c.end {
			c.view.At(t, c.look)
		}
	}
}

func (c *camera) look() {
	f := c.frame(trace.Event{Channel: none})
	f.sights = c.sights()
	c.frames = append(c.frames, f)
}

func (c *camera) lastLook() {
	if c.ended {
		c.look()
		return
	}
	c.ended = true
	c.cutWaits()
	c.addToStep(StepRunEnded, trace.Event{At: c.end, Subtask: none, Channel: none})
}

func (c *camera) event(e trace.Event) {
	switch {
	case e.Kind == trace.Deployed:
		c.deployed(e)
	case c.rescaled: // it names subtasks and channels of another topology
	case e.Kind == trace.TaskManagerLost:
		c.addToStep(StepFailure, e)
	case e.Kind == trace.TasksDown:
		if c.view.Now() < c.end { // the tasks are gone only after this event
			c.view.At(e.At, func() { c.tasksDown(e) })
		}
	case e.Kind == trace.TimerDue || e.Kind == trace.TimerProcessed:
		c.followTimer(e)
	case e.Kind == trace.ChannelResumed:
		c.block(e.Channel, false)
	case e.Checkpoint == c.id && !c.restarted(e.Subtask):
		before := progress{}
		if e.Subtask != none {
			before = c.progress[e.Subtask]
		}
		c.follow(e)
		c.followWaits(e)
		c.followBarriers(e)
		if e.Subtask == none || c.drawn(e.Subtask) {
			c.direct(e, before)
		}
	}
}

var phaseAfter = map[trace.Kind]Phase{
	trace.FlushStarted: phaseFlush, trace.SyncStarted: phaseSync, trace.SyncEnded: phaseUpload, trace.UploadEnded: phaseFile,
	trace.AsyncEnded: phaseSent, trace.Acked: phaseAcked, trace.Declined: phaseDeclined,
}

// follow keeps count of an event of the checkpoint, drawn or not.
func (c *camera) follow(e trace.Event) {
	if e.Subtask == none {
		c.ended = c.ended || e.Kind == trace.Completed || e.Kind == trace.Aborted
		return
	}
	p := &c.progress[e.Subtask]
	if phase, ok := phaseAfter[e.Kind]; ok {
		p.phase, p.since = phase, e.At
	}
	t, tally, others := c.tracksOf(e.Channel)
	switch e.Kind {
	case trace.BarrierQueued:
		tally.Sent += others
		if t.style = e.Style; c.ownLane(e.Channel) != none {
			t.sent, t.cut = true, written(c.view.Channel(e.Channel))
		}
	case trace.BarrierOvertook:
		t.style = e.Style
	case trace.BarrierLeft:
		c.block(e.Channel, e.Style.Blocks)
	case trace.BarrierProcessed:
		tally.Read += others
		if p.barriers += c.topology.Channels[e.Channel].Count; p.phase == phaseWaiting {
			p.phase, p.since = phaseAligning, e.At
		}
		if c.ended && p.phase == phaseAligning && p.barriers >= c.inputs[e.Subtask] {
			p.phase = phaseLate
		}
	case trace.SyncStarted:
		p.snapshot = true
	case trace.InputPersisted, trace.OutputPersisted:
		tally.Persisted += e.Bytes * int64(others)
		c.ledger.persist(e, c.ownLane(e.Channel), c.topology.Channels[e.Channel].Count)
	case trace.AsyncEnded:
		c.ledger.close(e.Subtask, e.Bytes*int64(c.topology.Subtasks[e.Subtask].Weight))
	case trace.Acked:
		c.acked += c.topology.Subtasks[e.Subtask].Weight
		c.ledger.count(e.Subtask)
		if at := c.subtasks[e.Subtask]; at.summed != none {
			c.summed[at.summed] += at.others
		}
	default:
	}
}

// tracksOf finds a channel's own track, and the tally that it adds so many real
// channels to. Where it has none, it gets one that nobody reads.
func (c *camera) tracksOf(channel int) (own *track, tally *Tally, others int) {
	own, tally = &track{}, &Tally{}
	if channel == none {
		return own, tally, 0
	}
	at := c.channels[channel]
	if at.own != none {
		own = &c.tracks[at.own]
	}
	if at.summed != none {
		tally = &c.tracks[at.summed].tally
	}
	return own, tally, at.others
}

func (c *camera) block(channel int, blocked bool) {
	if c.blocked[channel] == blocked {
		return
	}
	_, tally, others := c.tracksOf(channel)
	if c.blocked[channel] = blocked; blocked {
		tally.Blocked += others
	} else {
		tally.Blocked -= others
	}
}

func (c *camera) realSubtasks() (n int) {
	for _, v := range c.run.Job.Vertices {
		n += v.Parallelism
	}
	return n
}

// undrawnStored is the ledger's own sum in a full run. A reduced run rounds each
// subtask's bytes, so there it is what the drawn chunks leave of the result's.
func (c *camera) undrawnStored() int64 {
	if c.run.Reduction == nil {
		return c.ledger.undrawnStored
	}
	rest := int64(c.checkpoint.PersistedBytes)
	for _, chunk := range c.ledger.chunks {
		rest -= chunk.Stored
	}
	return rest
}

func (c *camera) finish() *Take {
	for _, s := range c.steps {
		c.frames[s.frame].Step = c.describe(s)
	}
	c.tellWaits()
	for lane, channel := range c.channelOf {
		c.lanes[lane].Wait = c.queueWait(channel)
	}
	checkpoint := c.checkpoint
	drawn := func(vertex string, index int) bool {
		return slices.ContainsFunc(c.nodes, func(n Node) bool { return n.Others == 0 && n.Vertex == vertex && n.Index == index })
	}
	checkpoint.Subtasks = slices.DeleteFunc(slices.Clone(checkpoint.Subtasks), func(s model.Subtask) bool { return !drawn(s.Vertex, s.Index) })
	checkpoint.WaitingFor = slices.DeleteFunc(slices.Clone(checkpoint.WaitingFor), func(w model.Waiting) bool { return !drawn(w.Vertex, w.Index) })
	return &Take{
		Checkpoint: checkpoint, Subtasks: c.realSubtasks(), HiddenVertices: c.hiddenVertices,
		SegmentSize: c.run.Job.Buffers.SegmentSize,
		Nodes:       c.nodes, Lanes: c.lanes, Frames: c.frames, Chunks: c.ledger.chunks, Undrawn: c.undrawnStored(),
		Uncounted: c.ledger.uncounted(),
	}
}
