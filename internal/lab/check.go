package lab

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/ckptsim/ckptsim/internal/experiment/batch"
	"github.com/ckptsim/ckptsim/internal/lab/formula"
)

// Checked says whether labs are fit to hand out.
type Checked struct {
	Format int       `json:"format"`
	Seeds  int       `json:"seeds"`
	Passed bool      `json:"passed"`
	Labs   []*Report `json:"labs"`
}

// Report is how one lab fared.
type Report struct {
	Name      string  `json:"name"`
	Questions []Tally `json:"questions"`
	// Faults are lines for the author, each with a seed that shows it.
	Faults []string `json:"faults"`
	// Warnings tell of questions that can be guessed. They do not fail the check.
	Warnings []string `json:"warnings"`
}

// Tally is how one question fared over the seeds.
type Tally struct {
	ID        string `json:"id"`
	Tolerance string `json:"tolerance,omitempty"`
	// Distinct counts the different answers, to two digits.
	Distinct int `json:"distinct_answers"`
	// PaperPasses counts the seeds on which the paper method is marked right.
	PaperPasses int `json:"paper_passes"`
	// WorstMiss is the paper method's largest error, as a share of the simulated figure.
	WorstMiss float64 `json:"worst_paper_error"`
	// Guess is the one answer that passes on the most seeds, and GuessPasses counts those.
	Guess       formula.Value `json:"best_guess"`
	GuessPasses int           `json:"best_guess_passes"`
}

// trial is one question under one seed.
type trial struct {
	Working
	solutionPasses, wrongFails bool
}

// Check solves the seeds from 1. On each, the solution and the paper method must
// be marked right and a wrong answer wrong; over all, the answers must vary.
func Check(ctx context.Context, labs []*Lab, seeds int, options Options, progress func(i, n int, share float64)) (*Checked, error) {
	c := &Checked{Format: Format, Seeds: seeds, Passed: true}
	for i, l := range labs {
		r, err := l.check(ctx, seeds, options, func(share float64) { progress(i, len(labs), share) })
		if err != nil {
			return nil, err
		}
		c.Labs, c.Passed = append(c.Labs, r), c.Passed && len(r.Faults) == 0
	}
	return c, nil
}

func (l *Lab) check(ctx context.Context, seeds int, options Options, progress func(share float64)) (*Report, error) {
	trials := make([][]trial, len(l.Questions))
	err := batch.Each(ctx, seeds, runtime.GOMAXPROCS(0),
		func(ctx context.Context, i int) ([]trial, error) { return l.try(ctx, uint64(i+1), options) },
		func(done int, seed []trial) error {
			progress(float64(done+1) / float64(seeds))
			for i, t := range seed {
				trials[i] = append(trials[i], t)
			}
			return nil
		})
	if err != nil {
		return nil, err
	}
	r := &Report{Name: l.Name, Faults: []string{}, Warnings: []string{}}
	for i, q := range l.Questions {
		r.add(q, trials[i])
	}
	if seeds > 1 && !slices.ContainsFunc(r.Questions, func(t Tally) bool { return t.Distinct > 1 }) {
		r.Faults = append(r.Faults, l.Name+": every seed has the same answers; draw a number that they depend on")
	}
	return r, nil
}

func (l *Lab) try(ctx context.Context, seed uint64, options Options) ([]trial, error) {
	e, err := l.Exercise(seed, options)
	if err != nil {
		return nil, err
	}
	if _, err := e.Pose(ctx, true); err != nil {
		return nil, err
	}
	solution, err := e.solve(ctx, false)
	if err != nil {
		return nil, err
	}
	var right, wrong []Answer
	for _, w := range solution.Working {
		right = append(right, Answer{w.question, w.Simulated})
		wrong = append(wrong, Answer{w.question, w.wrong()})
	}
	passed, err := e.Mark(ctx, right)
	if err != nil {
		return nil, err
	}
	failed, err := e.Mark(ctx, wrong)
	if err != nil {
		return nil, err
	}
	var trials []trial
	for i, w := range solution.Working {
		trials = append(trials, trial{w, passed.Marks[i].Right, !failed.Marks[i].Right})
	}
	return trials, nil
}

// accepts reports whether an answer is right. Of settings, it knows only those that were tried.
func (w Working) accepts(answer formula.Value) bool {
	if w.question.tuning() {
		return slices.Contains(w.Passing, answer)
	}
	return w.question.agrees(answer, w.Simulated)
}

// wrong is an answer that a student could give, and that should fail. Where all
// the settings pass there is none, and it is the solution.
func (w Working) wrong() formula.Value {
	for _, setting := range w.question.settings() {
		if setting != w.Simulated && !slices.Contains(w.Passing, setting) {
			return setting
		}
	}
	switch {
	case w.question.tuning():
		return w.Simulated
	case math.Abs(w.Simulated.Number) <= w.question.tolerance.amount: // as good as 0
		return formula.OfNumber(3*w.question.tolerance.amount + 1)
	}
	return formula.OfNumber(2 * w.Simulated.Number)
}

func (r *Report) add(q *Question, trials []trial) {
	tally := Tally{ID: q.ID, Tolerance: trials[0].Tolerance}
	distinct := map[formula.Value]bool{}
	for _, t := range trials {
		distinct[t.Simulated.Rounded(2)] = true
		if t.PaperPasses {
			tally.PaperPasses++
		}
		if t.Paper != nil && !q.tuning() && t.Simulated.Number != 0 {
			miss := formula.OfNumber(min(math.Abs(t.Paper.Number/t.Simulated.Number-1), math.MaxFloat32))
			tally.WorstMiss = max(tally.WorstMiss, miss.Rounded(3).Number)
		}
	}
	tally.Distinct = len(distinct)
	tally.Guess, tally.GuessPasses = q.bestGuess(trials)
	r.Questions = append(r.Questions, tally)
	if warning := q.guessWarning(tally, len(trials)); warning != "" {
		r.Warnings = append(r.Warnings, warning)
	}

	fault := func(shows func(trial) bool, describe func(trial) string) {
		if i := slices.IndexFunc(trials, shows); i >= 0 {
			r.Faults = append(r.Faults, fmt.Sprintf("%s: %s, with seed %d: %s", q.at, q.ID, i+1, describe(trials[i])))
		}
	}
	fault(func(t trial) bool { return !t.solutionPasses }, func(t trial) string {
		return "its own solution, " + q.Spell(t.Simulated) + ", is marked wrong"
	})
	fault(func(t trial) bool { return !t.wrongFails }, func(t trial) string {
		if q.tuning() {
			return "every setting meets the goals; tighten one"
		}
		return q.Spell(t.wrong()) + " passes for " + q.Spell(t.Simulated) + "; tighten the tolerance"
	})
	if amount := q.tolerance.amount; amount > 0 && !slices.ContainsFunc(trials, func(t trial) bool { return math.Abs(t.Simulated.Number) > amount }) {
		fault(func(t trial) bool { return t.Simulated.Number != 0 }, func(t trial) string {
			return "the tolerance of " + q.Spell(formula.OfNumber(amount)) + " is larger than any answer, such as " + q.Spell(t.Simulated) +
				"; tighten it, or add the % that it lacks"
		})
	}
	fault(func(t trial) bool { return t.Paper != nil && !t.PaperPasses }, func(t trial) string {
		return "the paper method gives " + q.Spell(*t.Paper) + ", but the simulation " + q.Spell(t.Simulated) +
			"; look for what the method leaves out, or rule such numbers out with `where`"
	})
}
