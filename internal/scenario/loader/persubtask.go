package loader

import (
	"math"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/stats"
)

// The forms of a list with one value for each subtask of a vertex. When an
// override changes the parallelism, such a list is resized to fit.
var (
	timePerSubtask  = oneOrPerSubtask(duration, resizeTimes) // []time.Duration
	sharePerSubtask = perSubtask(number, resizeShares)       // []float64
	pinPerSubtask   = perSubtask(count, dropPins)            // []int
)

// perSubtask is the form of a list that has one value for each subtask.
func perSubtask[T any](item *form, resize func(values []T, parallelism int) []T) *form {
	list := listOf(item)
	return byHand(list, func(d *decoder, p place, values *[]T) {
		decodeInto(d, p, list, values)
		switch {
		case d.faulty[p.field]:
		case len(p.node.Items) == 0:
			d.fail(p, "the list is empty; give one value for each subtask, or remove it")
		case d.hasFaultyItem(p):
			*values = nil // so that the model does not check a part of the list
		case d.needsResizing(len(*values)):
			*values = resize(*values, d.vertex.Parallelism)
		}
	})
}

// oneOrPerSubtask also takes a single value for all subtasks, which the model
// holds as a list of one.
func oneOrPerSubtask[T any](item *form, resize func(values []T, parallelism int) []T) *form {
	list := perSubtask(item, resize)
	return byHand(orSingle(list, item.single), func(d *decoder, p place, values *[]T) {
		if !p.node.Is(yamlfile.List) {
			*values = make([]T, 1)
			decodeInto(d, p, item, &(*values)[0])
			return
		}
		decodeInto(d, p, list, values)
		if len(p.node.Items) == 1 && len(*values) == 1 && d.vertex.Parallelism > 1 {
			d.fail(p, "the list has 1 value for a parallelism of %d; give one for each subtask, or drop the brackets", d.vertex.Parallelism)
		}
	})
}

// rememberParallelism notes the parallelism that an override replaces, since the
// vertex's lists may have been written for it.
func rememberParallelism(d *draft, vertex, _ *yamlfile.Node) *yamlfile.Node {
	name := vertex.Get("name").String()
	old, _ := parseInt(vertex.Get("parallelism").String())
	d.replacedParallelisms[name] = append(d.replacedParallelisms[name], max(old, 1))
	return vertex
}

// needsResizing reports whether a list of that length was written for a
// parallelism that an override has replaced. Any other wrong length is an error.
func (d *decoder) needsResizing(length int) bool {
	v := d.vertex
	return length != v.Parallelism && v.Parallelism >= 1 && v.Parallelism <= maxItems &&
		slices.Contains(d.replacedParallelisms[v.Name], length) && d.budget.spend(v.Parallelism/copiesPerValue)
}

// dropPins leaves the placement of a rescaled vertex to the model: where its
// subtasks ran at one parallelism says nothing about another.
func dropPins([]int, int) []int { return nil }

// resizeTimes keeps a straggler: the largest time stays on one subtask, and the
// others take the median.
func resizeTimes(times []time.Duration, n int) []time.Duration {
	resized := slices.Repeat([]time.Duration{stats.Median(times)}, n)
	largest := slices.Max(times)
	resized[slices.Index(times, largest)%n] = largest
	return resized
}

// resizeShares keeps hot keys: each subtask's excess over the median stays on
// one subtask, and the rest of the records are spread evenly.
func resizeShares(weights []float64, n int) []float64 {
	usual := stats.Median(weights)
	spread := 0.0
	for _, w := range weights {
		spread += math.Min(w, usual)
	}
	resized := slices.Repeat([]float64{spread / float64(n)}, n)
	for i, w := range weights {
		resized[i%n] += math.Max(w-usual, 0)
	}
	return resized
}
