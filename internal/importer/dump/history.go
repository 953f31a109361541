package dump

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/model"
)

// History is what the job did, by Flink's replies and by the dump's Logged.
func (d *Dump) History() *observed.History {
	h := d.Now.History()
	h.Lags = d.Now.LagsSince(d.Earlier)
	if d.Logged != nil {
		h.Merge(d.Logged)
	}
	return h
}

// AddLogged takes the job's own history from those of a log, and reports whether it was among them.
func (d *Dump) AddLogged(all []*observed.History) bool {
	i := slices.IndexFunc(all, func(h *observed.History) bool { return h.ID == d.Now.Job.ID })
	if i >= 0 && d.Logged != nil {
		d.Logged.Merge(all[i])
	} else if i >= 0 {
		d.Logged = all[i]
	}
	return i >= 0
}

// AddLog is [Dump.AddLogged] for a log that the user gave. It returns a note if that is about other jobs.
func (d *Dump) AddLog(all []*observed.History) (notes []string) {
	if d.AddLogged(all) || len(all) == 0 {
		return nil
	}
	return []string{"The log was not used: it says nothing of job " + d.Now.Job.ID + "."}
}

// TakeHistory reads only what a job did. That takes four requests, and works for a job in any state.
func TakeHistory(ctx context.Context, source Source, id string) (*observed.History, error) {
	r := &Reading{}
	job, err := need[Job](ctx, source, "/jobs/"+id)
	if err == nil {
		r.Job = *job
	} else if !errors.Is(err, ErrAbsent) {
		return nil, err
	}
	r.Job.ID = id
	if r.takeExceptions(ctx, source); len(r.Failed) > 0 { // without them, a job in trouble could look well
		return nil, errors.New("the request for " + r.Failed[0] + " failed")
	}
	if err := r.takeCheckpoints(ctx, source); err != nil {
		return nil, err
	}
	return r.History(), nil
}

// History is what the job did, as far as Flink remembers.
func (r *Reading) History() *observed.History {
	h := &observed.History{ID: r.Job.ID, Name: r.Job.Name, State: observed.StateOf(r.Job.State), Until: observed.TimeOf(r.Job.Now)}
	if c := r.CheckpointConfig; c != nil {
		h.Interval, h.Timeout = observed.DurationOf(max(c.Interval.Value, c.MinPause.Value)), observed.DurationOf(c.Timeout.Value)
		h.InJobManager = c.Storage == InJobManager
	}
	if r.Exceptions != nil {
		for _, e := range slices.Backward(r.Exceptions.History.Entries) {
			class := cmp.Or(observed.RootOf(e.Trace), observed.RootOf(e.Name))
			h.Restarts = append(h.Restarts, observed.Restart(observed.TimeOf(e.Time), observed.CauseIn(e.Trace), class))
		}
	}
	if n := len(h.Restarts); n > 0 && h.State == observed.Failed {
		h.FailedBy, h.Restarts = h.Restarts[n-1].Cause, h.Restarts[:n-1]
	}
	if r.Checkpoints != nil {
		r.Checkpoints.addTo(h)
		// A job that tolerates no failed checkpoint, and has never failed, has had none that counts.
		if c := r.CheckpointConfig; c != nil && c.TolerableFailures == (Optional{Known: true}) && r.Exceptions != nil && len(r.Exceptions.History.Entries) == 0 && h.Untriggered != nil {
			h.Untriggered[0].Cause = observed.NotRunning
		}
		// A rescaling restores too, so the count is used only where the exceptions do not tell.
		if r.Exceptions == nil || len(r.Exceptions.History.Entries) >= flinksExceptions {
			restores := int64(r.Checkpoints.Counts.Restored)
			if len(h.Checkpoints) == 0 || h.Checkpoints[0].ID > 1 {
				restores-- // the job may have started from a savepoint
			}
			if more := restores - int64(len(h.Restarts)); more > 0 {
				h.Restarts = append(h.Restarts, observed.Event{Cause: observed.Unknown, More: more - 1})
			}
		}
	}
	h.Tidy()
	h.Timeout = cmp.Or(h.Timeout, h.ExpiredAfter())
	return h
}

// Flink remembers so many by default.
const flinksHistory, flinksExceptions = 10, 16

func (all *Checkpoints) addTo(h *observed.History) {
	var newest, running int64
	for _, c := range slices.Concat(all.History, all.Others) {
		listed := observed.Checkpoint{
			ID: max(0, c.ID), At: observed.TimeOf(c.Trigger), Duration: observed.DurationOf(c.Duration), Size: model.Bytes(c.Size),
			InProgress: c.Status != "COMPLETED" && c.Status != "FAILED", Savepoint: c.Savepoint,
		}
		if c.Status == "FAILED" {
			listed.Failure = observed.CauseIn(c.Failure)
		} else if listed.InProgress {
			running++
		}
		h.Checkpoints, newest = append(h.Checkpoints, listed), max(newest, c.ID)
	}
	h.Tidy()

	// Flink's count of failures includes the attempts while tasks were starting, which most jobs have.
	// Those took no ID, and are never the latest failure.
	h.Completed, h.Failed = int64(all.Counts.Completed), int64(all.Counts.Failed)
	counted, cause := h.Failed, observed.NotRunning
	switch listed, spent := h.Listed(model.Failed), newest-h.Completed-running; {
	case all.Counts.Restored == 0 && spent <= counted: // its IDs start at 1; older dumps lack Restored
		h.Failed = min(counted, max(listed, spent))
	case all.Latest != nil && all.Latest.Failed == nil, len(h.Checkpoints) < flinksHistory && h.Listed(model.Completed) == h.Completed:
		h.Failed = min(counted, listed)
	default:
		h.Failed, cause = min(counted, listed), observed.Unknown
	}
	if counted > h.Failed {
		h.Untriggered = []observed.Event{{Cause: cause, More: counted - h.Failed - 1}}
	}
}

// keep scrubs the reply, and moves all but the newest checkpoints to Others.
func (all *Checkpoints) keep(newest int) {
	list := slices.Concat(all.History, all.Others)
	current := len(all.History)
	if all.Latest != nil && all.Latest.Failed != nil {
		all.Latest.Failed.Failure = observed.CauseIn(all.Latest.Failed.Failure).Phrase()
		if failed := *all.Latest.Failed; !slices.ContainsFunc(list, func(c Checkpoint) bool { return c.ID == failed.ID }) {
			list = append(list, failed)
		}
	}
	all.History, all.Others = []Checkpoint{}, nil
	for i, c := range list {
		if c.Failure = observed.CauseIn(c.Failure).Phrase(); c.Savepoint || i >= current {
			all.Others = append(all.Others, c)
		} else {
			all.History = append(all.History, c)
		}
	}
	slices.SortStableFunc(all.History, func(a, b Checkpoint) int { return cmp.Compare(a.ID, b.ID) })
	older := max(0, len(all.History)-newest)
	all.History, all.Others = all.History[older:], append(all.Others, all.History[:older]...)
}

// takeExceptions keeps of each stack trace only a fixed phrase for its cause, or else the class at its root.
func (r *Reading) takeExceptions(ctx context.Context, source Source) {
	if r.Exceptions = try[Exceptions](ctx, r, source, r.path("/exceptions")); r.Exceptions != nil {
		for i, e := range r.Exceptions.History.Entries {
			r.Exceptions.History.Entries[i].Trace = cmp.Or(observed.CauseIn(e.Trace).Phrase(), observed.RootOf(e.Trace))
		}
	}
}

// ReadHistories reads what each job of some files did. A reply that was saved alone is of the
// only job, or else of one with no ID.
func ReadHistories(ctx context.Context, files ...File) (all []*observed.History, notes []string, err error) {
	c, err := collect(files)
	if err != nil {
		return nil, nil, err
	}
	const nameless = "ID" // as a message shows the path
	var ids []string
	take := func(source replies, id string) {
		h, takeErr := TakeHistory(ctx, source, id)
		if err = cmp.Or(err, takeErr); takeErr == nil {
			if all = append(all, h); id == nameless {
				h.ID = ""
			}
		}
	}
	for _, b := range c.bundles {
		jobs, listErr := b.now.jobs(ctx)
		err = cmp.Or(err, listErr)
		for _, job := range jobs {
			take(b.now, job.ID)
			if err == nil && observed.StateOf(job.State) == observed.Running {
				now, earlier := c.merge(ctx, job.ID)
				all[len(all)-1].Lags = TakeSources(ctx, now, job.ID).LagsSince(TakeSources(ctx, earlier, job.ID))
			}
			ids = append(ids, job.ID)
		}
		all = append(all, b.logged...)
	}
	// Each list of checkpoints is read with the other replies, so that lists from several times add up.
	id, shared := nameless, replies{}
	if ids = slices.Compact(ids); len(ids) == 1 {
		id = ids[0]
		shared, _ = c.merge(ctx, id)
	}
	c.placeAboutJob(id, shared)
	for _, l := range c.loose {
		if path := l.path(id); path == "/jobs/"+id+"/checkpoints" {
			one := maps.Clone(shared)
			one[path] = l.data
			take(one, id)
		}
	}
	if len(c.loose) > 0 && (shared["/jobs/"+id+"/checkpoints"] != nil || shared["/jobs/"+id+"/exceptions"] != nil) {
		take(shared, id)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", Names(files), err)
	}
	return all, c.notes, nil
}
