package rest

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
)

const (
	// askAgain is how often the counters are asked for while Flink has none.
	askAgain = 4
	// refreshPauses outlast the 10 s for which Flink keeps its counters.
	refreshPauses = 24
)

// Read reads a job, which is as for [dump.Choose]. With a sample, it reads the
// counters twice, at least that far apart.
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
	var d dump.Dump
	if d.Now, err = c.counters(ctx, id, askAgain, fetched); err != nil {
		return nil, err
	}
	if sample > 0 && !d.Now.Job.Ended() {
		d.Earlier = d.Now
		if err := sleep(ctx, sample); err != nil {
			return nil, err
		}
		moved := func(r *dump.Reading) bool { return fetched(r) && allMoved(d.Earlier, r) }
		if d.Now, err = c.counters(ctx, id, refreshPauses, moved); err != nil {
			return nil, err
		}
	}
	if err := d.Now.TakeRest(ctx, c); err != nil {
		return nil, err
	}
	if err := c.gaveUp.Load(); err != nil {
		return nil, *err
	}
	return &d, nil
}

// counters reads until they are good, or the tries are spent. Flink fetches its
// metrics only when it is asked, and answers from the last fetch, however old;
// so the first request only wakes it.
func (c *Client) counters(ctx context.Context, id string, tries int, good func(*dump.Reading) bool) (r *dump.Reading, err error) {
	if _, err := c.Get(ctx, "/jobs/"+id); err != nil {
		return nil, err
	}
	for ; tries > 0 && (r == nil || !good(r)); tries-- {
		if err := sleep(ctx, c.pause); err != nil {
			return nil, err
		}
		if r, err = dump.TakeCounters(ctx, c, id); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// fetched reports whether asking again would tell no more.
func fetched(r *dump.Reading) bool {
	for i, v := range r.Vertices {
		late := v.Backpressure != nil && v.Backpressure.Status == "deprecated"
		if r.Job.Vertices[i].Status == "RUNNING" && (late || !r.Job.Vertices[i].Metrics.Fetched()) {
			return false
		}
	}
	return true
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
