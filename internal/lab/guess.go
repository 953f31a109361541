package lab

import (
	"fmt"
	"math"

	"github.com/ckptsim/ckptsim/internal/lab/formula"
)

const (
	// mostGuessed is the largest share of the seeds on which one answer may pass.
	mostGuessed = 0.65
	// fewestToJudge is the number of seeds under which chance alone often passes that share.
	fewestToJudge = 20
)

// bestGuess finds the one answer that passes on the most seeds, and counts those.
func (q *Question) bestGuess(trials []trial) (best formula.Value, passes int) {
	for _, guess := range q.guesses(trials) {
		n := 0
		for _, t := range trials {
			if t.accepts(guess) {
				n++
			}
		}
		if n > passes {
			best, passes = guess, n
		}
	}
	return best, passes
}

// guesses are the answers worth trying. Each seed accepts a range of numbers, and
// the point that the most ranges cover is the lower end of one of them.
func (q *Question) guesses(trials []trial) []formula.Value {
	guesses := q.settings()
	if guesses == nil {
		for _, t := range trials {
			figure := t.Simulated.Number
			guesses = append(guesses, formula.OfNumber(figure-max(q.tolerance.share*math.Abs(figure), q.tolerance.amount)))
		}
	}
	return guesses
}

// guessWarning is "" for a question that has to be worked out.
func (q *Question) guessWarning(tally Tally, seeds int) string {
	if seeds < fewestToJudge || float64(tally.GuessPasses) <= mostGuessed*float64(seeds) {
		return ""
	}
	return fmt.Sprintf("%s: %s can be guessed: the one answer %s passes on %d of %d seeds; draw numbers that spread its answers further",
		q.at, q.ID, q.Spell(tally.Guess), tally.GuessPasses, seeds)
}
