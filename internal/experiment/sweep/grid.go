package sweep

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/scenarios"
)

// Grid is every combination of some keys' values. A point of it is a position in each axis.
// With no axis, it has one point.
type Grid []Axis

// Count is the number of points, which may be too large for [Grid.Points].
func (g Grid) Count() *big.Int {
	n := big.NewInt(1)
	for _, axis := range g {
		n.Mul(n, big.NewInt(int64(len(axis.Values))))
	}
	return n
}

// Points counts the points of a grid that is small enough to run.
func (g Grid) Points() int { return int(g.Count().Int64()) }

// Point numbers the grid with the last axis changing fastest.
func (g Grid) Point(i int) []int {
	point := make([]int, len(g))
	for n, axis := range slices.Backward(g) {
		point[n], i = i%len(axis.Values), i/len(axis.Values)
	}
	return point
}

// Overrides gives a point as KEY=VALUE texts.
func (g Grid) Overrides(point []int) (set []string) {
	for n, axis := range g {
		set = append(set, axis.Key+"="+axis.Values[point[n]])
	}
	return set
}

// AsTyped rewords the loader's messages, which take each value for a --set. Without
// the value, a warning is one for all points.
func (g Grid) AsTyped(point []int) *strings.Replacer {
	var flags []string
	for n, set := range g.Overrides(point) {
		flags = append(flags, loader.SetFlag(set)+":", "--vary "+g[n].Key+":")
	}
	return strings.NewReplacer(flags...)
}

// CheckDistinct refuses a key that another axis, or the options, would override.
func (g Grid) CheckDistinct(options scenarios.Options) error {
	var keys []string
	for _, axis := range g {
		key := axis.Key
		if option, ok := axis.option(); ok {
			key = option.Key
		}
		if slices.Contains(keys, key) {
			return fmt.Errorf("--vary names %s twice; give all its values in one list", units.Quote(key))
		}
		if key == "seed" && options.Seed != nil {
			return errors.New("--seed would override --vary seed; leave one out")
		}
		keys = append(keys, key)
	}
	return nil
}

// CheckKnown refuses a key that the simulation cannot know, as all its rows would
// be the same. The loader only warns of such a key, since a real config has many.
func (g Grid) CheckKnown(scenario string) error {
	for _, axis := range g {
		if runs.Knows(axis.Key) {
			continue
		}
		mend := "a policy's own parameter is policy-options.NAME, and a scenario's path is such as vertices.NAME.cost"
		if near, ok := flinkconf.Nearest(axis.Key); ok {
			mend = "did you mean `" + near.Key + "`?"
		}
		return fmt.Errorf("--vary: %s is no option that the simulation knows and no path in %s, so every row would be the same; %s",
			units.Quote(axis.Key), scenario, mend)
	}
	return nil
}
