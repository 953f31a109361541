package lab

import (
	"cmp"
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
	"github.com/ckptsim/ckptsim/model"
)

// Replay says what to show a student who has answered, so that they see what their marks say.
type Replay struct {
	// Panels are the scenario's variants: the first, then those that the student chose, then the rest.
	// There are none if it declares none.
	Panels []Panel
	// Overrides are the settings, as KEY=VALUE, that the answers make in every variant.
	// An answer that the job would not start with is left out.
	Overrides []string
	// Checkpoint is one that shows why an answer is wrong, or 0 if a typical one will do.
	Checkpoint int64
}

// Panel is a variant, with its name for people.
type Panel struct {
	Variant, Title string
	Chosen         bool // an answer names it
}

// Replay simulates what it needs of the answers.
func (e *Exercise) Replay(ctx context.Context, answers []Answer) (*Replay, error) {
	f := e.frame(ctx)
	r := &Replay{Panels: f.panels(answers)}
	for _, q := range e.Lab.Questions {
		f.work(q) // goals may name the paper steps
		i := slices.IndexFunc(answers, func(a Answer) bool { return a.Question == q })
		if i < 0 || q.tuning() && !q.offers(answers[i].Value) {
			continue
		}
		f.values[answerName] = answers[i].Value
		w, refusal := f.tuned(q)
		if refusal != nil {
			continue
		}
		r.Overrides = append(r.Overrides, f.overrides(q)...)
		r.Checkpoint = cmp.Or(r.Checkpoint, f.witness(ctx, q, w))
	}
	return r, f.err
}

func (f *frame) panels(answers []Answer) []Panel {
	w := f.exercise.world
	if !w.HasVariants {
		return nil
	}
	var front, back []Panel
	for i, v := range w.Variants {
		p := Panel{Variant: v.Name, Title: cmp.Or(f.say(f.exercise.Lab.panels[v.Name]), v.Name)}
		p.Chosen = slices.ContainsFunc(answers, func(a Answer) bool { return a.Value == formula.OfWord(v.Name) })
		if i == 0 || p.Chosen {
			front = append(front, p)
		} else {
			back = append(back, p)
		}
	}
	return append(front, back...)
}

// witness is a checkpoint of w behind a figure that makes the answer wrong, or 0.
func (f *frame) witness(ctx context.Context, q *Question, w *world) (id int64) {
	f.enter(ctx, w)
	defer f.enter(ctx, f.exercise.world)
	var against []*expression
	for _, g := range f.missed(q) {
		against = append(against, g.met)
	}
	if !q.tuning() && !q.agrees(f.values[answerName], f.simulated(q)) {
		against = append(against, q.measure)
	}
	// Only an evaluation tells which variants a formula reads, as in failed(answer).
	f.figure = func(call formula.Call) (float64, error) {
		id = cmp.Or(id, checkpointBehind(call.Figure, w.done[call.Args[0].Word]))
		return w.figure(ctx, call)
	}
	for _, x := range against {
		f.try(x)
	}
	return id
}

// checkpointBehind is 0 for a figure, such as a median, that no single checkpoint decides.
func checkpointBehind(figure string, run runs.Run) int64 {
	var c model.Checkpoint
	switch measured := summary.Measured(run.Job, run.Result); figure {
	case summary.Failed.Name, summary.Expired.Name, summary.Restarts.Name:
		if i := slices.IndexFunc(run.Checkpoints, func(c model.Checkpoint) bool { return c.Status == model.Failed }); i >= 0 {
			c = run.Checkpoints[i]
		}
	case summary.DurationMax.Name:
		c = largest(measured, func(c model.Checkpoint) model.Millis { return c.Duration })
	case summary.SizeMax.Name:
		c = largest(measured, func(c model.Checkpoint) model.Bytes { return c.SizeBytes })
	}
	return c.ID
}

func largest[T cmp.Ordered](checkpoints []model.Checkpoint, by func(model.Checkpoint) T) model.Checkpoint {
	if len(checkpoints) == 0 {
		return model.Checkpoint{}
	}
	return slices.MaxFunc(checkpoints, func(a, b model.Checkpoint) int { return cmp.Compare(by(a), by(b)) })
}

// offers reports whether a setting is among a tuning question's choices, or in its range.
func (q *Question) offers(setting formula.Value) bool {
	if q.kind() == formula.Word {
		return slices.Contains(q.words(), setting.Word)
	}
	return q.span.from <= setting.Number && setting.Number <= q.span.to
}
