package rest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/input/observed"
)

const (
	// askAgain is how often the counters are asked for while Flink has none.
	askAgain = 4
	// refreshPauses outlast the 10 s for which Flink keeps its counters.
	refreshPauses = 24
	// lagPauses are the sample of a job that lags, if the user asks for none.
	lagPauses = 40
)

// Read reads a job, which is as for [dump.Choose]. With a sample, it reads the
// counters twice, at least that far apart. It does so too if a source lags.
func (c *Client) Read(ctx context.Context, job string, sample time.Duration) (*dump.Dump, error) {
	defer c.http.CloseIdleConnections()
	jobs, err := dump.List(ctx, c)
	if err != nil {
		return nil, err
	}
	id, err := dump.Choose(jobs, cmp.Or(job, c.address.Job))
	if err != nil {
		return nil, err
	}
	// Flink fetches its metrics only when it is asked, and answers from the last
	// fetch, however old. So this first request only wakes it.
	var d dump.Dump
	if d.Now, err = dump.TakeJob(ctx, c, id); err != nil {
		return nil, err
	}
	running := !d.Now.Job.Ended()
	sampling := sample > 0 && running
	counters, others := d.Now.Requests()
	if sampling {
		counters *= 2
	}
	c.expected.Store(int64(counters + others))

	if running {
		d.Now, err = c.counters(ctx, id, askAgain, fetched)
	} else {
		err = d.Now.TakeCounters(ctx, c)
	}
	if err == nil && running && !sampling && d.Now.Lags() { // one reading would not tell whether it falls behind
		sampling, sample = true, lagPauses*c.pause
		c.expected.Add(int64(counters))
	}
	if err == nil && sampling {
		d.Earlier = d.Now
		d.Now, err = c.laterCounters(ctx, d.Earlier, sample)
	}
	if err == nil {
		err = c.finish(ctx, d.Now)
	}
	if err != nil {
		return nil, err
	}
	return &d, nil
}

// Histories reads what the cluster's jobs did: all of them, or the one that job or the address names.
// With a sample it reads them again after that time, and so sees more than Flink remembers.
// It does so too if a source is behind, to see whether its lag grows.
func (c *Client) Histories(ctx context.Context, job string, sample time.Duration) (all []*observed.History, err error) {
	defer c.http.CloseIdleConnections()
	jobs, err := dump.List(ctx, c)
	if err != nil {
		return nil, err
	}
	if want := cmp.Or(job, c.address.Job); want != "" || len(jobs) == 0 {
		id, err := dump.Choose(jobs, want)
		if err != nil {
			return nil, err
		}
		jobs = []dump.Listed{{ID: id}}
	}
	all, earlier, err := c.historiesNow(ctx, jobs)
	if err != nil || sample == 0 && !slices.ContainsFunc(earlier, (*dump.Reading).Behind) {
		return all, err
	}
	if err := sleep(ctx, cmp.Or(sample, lagPauses*c.pause)); err != nil {
		return nil, err
	}
	later, now, err := c.historiesNow(ctx, jobs)
	for i, h := range later {
		h.Lags = now[i].LagsSince(earlier[i])
	}
	return append(all, later...), err
}

// historiesNow gives each job's history, and its sources if it runs.
func (c *Client) historiesNow(ctx context.Context, jobs []dump.Listed) (all []*observed.History, sources []*dump.Reading, err error) {
	for _, j := range jobs {
		h, err := dump.TakeHistory(ctx, c, j.ID)
		if err != nil {
			return nil, nil, err
		}
		all = append(all, h)
	}
	// Those requests have woken the fetching of metrics.
	if err := sleep(ctx, c.pause); err != nil {
		return nil, nil, err
	}
	sources = make([]*dump.Reading, len(all))
	for i, h := range all {
		if h.State == observed.Running {
			sources[i] = dump.TakeSources(ctx, c, h.ID)
			h.Lags = sources[i].LagsSince(nil)
		}
	}
	return all, sources, ctx.Err()
}

// finish reads the rest, and makes sure that the replies that are missing are not
// missing because the job or the server has gone.
func (c *Client) finish(ctx context.Context, r *dump.Reading) error {
	if err := r.TakeRest(ctx, c); err != nil {
		return err
	}
	_, err := c.Get(ctx, "/jobs/"+r.Job.ID)
	return err
}

func (c *Client) laterCounters(ctx context.Context, earlier *dump.Reading, after time.Duration) (*dump.Reading, error) {
	if err := sleep(ctx, after); err != nil {
		return nil, err
	}
	if _, err := c.Get(ctx, "/jobs/"+earlier.Job.ID); err != nil { // wakes the fetching again
		return nil, err
	}
	return c.counters(ctx, earlier.Job.ID, refreshPauses, func(r *dump.Reading) bool { return fetched(r) && allMoved(earlier, r) })
}

// counters asks for the job's sums until they are good, or the tries are spent,
// and then reads every subtask's counters.
func (c *Client) counters(ctx context.Context, id string, tries int, good func(*dump.Reading) bool) (r *dump.Reading, err error) {
	for ; tries > 0 && (r == nil || !good(r)); tries-- {
		if err := sleep(ctx, c.pause); err != nil {
			return nil, err
		}
		if r, err = dump.TakeJob(ctx, c, id); err != nil {
			return nil, err
		}
	}
	return r, r.TakeCounters(ctx, c)
}

// fetched reports whether Flink has the counters of every running vertex.
func fetched(r *dump.Reading) bool {
	return !slices.ContainsFunc(r.Job.Vertices, func(v dump.JobVertex) bool { return v.Status == "RUNNING" && !v.Metrics.Fetched() })
}

// allMoved reports whether every running vertex has newer counters than before.
func allMoved(before, now *dump.Reading) bool {
	return !slices.ContainsFunc(now.Job.Vertices, func(v dump.JobVertex) bool {
		return v.Status == "RUNNING" && slices.ContainsFunc(before.Job.Vertices, func(old dump.JobVertex) bool {
			a, b := old.Metrics, v.Metrics
			return old.ID == v.ID && a.ReadRecords == b.ReadRecords && a.WriteRecords == b.WriteRecords &&
				a.Idle == b.Idle && a.Backpressured == b.Backpressured && a.Busy == b.Busy
		})
	})
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
