package loader

import (
	"cmp"
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/stats/resize"
	"github.com/ckptsim/ckptsim/model"
)

// The forms of a list with one value for each subtask of a vertex. When an
// override changes the parallelism, such a list is resized to fit.
var (
	timePerSubtask  = oneOrPerSubtask(duration, resizeTimes) // []time.Duration
	sharePerSubtask = perSubtask(number, resizeShares)       // []float64
	pinPerSubtask   = perSubtask(count, dropPins)            // []int
)

// resizer fits the list at p to the parallelism of the vertex that is being decoded.
type resizer[T any] func(d *decoder, p place, values []T) []T

// perSubtask is the form of a list that has one value for each subtask.
func perSubtask[T any](item *form, fit resizer[T]) *form {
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
			*values = fit(d, p, *values)
		}
	})
}

// oneOrPerSubtask also takes a single value for all subtasks, which the model
// holds as a list of one.
func oneOrPerSubtask[T any](item *form, fit resizer[T]) *form {
	list := perSubtask(item, fit)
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
	d.replacedParallelisms[name] = append(d.replacedParallelisms[name], max(cmp.Or(old, d.writtenParallelism), 1))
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
func dropPins(*decoder, place, []int) []int { return nil }

func resizeTimes(d *decoder, _ place, times []time.Duration) []time.Duration {
	return resize.Times(times, d.vertex.Parallelism)
}

func resizeShares(d *decoder, p place, weights []float64) []float64 {
	partition, _ := matchWord(p.parent.node.Get("partition").String(), string(model.Hash))
	before := evenShares(model.Partition(partition), len(weights), d.keyGroupsAsWritten())
	after := evenShares(model.Partition(partition), d.vertex.Parallelism, d.job.KeyGroups(*d.vertex))
	return resize.Weights(weights, before, after, d.vertex.Parallelism)
}

// keyGroupsAsWritten is the number of the vertex's key groups before any override, or 0 if Flink derives it.
func (d *decoder) keyGroupsAsWritten() int {
	vertices, own := d.written.Get("vertices"), 0
	if i := slices.Index(itemIDs(vertices, "name"), d.vertex.Name); i >= 0 {
		own, _ = parseInt(vertices.Items[i].Get("max-parallelism").String())
	}
	return cmp.Or(own, d.writtenKeyGroups)
}

// evenShares is what each subtask gets if no key is hot, or nil if all get the same.
func evenShares(partition model.Partition, parallelism, keyGroups int) []float64 {
	if keyGroups != 0 && (keyGroups < parallelism || keyGroups > maxItems) { // the model reports such a number
		return nil
	}
	return model.Job{}.Shares(model.Vertex{Parallelism: parallelism, MaxParallelism: keyGroups}, model.Input{Partition: partition})
}

// keepKeyGroups is for an override of the parallelism at p. A running job keeps the
// key groups that Flink derived when it first started, which is taken to have been
// at the file's own parallelism.
func (d *decoder) keepKeyGroups(p place) {
	v, replaced := d.vertex, d.replacedParallelisms[d.vertex.Name]
	stated := d.job.MaxParallelism != 0 || p.parent.node.Get("max-parallelism") != nil
	_, fresh := matchWord(d.root.Get("start").String(), string(model.StartFresh)) // it is decoded after the vertices
	if len(replaced) == 0 || stated || fresh {
		return
	}
	switch first := d.job.KeyGroups(model.Vertex{Parallelism: replaced[0]}); {
	case first == d.job.KeyGroups(*v):
	case v.Parallelism <= first:
		v.MaxParallelism = first
	case v.Parallelism <= maxItems:
		d.problems.Warnf(p.pos, "%s: a job that first started with %d has %d key groups, and Flink cannot restore state into more subtasks than that, so this simulates a new job; set max-parallelism if it has more, or `start: fresh`",
			p.path, replaced[0], first)
	}
}
