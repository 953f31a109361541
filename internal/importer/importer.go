// Package importer turns what Flink says of a job into a commented scenario. Data flows one way:
//
//	dump, rest  Flink's replies
//	observe     what was seen of the job, or of a simulated run
//	measure     what arithmetic gives
//	propose     the causes that may explain the rest, with their parameters
//	fit         the candidates whose simulation behaves as the job did
//	sketch      the scenario's text
package importer

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/importer/fit"
	"github.com/ckptsim/ckptsim/internal/importer/measure"
	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/internal/importer/propose"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// Imported is a job's scenario.
type Imported struct {
	Scenario []byte
	Fit      fitted.Fit
	// Notes say what the job has that the model lacks, and what could not be read.
	Notes []string
	// Warnings are of settings that are unsafe for this job, or that Flink ignores.
	Warnings []string
}

// Options say how an import runs its simulations.
type Options struct {
	Detail model.Detail
	// Progress, if set, hears about what share of them is done.
	Progress func(share float64)
	// Edited, if set, is an earlier import of the job. What the user has corrected in it is kept.
	Edited *loader.File
}

// Import makes the scenario of a dump's job. Its errors are the input's fault, or the context's.
func (o Options) Import(ctx context.Context, d *dump.Dump) (*Imported, error) {
	job, err := measure.Dump(d)
	if err == nil && o.Edited != nil {
		err = keepCorrections(job, *o.Edited)
	}
	if err != nil {
		return nil, err
	}
	if _, err := job.With(propose.At(job, nil).Values).Load(); err != nil {
		return nil, fmt.Errorf("the simulator cannot run this job:\n%w", err)
	}
	found, err := fit.Job(ctx, job, o.Detail, o.Progress)
	if err != nil {
		return nil, err
	}
	if found.Unchecked != nil {
		job.Notes = append(job.Notes, fmt.Sprintf("Nothing was fitted, as the job could not be simulated: %v.", found.Unchecked))
	}
	scenario := job.With(found.Values)
	text := scenario.Text()
	found.Checksums, found.Unmeasured = fitted.Sum(loader.Leaves(yamlfile.Read("", text, &problem.List{}))), job.Unmeasured()
	found.Shortened = job.Shortened
	text = append(text, scenario.More+d.History().YAML()+"\n"...)
	for len(text)+len(found.YAML()) > yamlfile.MaxSize && len(found.Unknowns) > 0 { // the file must open
		found.Unknowns = found.Unknowns[:len(found.Unknowns)/2]
	}
	// What is reported is read back from the file, so that every later command says the same.
	text = append(text, found.YAML()...)
	loaded, err := loadImport(loader.File{Name: "scenario", Data: text})
	if err != nil {
		return nil, err
	}
	imported := &Imported{Scenario: text, Fit: *loaded.Fit, Notes: job.Notes, Warnings: job.Warnings(loaded)}
	if note := runs.ReductionNote(found.Reduction); note != "" {
		imported.Notes = append(imported.Notes, note)
	}
	return imported, nil
}

// loadImport loads a file that an import wrote.
func loadImport(edited loader.File) (loader.Variant, error) {
	theirs, err := loader.Load(edited, loader.Options{})
	if err != nil {
		return loader.Variant{}, err
	}
	if fit := theirs.Variants[0].Fit; fit == nil || fit.Checksums == "" {
		err = errors.New(edited.Name + ": it has no `fit`, so it does not tell which values are yours; import the job again, and correct that file")
	}
	return theirs.Variants[0], err
}

// CheckEdited says why a file cannot be [Options.Edited], or is nil.
func CheckEdited(edited loader.File) error {
	_, err := loadImport(edited)
	return err
}

func keepCorrections(job *measure.Job, edited loader.File) error {
	theirs, err := loadImport(edited)
	if err == nil {
		err = job.Keep(edited, theirs)
	}
	job.Notes = append(job.Notes, num.Pick(len(job.Stated) > 0, "These are kept as you stated them: "+words.SomeOf(job.Stated.Paths())+".",
		"No value was found that you have corrected."))
	return err
}

// Report is what the user reads: the fit, and then the notes and warnings.
func (i *Imported) Report() string {
	var b strings.Builder
	if table := i.Fit.Table(); table != "" {
		b.WriteString(table + "\n")
	}
	b.WriteString(layout.Paragraph("", i.Fit.Sentence()))
	for _, note := range i.Notes {
		b.WriteString(layout.Paragraph("note: ", note))
	}
	for _, warning := range i.Warnings {
		b.WriteString(layout.Paragraph("warning: ", warning))
	}
	return b.String()
}
