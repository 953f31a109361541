package dump

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/observed"
)

// replies are saved replies by request path. They answer as a cluster does.
type replies map[string]json.RawMessage

// failedSuffix, after a path, marks a request that failed when a dump was taken.
const failedSuffix = " failed"

func (r replies) Get(_ context.Context, path string) ([]byte, error) {
	path, _, _ = strings.Cut(path, "?") // the list of metrics has their values too
	if reply, ok := r[path]; ok {
		return reply, nil
	} else if r[path+failedSuffix] != nil {
		return nil, fmt.Errorf("the request for %s had failed", path)
	}
	return nil, fmt.Errorf("%w to %s", ErrAbsent, path)
}

// withMetricsJoined adds the replies to PATH?get=NAMES to the list under PATH, so
// that they answer a request for any of those names.
func (r replies) withMetricsJoined() replies {
	lists := map[string][]json.RawMessage{}
	for _, path := range slices.Sorted(maps.Keys(r)) {
		var items []json.RawMessage
		if base, _, _ := strings.Cut(path, "?"); strings.HasSuffix(base, "/metrics") && json.Unmarshal(r[path], &items) == nil {
			lists[base] = append(lists[base], items...)
		}
	}
	for path, items := range lists {
		r[path] = encode(items)
	}
	return r
}

// jobs are those that have a reply, which may be fewer than their cluster listed.
func (r replies) jobs(ctx context.Context) (jobs []Listed, err error) {
	for _, path := range slices.Sorted(maps.Keys(r)) {
		if id, ok := strings.CutPrefix(path, "/jobs/"); ok && path != overviewPath && validID.MatchString(id) {
			job, err := need[Listed](ctx, r, path)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, Listed{id, job.Name, job.State})
		}
	}
	return jobs, nil
}

// bundle is the replies that one file holds with their paths.
type bundle struct {
	now, earlier replies
	logged       []*observed.History
}

// collection is what some files hold.
type collection struct {
	bundles []bundle
	loose   []looseReply
	notes   []string
}

func (c *collection) read(ctx context.Context, want string) (*Dump, error) {
	c.addJobsFromPlans()
	id, err := c.choose(ctx, want)
	if err != nil {
		return nil, err
	}
	now, earlier := c.merge(ctx, id)
	c.placeAboutJob(id, now)
	var d Dump
	if d.Now, err = TakeJob(ctx, now, id); err != nil {
		return nil, err
	}
	c.placeAboutVertices(&d.Now.Job, now, earlier)
	if err := cmp.Or(d.Now.TakeCounters(ctx, now), d.Now.TakeRest(ctx, now)); err != nil {
		return nil, err
	}
	if earlier[d.Now.path("")] != nil {
		if d.Earlier, err = TakeJob(ctx, earlier, id); err != nil {
			return nil, fmt.Errorf(`in its "earlier" sample, %w`, err)
		}
		err = d.Earlier.TakeCounters(ctx, earlier)
	}
	for _, b := range c.bundles {
		d.AddLogged(b.logged)
	}
	d.Notes = c.notes
	return &d, err
}

func (c *collection) choose(ctx context.Context, want string) (id string, err error) {
	all := replies{}
	for _, b := range c.bundles {
		maps.Copy(all, b.now)
	}
	jobs, err := all.jobs(ctx)
	if err != nil {
		return "", err
	}
	if len(jobs) == 0 {
		return "", errors.New("it has no job: there is no reply to /jobs/ID; save that one too, or read checkpoints alone with `ckptsim history`")
	}
	return Choose(jobs, want)
}

// merge lays the files' replies over each other, the newest on top. The earlier
// reading is the newest file's own, or else the oldest file, if that is older.
func (c *collection) merge(ctx context.Context, id string) (now, earlier replies) {
	type dated struct {
		bundle
		age Number // how long the job had run; 0 for a file without the job's own reply
	}
	var all []dated
	for _, b := range c.bundles {
		d := dated{bundle: b}
		if job, err := need[Job](ctx, b.now, "/jobs/"+id); err == nil && len(job.Vertices) > 0 {
			d.age = 1 + job.Vertices[0].Duration
		}
		all = append(all, d)
	}
	slices.SortStableFunc(all, func(a, b dated) int { return cmp.Compare(a.age, b.age) })
	newest := all[len(all)-1]
	now, earlier = replies{}, replies{}
	maps.Copy(earlier, newest.earlier)
	for _, d := range all {
		stale := d.age > 0 && d.age < newest.age
		if stale && len(earlier) == 0 {
			maps.Copy(earlier, d.now)
		}
		for path, reply := range d.now {
			if counts := strings.Contains(path, "/vertices/") || strings.HasPrefix(path, taskManagersPath); !stale || !counts {
				now[path] = reply
			}
		}
	}
	return now, earlier
}
