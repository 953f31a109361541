package chrometrace

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// process is the [trace.Observer] of one variant.
type process struct {
	*file
	pid     int
	variant loader.Variant

	trace.Topology
	view trace.View
	rows map[rowKey][]thread
	// queued has the barriers that are on their way.
	queued map[passage]trace.Event
	// flushing has, by subtask, the start of its last flush.
	flushing []trace.Event
	// ranOn has each checkpoint's subtasks, which a rescaling changes.
	ranOn map[int64][]trace.Subtask
}

func newProcess(f *file, pid int, variant loader.Variant) *process {
	return &process{
		file: f, pid: pid, variant: variant,
		rows: map[rowKey][]thread{}, queued: map[passage]trace.Event{}, ranOn: map[int64][]trace.Subtask{},
	}
}

type passage struct {
	channel    int
	checkpoint int64
}

// kinds names each event, and says whether its Bytes mean anything.
var kinds = map[trace.Kind]struct {
	name  string
	sized bool
}{
	trace.Triggered: {"triggered", false}, trace.Acked: {"acknowledged", false}, trace.Completed: {"completed", false},
	trace.Aborted: {"aborted", false}, trace.TaskManagerLost: {"TaskManager silent", false},
	trace.TasksDown: {"job failed", false}, trace.Deployed: {"deployed", false},

	trace.BarrierQueued: {"barrier queued", true}, trace.BarrierOvertook: {"barrier overtook output", true},
	trace.BarrierLeft: {"barrier left", false}, trace.BarrierReceived: {"barrier received", true},
	trace.BarrierAnnounced: {"barrier announced", false}, trace.BarrierPromoted: {"barrier overtook input", true},
	trace.BarrierProcessed: {"barrier processed", false}, trace.ChannelResumed: {"channel resumed", false},
	trace.CancelProcessed: {"cancel marker processed", false},

	trace.TriggerReceived: {"trigger received", false}, trace.TriggerProcessed: {"trigger processed", false},
	trace.TimerDue: {"timer due", false}, trace.TimerProcessed: {"timer processed", false},
	trace.Captured: {"capture started", false}, trace.SyncStarted: {"sync started", false}, trace.SyncEnded: {"sync ended", false},
	trace.UploadStarted: {"upload started", true}, trace.UploadEnded: {"upload ended", true},
	trace.InputPersisted: {"input persisted", true}, trace.OutputPersisted: {"output persisted", true},
	trace.FileReleased: {"file released", false}, trace.FileClosed: {"file closed", true},
	trace.AsyncEnded: {"async ended", true}, trace.Declined: {"declined", false}, trace.Running: {"running", false},
	trace.FlushStarted: {"flush started", false},
}

// nameOf tells apart what the trace gives one kind.
func nameOf(e trace.Event) string {
	switch {
	case e.Kind == trace.TaskManagerLost && e.Loss.Killed:
		return "TaskManager killed"
	case e.Kind == trace.TasksDown && e.Outage.Rescales:
		return "job stopped to rescale"
	case e.Kind == trace.TasksDown && !e.Outage.Whole:
		return "region failed"
	case e.Kind == trace.Deployed && !e.Outage.Whole:
		return "region deployed"
	default:
		return kinds[e.Kind].name
	}
}

func (p *process) Begin(topology trace.Topology, view trace.View) {
	rescaled := p.view != nil
	p.Topology, p.view = topology, view
	p.flushing = make([]trace.Event, len(topology.Subtasks))
	if rescaled {
		return
	}
	p.write(event{Name: "process_name", Phase: metadata, Process: p.pid, Args: args{Name: p.variant.Name}})
	p.write(event{Name: "process_sort_index", Phase: metadata, Process: p.pid, Args: args{SortIndex: p.pid}})
	p.sampleQueues()
}

func (p *process) Event(e trace.Event) {
	about := p.argsOf(e)
	if kinds[e.Kind].sized {
		about.Bytes = &e.Bytes
	}
	if e.Kind == trace.FlushStarted {
		about.Records = e.Bytes
	}
	owner := e.Subtask
	if e.Kind == trace.Acked {
		owner, about.Subtask = trace.None, p.name(e.Subtask)
	}
	p.write(event{
		Name: nameOf(e), Category: "event", Phase: instant, Scope: "t", Time: microsOf(e.At),
		Process: p.pid, Thread: p.thread(p.subtask(owner), eventsRow, e.At, e.At), Args: about,
	})

	switch at := (passage{e.Channel, e.Checkpoint}); e.Kind {
	case trace.Triggered:
		p.ranOn[e.Checkpoint] = p.Subtasks
	case trace.BarrierQueued:
		p.queued[at] = e
	case trace.BarrierProcessed:
		if sent, ok := p.queued[at]; ok {
			delete(p.queued, at)
			p.passage(sent, e.At, "")
		}
	case trace.FlushStarted:
		p.flushing[e.Subtask] = e
	case trace.SyncStarted:
		if began := p.flushing[e.Subtask]; began.Checkpoint == e.Checkpoint {
			p.slice(p.subtask(e.Subtask), snapshotRow, "flush", began.At, e.At, args{Checkpoint: e.Checkpoint, Records: began.Bytes})
		}
	case trace.TasksDown:
		down := make([]bool, len(p.Subtasks))
		for _, i := range e.Outage.Subtasks {
			down[i] = true
		}
		p.abandon(e.At, func(sender int) bool { return down[sender] })
	default:
	}
}

func (p *process) argsOf(e trace.Event) args {
	about := args{Checkpoint: e.Checkpoint}
	if e.Channel != trace.None {
		c := p.Channels[e.Channel]
		about.Channel = p.name(c.From) + " to " + p.name(c.To)
	}
	if e.Kind >= trace.BarrierQueued && e.Kind <= trace.BarrierProcessed {
		about.Barrier = e.Style.String()
	}
	if e.Outage != nil {
		about.Subtasks = e.Outage.Real
	}
	if e.Loss != nil {
		about.TaskManager = &e.Loss.TaskManager
	}
	return about
}

// passage writes a barrier's time in its channel, with the bytes that it found ahead.
func (p *process) passage(sent trace.Event, end time.Duration, status string) {
	about := p.argsOf(sent)
	about.Bytes, about.Status = &sent.Bytes, status
	p.slice(p.subtask(p.Channels[sent.Channel].To), barriersRow, "barrier from "+p.name(sent.Subtask), sent.At, end, about)
}

// abandon ends the passages of the barriers that will never be read, as their senders are gone.
func (p *process) abandon(now time.Duration, gone func(sender int) bool) {
	for _, sent := range slices.SortedFunc(maps.Values(p.queued), func(a, b trace.Event) int {
		return cmp.Or(cmp.Compare(a.Checkpoint, b.Checkpoint), cmp.Compare(a.Channel, b.Channel))
	}) {
		if gone(sent.Subtask) {
			delete(p.queued, passage{sent.Channel, sent.Checkpoint})
			p.passage(sent, now, "never read")
		}
	}
}

// finish writes the checkpoints and their phases, as the result has them.
func (p *process) finish(result *model.Result) {
	p.abandon(p.variant.Job.Duration, func(int) bool { return true })
	for _, c := range result.Checkpoints {
		traced := map[string]subtask{} // a reduced run has only some
		for _, s := range p.ranOn[c.ID] {
			at := p.identify(s)
			traced[at.name] = at
		}
		trigger := c.Trigger.Duration()
		about := args{Checkpoint: c.ID, Status: cmp.Or(string(c.FailureReason), string(c.Status)), Bytes: new(int64(c.SizeBytes))}
		p.slice(coordinator, phasesRow, fmt.Sprintf("%s %d", c.Type, c.ID), trigger, trigger+c.Duration.Duration(), about)
		for _, s := range c.Subtasks {
			at, isTraced := traced[subtaskName(s.Vertex, s.Index)]
			phase := func(r row, name string, start, length time.Duration) {
				if isTraced && length > 0 {
					p.slice(at, r, name, trigger+start, trigger+start+length, args{Checkpoint: c.ID, Barrier: string(s.Barrier)})
				}
			}
			phase(phasesRow, "start delay", 0, s.StartDelay.Duration())
			phase(phasesRow, "alignment", s.StartDelay.Duration(), s.Alignment.Duration())
			phase(snapshotRow, "sync", s.SyncStart.Duration(), s.Sync.Duration())
			phase(snapshotRow, "async", s.SyncStart.Duration()+s.Sync.Duration(), s.Async.Duration())
		}
	}
}

func (p *process) name(at int) string { return p.subtask(at).name }

// The counters have so many samples, or fewer where each takes looks at many channels.
const mostSamples, fewestSamples, mostLooks = 600, 20, 1_000_000

// sampleQueues counts, for each vertex, the bytes that are on their way to it.
func (p *process) sampleQueues() {
	job := p.variant.Job
	samples := min(mostSamples, max(fewestSamples, mostLooks/max(1, len(p.Channels))))
	for i := range samples {
		p.view.At(job.Duration/time.Duration(samples)*time.Duration(i), func() {
			bytes := make([]int64, len(job.Vertices))
			for channel, c := range p.Channels {
				bytes[p.Subtasks[c.To].Vertex] += p.view.Channel(channel).Bytes() * int64(c.Count)
			}
			for v, vertex := range job.Vertices {
				if len(vertex.Inputs) > 0 {
					p.write(event{Name: "in flight to " + vertex.Name, Phase: counter, Time: microsOf(p.view.Now()), Process: p.pid, Args: args{Bytes: &bytes[v]}})
				}
			}
		})
	}
}
