// Package importer turns what Flink says of a job into a commented scenario, and
// holds that scenario's simulation against the job.
//
// An import first arranges the replies into a graph of vertices (observe.go).
// Each later step reads one kind of input off them and marks how well it is
// known. Inputs that the counters do not give are then fitted by simulation.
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
	// Notes say what the job has that the model lacks, and what could not be read.
	Notes []string
}

// Import makes the scenario of a dump's job. Its errors are the dump's fault,
// or the context's.
func Import(ctx context.Context, d *dump.Dump) (*Imported, error) {
	j, err := infer(d)
	if err != nil {
		return nil, err
	}
	if _, err := j.load(); err != nil {
		return nil, fmt.Errorf("the simulator cannot run this job:\n%w", err)
	}
	err = j.fit(ctx)
	var check Check
	if err == nil {
		check, err = j.check(ctx)
	}
	if errors.Is(err, model.ErrLimit) {
		check.Verdict = fmt.Sprintf("The scenario was NOT checked against the job: %v.", err)
	} else if err != nil {
		return nil, err
	}
	return &Imported{j.write(), check, j.notes}, nil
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
	for _, step := range []func(*vertex){j.inferOutput, j.inferSelectivity, j.inferSkew, j.inferState, j.inferSync} {
		for _, v := range j.vertices {
			step(v)
		}
	}
	j.inferRates()
	for _, v := range j.vertices {
		j.inferCost(v)
	}
	j.inferWindow()
	j.inferStorage()
	j.chooseLength()
	j.noteLacks()
	return j, nil
}

// mark is the comment that says how well a value is known. A value without one
// is left out of the scenario.
type mark string

func measured(format string, args ...any) mark { return newMark("measured", format, args) }
func guessed(format string, args ...any) mark  { return newMark(guesses.Mark, format, args) }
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
