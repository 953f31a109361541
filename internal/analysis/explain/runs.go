package explain

import (
	"context"
	"fmt"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// Variant is the explanation of one variant's checkpoint.
type Variant struct {
	Variant string `json:"variant"`
	Policy  string `json:"policy"`
	// Detail and Reduction are those of its run.
	Detail    model.Detail     `json:"detail"`
	Reduction *model.Reduction `json:"reduction,omitempty"`
	*Explanation
}

// Runs explains checkpoint id of each run, or for 0 the one that [Choose] picks.
// It leaves out the runs that have no such checkpoint.
func Runs(ctx context.Context, all []runs.Run, id int64, options runs.Options) ([]Variant, error) {
	explained := []Variant{}
	err := batch.Each(ctx, len(all), options.WorkersFor(len(all)),
		func(ctx context.Context, i int) (*Explanation, error) {
			run := all[i]
			c, ok := Choose(run.Job, run.Result)
			if id != 0 {
				c, ok = run.Checkpoint(id)
			}
			if !ok {
				return nil, nil
			}
			e, err := Checkpoint(ctx, run.Job, run.Result, c, options.Model(run.Job, i, len(all)))
			if err != nil {
				return nil, fmt.Errorf("variant %s: %w", units.Quote(run.Variant), err)
			}
			return e.Simulated(run.Origin.Imported), nil
		},
		func(i int, e *Explanation) error {
			if e != nil {
				explained = append(explained, Variant{all[i].Variant, all[i].Policy, all[i].Detail, all[i].Reduction, e})
			}
			return nil
		})
	return explained, err
}

// Document is what the command prints as JSON.
type Document struct {
	runs.Header
	Explanations []Variant `json:"explanations"`
}
