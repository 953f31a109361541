package lab

import (
	"context"
	"slices"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
)

// Overrides are the settings, as KEY=VALUE, that the answers to tuning questions
// make. An answer that the job would not start with is left out.
func (e *Exercise) Overrides(ctx context.Context, answers []Answer) (all []string, err error) {
	f := e.frame(ctx)
	for _, a := range answers {
		q := a.Question
		if !q.tuning() || !q.offers(a.Value) {
			continue
		}
		f.values[answerName] = a.Value
		if _, refusal := f.tuned(q); refusal != nil {
			continue
		}
		for _, o := range q.set {
			all = append(all, o.key+"="+f.fill(o.value, formula.Value.Exact))
		}
	}
	return all, f.err
}

// offers reports whether a setting is among a tuning question's choices, or in its range.
func (q *Question) offers(setting formula.Value) bool {
	if q.kind() == formula.Word {
		return slices.Contains(q.words(), setting.Word)
	}
	return q.span.from <= setting.Number && setting.Number <= q.span.to
}
