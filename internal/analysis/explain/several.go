package explain

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/trace"
	"github.com/ckptsim/ckptsim/model"
)

// Checkpoints is [Checkpoint] for several, at the cost of one run.
func Checkpoints(ctx context.Context, job model.Job, result *model.Result, all []model.Checkpoint, options model.Options) ([]*Explanation, error) {
	if len(all) == 0 {
		return nil, nil
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	watchers, left := make(recorders, len(all)), len(all)
	for i, c := range all {
		watchers[i] = &recorder{job: job.During(result, c.Trigger.Duration()), id: c.ID, stop: func() {
			if left--; left == 0 {
				stop()
			}
		}}
	}
	_, err := model.Run(trace.With(watching, watchers), job, options.Like(result))
	explained := make([]*Explanation, len(all))
	for i, r := range watchers {
		if r.end == nil {
			return nil, cmp.Or(err, fmt.Errorf("checkpoint %d did not come again: does the policy keep state between runs?", r.id))
		}
		explained[i] = (&reading{recorder: r, scenario: job, result: result, checkpoint: all[i]}).explain()
	}
	return explained, nil
}

type recorders []*recorder

func (all recorders) Begin(t trace.Topology, view trace.View) {
	for _, r := range all {
		r.Begin(t, view)
	}
}

func (all recorders) Event(e trace.Event) {
	for _, r := range all {
		r.Event(e)
	}
}
