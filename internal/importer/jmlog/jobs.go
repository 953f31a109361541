package jmlog

import (
	"cmp"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// These bound the memory. Past mostItems, in all lists of all jobs, the older items are thinned out.
const (
	mostJobs  = 10_000
	mostItems = 200_000
)

// jobs enters the messages in the histories of their jobs.
type jobs struct {
	all     []*job
	byID    map[string]*job
	byGraph map[string]*job
	items   int
	full    bool

	// The messages about a failure name no job. The one that follows them does.
	failure *entry
	planned *entry        // a restart
	timeout time.Duration // the cluster's
}

type job struct {
	observed.History
	graph string
	// These are about the file being read, as the one before it may be of any time.
	active        observed.Time // its last checkpoint's end; 0 once a restart is accounted for
	reinitialized bool
	restart       int // 1 + the index of the restart that is under way

	folded folded
}

func (js *jobs) startFile() {
	js.failure, js.planned = nil, nil
	for _, j := range js.all {
		j.active, j.reinitialized, j.restart = 0, false, 0
	}
}

// of is nil for a message whose job is not known.
func (js *jobs) of(e *entry) *job {
	if e.job == "" {
		if j := js.byGraph[e.graph]; j != nil || len(js.all) != 1 {
			return j
		}
		return js.all[0]
	}
	if js.byID == nil {
		js.byID, js.byGraph = map[string]*job{}, map[string]*job{}
	}
	if js.byID[e.job] == nil {
		if js.full = len(js.all) == mostJobs; js.full {
			return nil
		}
		j := &job{History: observed.History{ID: e.job, LocalTime: true}}
		js.byID[e.job], js.all = j, append(js.all, j)
	}
	return js.byID[e.job]
}

func (js *jobs) enter(e *entry) {
	switch e.kind {
	case fileStarts:
		js.startFile()
		return
	case timeoutSet:
		js.timeout = e.duration
		return
	case rescaled: // which is no failure
		return
	case failure:
		js.settlePlanned()
		js.failure = e
		return
	case adaptiveRestart:
		js.failure, js.planned = e, e
		return
	case restartPlanned:
		js.settlePlanned()
		js.planned = e
		return
	}
	j := js.of(e)
	if j == nil {
		return
	}
	if e.kind == switched {
		js.switchState(j, e)
	} else {
		js.settlePlanned()
	}
	before := j.size()
	js.enterIn(j, e)
	j.Name, j.Until = cmp.Or(e.name, j.Name), max(j.Until, e.at)
	j.LocalTime = j.LocalTime && e.local
	if js.items += j.size() - before; js.items > mostItems {
		js.thin()
	}
}

func (js *jobs) enterIn(j *job, e *entry) {
	switch e.kind {
	case triggered:
		j.add(observed.Checkpoint{ID: e.id, At: e.trigger, InProgress: true, Savepoint: e.savepoint})
		j.setState(observed.Running, e.at)
		j.restart = 0
	case completed:
		j.add(observed.Checkpoint{ID: e.id, At: observed.TimeOf(e.at.Add(-e.duration)), Duration: e.duration, Size: e.size})
		j.active, j.reinitialized = e.at, false
	case checkpointFailed:
		j.add(observed.Checkpoint{ID: e.id, At: e.at, Failure: e.cause})
	case untriggered:
		if !j.folded.untriggered.has(second(e.at)) {
			j.Untriggered = append(j.Untriggered, observed.Event{At: e.at, Cause: e.cause.Or(observed.TriggerFailed)})
		}
	case initialized:
		j.reinitialized = true
	case graphCreated:
		delete(js.byGraph, j.graph)
		j.graph, js.byGraph[e.graph] = e.graph, j
	case fromSavepoint:
		j.active = 0
	case restored: // with no restart before it: the JobManager is a new one, or lines were filtered out
		if j.active > 0 && j.active < e.at && j.reinitialized {
			j.addRestart(observed.Event{At: e.at, Cause: observed.JobManagerLost})
		} else if j.active > 0 && j.active < e.at {
			j.addRestart(observed.Event{At: e.at, Cause: observed.Unknown})
		}
	case taskRuns:
		if j.restart > 0 {
			r := &j.Restarts[j.restart-1]
			r.Down = max(r.Down, e.at.Sub(r.At))
		}
	}
}

func (js *jobs) switchState(j *job, e *entry) {
	state := observed.StateOf(e.state)
	switch adaptive := js.planned != nil && js.planned.kind == adaptiveRestart; {
	case state == observed.Restarting, state == observed.Canceled && adaptive: // the adaptive scheduler cancels the old graph
		state = observed.Restarting
		js.restart(j, e.at)
	case e.state == "CANCELED" && j.State == observed.Restarting:
		state = observed.Restarting
	case state == observed.Failed:
		j.FailedBy = j.FailedBy.Or(observed.Restart(e.at, e.cause, e.exception).Cause)
	}
	if state.Ended() {
		j.active = 0
	}
	js.failure, js.planned = nil, nil
	j.setState(state, e.at)
}

// settlePlanned counts a restart for which the job did not change its state, unless it was restarting already.
func (js *jobs) settlePlanned() {
	if js.planned == nil {
		return
	}
	if j := js.of(js.planned); j != nil && j.State != observed.Restarting {
		js.restart(j, js.planned.at)
	}
	js.failure, js.planned = nil, nil
}

func (js *jobs) restart(j *job, at observed.Time) {
	restart := observed.Event{At: at, Cause: observed.Unknown}
	if f := js.failure; f != nil {
		restart = observed.Restart(at, f.cause, f.exception)
	}
	j.addRestart(restart)
	js.items++
}

func (j *job) addRestart(e observed.Event) {
	if j.active, j.restart = 0, 0; !j.folded.restarts.has(second(e.At)) {
		j.Restarts = append(j.Restarts, e)
		j.restart = len(j.Restarts)
	}
}

// setState lets the newest line win, in whatever order the files come.
func (j *job) setState(state observed.State, at observed.Time) {
	const threads = time.Second // which do not log in the order of their stamps
	if j.State == "" || state != "" && j.Until.Sub(at) < threads {
		j.State = state
	}
}

func (j *job) add(c observed.Checkpoint) {
	if j.folded.hasCheckpoint(c) {
		return
	}
	const concurrent = 8 // its earlier lines are among the last few; Tidy finds any others
	for i := len(j.Checkpoints) - 1; i >= max(0, len(j.Checkpoints)-concurrent); i-- {
		if j.Checkpoints[i].Absorb(c) {
			return
		}
	}
	j.Checkpoints = append(j.Checkpoints, c)
}

func (j *job) size() int { return len(j.Checkpoints) + len(j.Restarts) + len(j.Untriggered) }

func (js *jobs) histories() (all []*observed.History) {
	js.settlePlanned()
	for _, j := range js.all {
		j.Tidy()
		h := j.History
		if h.State != observed.Failed {
			h.FailedBy = ""
		}
		h.Timeout = cmp.Or(h.ExpiredAfter(), js.timeout) // the job's code may have set another than the cluster's
		all = append(all, &h)
	}
	return all
}
