// Package verify gives the verdict on a job with the config file that is about to be
// deployed, beside that on the job without it.
package verify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// Report is the command's JSON. Its own verdict is of the job with the config file.
type Report struct {
	runs.Header
	Judged
	Variant      string        `json:"variant"`
	FlinkVersion string        `json:"flink_version"`
	Goals        verdict.Goals `json:"goals"`
	// Before is the job without the config file. It is nil if there is no such file,
	// or if the scenario is no job without it.
	Before *Judged `json:"before"`
	// Changes are the options to which the file gives another value.
	Changes []flinkconf.Change `json:"changes"`
	// Notes say what the step from before to after needs, where that is no finding.
	Notes []string `json:"notes"`
}

// Judged is a job's verdict, with the figures of the run that it rests on.
type Judged struct {
	*verdict.Verdict
	Figures   verdict.Figures  `json:"figures"`
	Seeds     []verdict.Check  `json:"seeds"`
	Detail    model.Detail     `json:"detail"`
	Reduction *model.Reduction `json:"reduction,omitempty"`
}

// Job verifies the first variant of scenario, which is source, loaded.
func Job(ctx context.Context, source runs.Source, scenario *loader.Scenario, goals verdict.Goals, options runs.Options) (*Report, error) {
	after := scenario.Variants[0]
	cases := []verdict.Case{verdict.NewCase(source, after, goals)}
	if before := cases[0].Before; before != nil {
		source.Options.FlinkConf = nil
		cases = append(cases, verdict.NewCase(source, *before, goals))
	}
	var all []*Judged
	err := batch.Each(ctx, len(cases), options.Workers(),
		func(ctx context.Context, i int) (*Judged, error) {
			v, err := cases[i].Judge(ctx, nil, options)
			if i > 0 && errors.Is(err, model.ErrLimit) { // the job before is only there to compare with
				return nil, nil
			} else if err != nil {
				return nil, err
			}
			return &Judged{v, v.Run.Figures, v.Seeds, v.Run.Result.Detail, v.Run.Result.Reduction}, nil
		},
		func(_ int, j *Judged) error {
			all = append(all, j)
			return nil
		})
	if err != nil {
		return nil, err
	}
	r := &Report{
		Header: runs.NewHeader(scenario.Name, after.Job.Seed).With(after.Fit), Judged: *all[0],
		Variant: after.Name, FlinkVersion: after.Version.String(), Goals: cases[0].FullGoals(), Changes: append([]flinkconf.Change{}, after.Changes...),
	}
	if r.Notes = []string{}; len(cases) > 1 {
		r.Before = all[1]
	}
	for _, h := range cases[0].OfDeployment() {
		if h.Bearing == hazard.Caveat {
			r.Notes = append(r.Notes, words.Sentence(h.String()))
		}
	}
	return r, nil
}

// Write prints the report for a terminal.
func (r *Report) Write(w io.Writer) {
	r.Verdict.Write(w, "Verdict")
	fmt.Fprint(w, layout.Paragraph("Goal: ", fmt.Sprintf("%s, for %s (variant %s).", r.Goals, r.Scenario, r.Variant)))
	columns, reductions := []verdict.Column{{Heading: "Now", Figures: r.Figures}}, []*model.Reduction{r.Reduction}
	if b := r.Before; b != nil {
		fmt.Fprintln(w)
		b.WriteBeside(w, "Before", r.Verdict)
		columns = []verdict.Column{{Heading: "Before", Figures: b.Figures}, {Heading: "After", Figures: r.Figures}}
		reductions = append(reductions, b.Reduction)
	}
	if len(r.Changes) > 0 {
		t := layout.New(layout.Left("Changed by the file"), layout.Left("Before"), layout.Left("After"))
		for _, c := range r.Changes {
			t.Row(c.Key, c.Before, c.After)
		}
		fmt.Fprint(w, "\n", t)
	}
	for _, t := range r.Tables("Figure", columns) {
		fmt.Fprint(w, "\n", t)
	}
	if t := r.Figures.Ahead.Table(); t != nil {
		fmt.Fprint(w, "\n", t)
	}
	notes := r.Notes
	if note := runs.ReductionNote(reductions...); note != "" {
		notes = append(slices.Clip(notes), note)
	}
	if len(notes) > 0 {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprint(w, layout.Paragraph("- ", note))
	}
}
