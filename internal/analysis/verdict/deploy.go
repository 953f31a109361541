package verdict

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

// These are the checks of a job that comes with a config file, which is about to be deployed.

// withoutConf loads a variant as it runs before that. It is nil if there is no
// such file, or if the scenario is no job without it.
func withoutConf(source runs.Source, variant string) *loader.Variant {
	if source.Options.FlinkConf == nil {
		return nil
	}
	source.Options.FlinkConf = nil
	return loadVariant(source, variant)
}

// loadVariant falls back on the scenario as it is written, since a comparison
// names that after its policy, which the options decide.
func loadVariant(source runs.Source, name string) *loader.Variant {
	source.Options.Variant = name
	if s, err := source.Named(); err == nil {
		return &s.Variants[0]
	}
	source.Options.Variant = ""
	if s, err := source.Load(); err == nil && !s.HasVariants {
		return &s.Variants[0]
	}
	return nil
}

// OfDeployment are the hazards of the step from [Case.Before] to the case's job.
func (c Case) OfDeployment() []hazard.Hazard {
	if c.Before == nil {
		return nil
	}
	return hazard.OfChange(hazard.Setup{Job: c.Before.Job, Config: c.Before.Config}, hazard.Setup{Job: c.Job, Config: c.Config})
}

// silence is for a file with all of a cluster's options. One that the scenario has
// and the file lacks is either set in the job's code, or back at Flink's default. The
// job is known to be well only if it is so in both cases.
func (c Case) silence(ctx context.Context, options runs.Options) ([]Finding, error) {
	if c.source.Options.FlinkConf == nil || c.Config.Deployment().Covers != flinkconf.CoversCluster {
		return nil, nil
	}
	var keys []string
	source := c.source
	source.Options.Set = slices.Concat(source.Options.Set, c.Overrides)
	for _, kept := range c.Kept {
		overridden := slices.ContainsFunc(c.Overrides, func(o string) bool { return strings.HasPrefix(o, kept.Key+"=") })
		// A job that the file leaves with no checkpoints must ask for them itself.
		if kept.Key != flinkconf.KeyInterval && !overridden {
			keys, source.Options.Set = append(keys, kept.Key), append(source.Options.Set, kept.Key+"=null")
		}
	}
	if len(keys) == 0 {
		return nil, nil
	}
	bare := loadVariant(source, c.Name)
	if bare == nil {
		return nil, nil
	}
	bare.Fit = nil // only problems count here, and ranges show none
	v, err := Case{Variant: *bare, Goals: c.Goals, Hurried: c.Hurried}.Judge(ctx, nil, options)
	if err != nil || v.Status != Problems {
		return nil, err
	}
	return []Finding{newFinding(Silent, Unknown, fmt.Sprintf(
		"the job is well only if its code sets %s, which the file lacks: with Flink's defaults, %s; state that in the file",
		words.SomeOf(keys), Claim(v.Findings[0].clause)))}, nil
}
