package propose

import (
	"math"

	"github.com/ckptsim/ckptsim/internal/importer/num"
	"github.com/ckptsim/ckptsim/sim"
)

// Point says how far each parameter is from its first guess, in standard deviations of what was
// believed before the fit. For a choice, any value but 0 takes the less likely side.
type Point map[string]float64

// Draw is a parameter that a proposal has used.
type Draw struct {
	Name string
	// Choice marks one with two sides. Odds is then the logarithm of the likelier one's.
	Choice bool
	Odds   float64
}

// dice hand out the parameters of a point, and note which were asked for.
type dice struct {
	point  Point
	prefix string
	draws  []Draw
}

func (d *dice) normal(name string) float64 {
	d.draws = append(d.draws, Draw{Name: d.prefix + name})
	return d.point[d.prefix+name]
}

// around is usually within a factor of a first guess.
func (d *dice) around(name string, guess, factor float64) float64 {
	return float64(guess * sim.Exp(d.normal(name)*sim.Log(factor)))
}

// share is a part of something, whose odds are usually within a factor of a first guess's.
func (d *dice) share(name string, guess, factor float64) float64 {
	guess = num.Clamp(guess, 0.001, 0.999)
	odds := d.around(name, guess/(1-guess), factor)
	return odds / (1 + odds)
}

// chance is true so often. It is no parameter if that is never or always.
func (d *dice) chance(name string, p float64) bool {
	if p <= 0 || p >= 1 {
		return p >= 1
	}
	d.draws = append(d.draws, Draw{d.prefix + name, true, math.Abs(sim.Log(p / (1 - p)))})
	return p >= 0.5 == (d.point[d.prefix+name] == 0)
}
