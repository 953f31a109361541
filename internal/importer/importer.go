// Package importer turns what Flink says of a job into a commented scenario, and
// compares that scenario's simulation with the job.
//
// An import first arranges the replies into a graph of vertices (observe.go).
// Each later step reads one kind of input off them and marks how well it is
// known. Inputs that the counters do not give are then fitted by simulation (fit.go),
// which also shows where another scenario would fit as well (doubt.go).
package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/guesses"
	"github.com/ckptsim/ckptsim/model"
)

// Imported is a job's scenario.
type Imported struct {
	Scenario []byte
	Check    Check
	// Doubts are the what-ifs whose answer rests on something that the job did not show.
	Doubts []guesses.Doubt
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
}

// Import makes the scenario of a dump's job. Its errors are the dump's fault,
// or the context's.
func (o Options) Import(ctx context.Context, d *dump.Dump) (*Imported, error) {
	j, err := infer(d)
	if err != nil {
		return nil, err
	}
	j.runner = &runner{Options: o, expected: j.expectedRuns()}
	warnings, err := j.warnings()
	if err != nil {
		return nil, fmt.Errorf("the simulator cannot run this job:\n%w", err)
	}
	var check Check
	if err = j.fit(ctx); err == nil {
		check, err = j.check(ctx)
	}
	if errors.Is(err, model.ErrLimit) {
		check.Verdict = fmt.Sprintf("The scenario was NOT checked against the job: %v.", err)
	} else if err != nil {
		return nil, err
	}
	imported := &Imported{Check: check, Doubts: j.doubts, Notes: j.notes, Warnings: warnings}
	if !check.Agrees() || len(j.present()) == 0 { // whoever reads only the file must hear of it too
		j.doubts = append([]guesses.Doubt{{Text: check.Verdict}}, j.doubts...)
	}
	if text := j.otherFailures(); text != "" {
		j.doubts = append([]guesses.Doubt{{Text: text}}, j.doubts...)
	}
	imported.Scenario = append(j.write(), d.History().YAML()...)
	return imported, nil
}

// infer does all that needs no simulation. Each step may use the ones before it.
func infer(d *dump.Dump) (*job, error) {
	j, err := observe(d)
	if err != nil {
		return nil, err
	}
	j.noteCondition()
	j.inferOptions()
	j.inferPlacement()
	j.each(j.inferKeyGroups, j.inferSinkEdges)
	j.inferFlows()
	j.each(j.inferSelectivity, j.inferSkew, j.inferState, j.inferSync, j.inferRocksDB)
	j.inferRates()
	j.each(j.inferCost, j.inferWindow, j.inferBundle, j.inferAsync, j.inferBlocking, j.inferInputCosts)
	j.inferUnnamedWindow()
	j.inferStorage()
	j.chooseLength()
	j.inferLimits()
	j.noteLacks()
	return j, nil
}

// each takes every vertex through one step, before any goes on to the next.
func (j *job) each(steps ...func(*vertex)) {
	for _, step := range steps {
		for _, v := range j.vertices {
			step(v)
		}
	}
}

// mark is the comment that says how well a value is known. A value without one
// is left out of the scenario.
type mark string

func measured(format string, args ...any) mark { return newMark("measured", format, args) }
func guessed(format string, args ...any) mark  { return newMark(guesses.Mark, format, args) }
func unknown(format string, args ...any) mark  { return newMark("unknown", format, args) }
func byDefault(format string, args ...any) mark {
	return newMark("default", format, args)
}

func newMark(kind, format string, args []any) mark {
	if format == "" {
		return mark(kind)
	}
	return mark(kind + ": " + fmt.Sprintf(format, args...))
}

// marked is one of the scenario's values.
type marked[T any] struct {
	value T
	mark  mark
}

func (m *marked[T]) set(value T, mark mark) { m.value, m.mark = value, mark }

func (j *job) notef(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(j.notes, note) {
		j.notes = append(j.notes, note)
	}
}
