package dump

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// ErrWhichJob is wrapped by the error for a job that is not named, or not there.
var ErrWhichJob = errors.New("name one with --job")

// validID is what may go into a request's path. Flink's IDs are hexadecimal.
var validID = regexp.MustCompile(`^[0-9A-Za-z_-]{1,64}$`)

// List asks a cluster for its jobs.
func List(ctx context.Context, source Source) ([]Listed, error) {
	o, err := need[overview](ctx, source, overviewPath)
	if err != nil {
		return nil, err
	}
	if o.Jobs == nil {
		return nil, fmt.Errorf("the reply to %s lists no jobs, so this is not Flink's REST API", overviewPath)
	}
	return slices.DeleteFunc(o.Jobs, func(j Listed) bool { return !validID.MatchString(j.ID) }), nil
}

// Ended reports whether the job will not run again.
func (j Listed) Ended() bool {
	return slices.Contains([]string{"FINISHED", "CANCELED", "FAILED", "SUSPENDED"}, j.State)
}

// Choose returns the job that want names by its ID, its name or the start of its
// ID. Of several, and when want is empty, it takes the only one that has not ended.
func Choose(jobs []Listed, want string) (id string, err error) {
	if len(jobs) == 0 {
		return "", errors.New("the cluster has no job")
	}
	named := where(jobs, func(j Listed) bool { return want != "" && (strings.EqualFold(j.ID, want) || j.Name == want) })
	if len(named) == 0 {
		named = where(jobs, func(j Listed) bool { return strings.HasPrefix(j.ID, strings.ToLower(want)) })
	}
	if running := where(named, func(j Listed) bool { return !j.Ended() }); len(running) > 0 {
		named = running
	}
	switch len(named) {
	case 0:
		return "", fmt.Errorf("there is no job %s; %w:%s", units.Quote(want), ErrWhichJob, listing(jobs))
	case 1:
		return named[0].ID, nil
	}
	return "", fmt.Errorf("there are %d jobs; %w:%s", len(named), ErrWhichJob, listing(named))
}

func where(jobs []Listed, keep func(Listed) bool) []Listed {
	return slices.DeleteFunc(slices.Clone(jobs), func(j Listed) bool { return !keep(j) })
}

func listing(jobs []Listed) string {
	const most = 50
	var b strings.Builder
	for _, j := range jobs[:min(len(jobs), most)] {
		fmt.Fprintf(&b, "\n  %s  %-10.20s  %.200s", j.ID, plain.Text(j.State), plain.Text(j.Name))
	}
	if len(jobs) > most {
		fmt.Fprintf(&b, "\n  and %d more", len(jobs)-most)
	}
	return b.String()
}
