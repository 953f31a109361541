package graph

import (
	"cmp"
	"fmt"
	"slices"
)

// Differences is how the subtasks of one vertex differ. Each list is by index.
type Differences struct {
	// Traits are figures such as costs and shares of records. A checkpoint waits for
	// the subtasks with the highest, so those must not be merged with lower ones.
	Traits [][]float64
	// Sizes are figures such as shares of state. Only their highest counts, so it
	// is enough that one class has it.
	Sizes [][]float64
	// Kinds, if set, keeps apart the subtasks for which it differs.
	Kinds []string
}

// Classes are the subtasks that are simulated as one.
type Classes struct {
	// Labels are for [Graph.Merge]. Alike is the same for those subtasks of a vertex
	// that differ only by chance, which may be several classes. Both are by subtask.
	Labels, Alike []int
	// Blur, by vertex, is how far the highest subtask of a trait is above the mean of
	// its class, from 0 to 1.
	Blur []float64
}

// Classify sorts each vertex's subtasks into keep classes of similar ones. It makes more classes
// if more kinds of subtask must be kept apart.
func (g *Graph) Classify(differences []Differences, keep int) (c Classes) {
	regionOf, regions := g.regions(differences)
	slices.SortStableFunc(regions, func(a, b *region) int { return a.width - b.width })
	for _, narrow := range slices.Backward(regions) {
		g.lookAtWider(narrow, regionOf)
	}
	for _, r := range regions {
		g.followNarrower(r, regionOf)
		r.classify(keep)
	}
	for _, r := range regionOf {
		c.Labels, c.Alike, c.Blur = append(c.Labels, r.labels...), append(c.Alike, r.alike...), append(c.Blur, r.blur)
	}
	return c
}

// region is vertices that forward edges join. Their subtasks of one index form a
// pipeline, and so must be classed together.
type region struct {
	width int
	Differences
	labels, alike []int
	blur          float64
}

func (g *Graph) regions(differences []Differences) (regionOf, regions []*region) {
	regionOf = make([]*region, len(differences))
	var join func(v int, r *region)
	join = func(v int, r *region) {
		regionOf[v] = r
		r.Traits = append(r.Traits, differences[v].Traits...)
		r.Sizes = append(r.Sizes, differences[v].Sizes...)
		for i, kind := range differences[v].Kinds {
			r.Kinds[i] += kind + ";"
		}
		for _, e := range g.Edges {
			if !e.Pointwise || e.producers != e.consumers || e.From != v && e.To != v {
				continue
			}
			if other := e.From + e.To - v; regionOf[other] == nil {
				for i := range r.width {
					r.Kinds[i] += fmt.Sprint(g.together(v, i, other, i))
				}
				join(other, r)
			}
		}
	}
	for v := range differences {
		if regionOf[v] == nil {
			width := g.Of(v).Len()
			regions = append(regions, &region{width: width, Differences: Differences{Kinds: make([]string, width)}})
			join(v, regions[len(regions)-1])
		}
	}
	return regionOf, regions
}

func (g *Graph) together(v, i, w, j int) bool {
	return g.Subtasks[g.First[v]+i].TaskManager == g.Subtasks[g.First[w]+j].TaskManager
}

// fans calls visit for each rescale edge between two widths. Each subtask of the
// wide vertex has one neighbour, and each of the narrow one has a span of them.
func (g *Graph) fans(visit func(narrow, wide int, neighbours func(int) Span)) {
	for _, e := range g.Edges {
		switch {
		case !e.Pointwise || e.producers == e.consumers:
		case e.producers < e.consumers:
			visit(e.From, e.To, e.Consumers)
		default:
			visit(e.To, e.From, e.Producers)
		}
	}
}

// lookAtWider is for the narrow end of a rescale edge. It keeps a subtask apart if one of its
// neighbours at the wide end stands out, or if their sum does.
func (g *Graph) lookAtWider(r *region, regionOf []*region) {
	g.fans(func(narrow, wide int, neighbours func(int) Span) {
		if regionOf[narrow] != r {
			return
		}
		for i := range r.width {
			kinds := regionOf[wide].Kinds[neighbours(i).From:neighbours(i).To]
			r.Kinds[i] += fmt.Sprint(len(kinds), slices.Compact(slices.Sorted(slices.Values(kinds))))
		}
		for _, trait := range regionOf[wide].Traits[:min(len(regionOf[wide].Traits), maxInherited)] {
			highest, sum := make([]float64, r.width), make([]float64, r.width)
			for i := range highest {
				for _, x := range trait[neighbours(i).From:neighbours(i).To] {
					highest[i], sum[i] = max(highest[i], x), sum[i]+x
				}
			}
			r.Traits = append(r.Traits, sum, highest)
		}
	})
}

// maxInherited bounds the traits that a rescale edge passes on, which could
// otherwise double at each one.
const maxInherited = 64

// followNarrower keeps apart the subtasks whose neighbours are in different classes.
func (g *Graph) followNarrower(r *region, regionOf []*region) {
	g.fans(func(narrow, wide int, neighbours func(int) Span) {
		if regionOf[wide] != r {
			return
		}
		for i, label := range regionOf[narrow].labels {
			for j := neighbours(i).From; j < neighbours(i).To; j++ {
				r.Kinds[j] += fmt.Sprint(label, g.together(narrow, i, wide, j))
			}
		}
	})
}

// alike is the spread below which subtasks count as the same.
const alike = 0.01

func (r *region) classify(keep int) {
	r.labels, r.alike = make([]int, r.width), make([]int, r.width)
	if r.width <= keep {
		for i := range r.labels {
			r.labels[i], r.alike[i] = i, i
		}
		return
	}
	r.Traits = normalised(r.Traits)
	groups := r.byKind()
	// The very highest come first: under backpressure, a few percent decide which queues are full.
	most := len(groups) + keep
	for _, trait := range r.Traits {
		if len(groups) < most && blurOf(trait, groups) > alike {
			groups = append(groups, r.splitOffTop(groups, trait))
		}
	}
	for len(groups) < most {
		worst := slices.MaxFunc(groups, func(a, b *alikeGroup) int { return cmp.Compare(a.spread, b.spread) })
		if worst.spread < alike {
			break
		}
		groups = append(groups, r.split(worst))
	}
	for _, sizes := range normalised(r.Sizes) {
		if blurOf(sizes, groups) > alike {
			groups = append(groups, r.splitOffTop(groups, sizes))
		}
	}
	r.deal(groups, keep)
	label := 0
	for _, group := range groups {
		for i, member := range group.members {
			r.labels[member], r.alike[member] = label+i*group.classes/len(group.members), label
		}
		label += group.classes
	}
	for _, trait := range r.Traits {
		r.blur = max(r.blur, blurOf(trait, groups))
	}
}

// deal cuts groups into several classes, so that their queues can differ by chance.
// The hottest come first, since chance decides which of them holds a sender back.
func (r *region) deal(groups []*alikeGroup, keep int) {
	left := keep - len(groups)
	for _, group := range groups {
		if group.classes = 1; len(group.members) == 1 {
			left++ // one that stands for itself takes no place from the others
		}
	}
	for _, group := range groups {
		for r.isHot(group.members) && left > 0 && group.classes < min(len(group.members), keep/2) {
			group.classes, left = group.classes+1, left-1
		}
	}
	for ; left > 0; left-- {
		largest := slices.MaxFunc(groups, func(a, b *alikeGroup) int { return len(a.members)*b.classes - len(b.members)*a.classes })
		largest.classes = min(largest.classes+1, len(largest.members))
	}
}

// normalised scales each trait so that its highest value is 1, and drops the even ones.
func normalised(traits [][]float64) (uneven [][]float64) {
	for _, trait := range traits {
		if highest := slices.Max(trait); highest > slices.Min(trait) {
			scaled := make([]float64, len(trait))
			for i, x := range trait {
				scaled[i] = x / highest
			}
			uneven = append(uneven, scaled)
		}
	}
	return uneven
}

// alikeGroup is subtasks of one kind, and the trait in which they differ most.
type alikeGroup struct {
	members        []int
	classes        int
	trait          []float64
	middle, spread float64
}

func (r *region) byKind() (groups []*alikeGroup) {
	members := map[string][]int{}
	for i, kind := range r.Kinds {
		members[kind] = append(members[kind], i)
	}
	for i, kind := range r.Kinds {
		if members[kind][0] == i {
			groups = append(groups, r.newGroup(members[kind]))
		}
	}
	return groups
}

func (r *region) newGroup(members []int) *alikeGroup {
	group := &alikeGroup{members: members}
	for _, trait := range r.Traits {
		low, high := 1.0, 0.0
		for _, i := range members {
			low, high = min(low, trait[i]), max(high, trait[i])
		}
		// A difference counts for much near the top, and for little far below it.
		squared := high * high
		if spread := (high - low) * squared * squared; spread > group.spread {
			group.trait, group.middle, group.spread = trait, (low+high)/2, spread
		}
	}
	return group
}

// split takes the upper part out of a group, and returns it.
func (r *region) split(group *alikeGroup) *alikeGroup {
	var lower, upper []int
	for _, i := range group.members {
		if group.trait[i] > group.middle {
			upper = append(upper, i)
		} else {
			lower = append(lower, i)
		}
	}
	*group = *r.newGroup(lower)
	return r.newGroup(upper)
}

// splitOffTop splits the largest group that has the highest of a trait.
func (r *region) splitOffTop(groups []*alikeGroup, trait []float64) *alikeGroup {
	var largest *alikeGroup
	for _, group := range groups {
		hasTop := slices.ContainsFunc(group.members, func(i int) bool { return trait[i] == 1 })
		if hasTop && (largest == nil || len(group.members) > len(largest.members)) {
			largest = group
		}
	}
	largest.trait, largest.middle = trait, 1-alike
	return r.split(largest)
}

// isHot reports whether some subtasks have the highest value of an uneven trait.
func (r *region) isHot(members []int) bool {
	return slices.ContainsFunc(r.Traits, func(trait []float64) bool {
		return slices.ContainsFunc(members, func(i int) bool { return trait[i] == 1 })
	})
}

// blurOf is a trait's Blur, in the group whose mean is nearest to the trait's highest value.
func blurOf(trait []float64, groups []*alikeGroup) float64 {
	blur := 1.0
	for _, group := range groups {
		sum := 0.0
		for _, i := range group.members {
			sum += trait[i]
		}
		blur = min(blur, 1-sum/float64(len(group.members)))
	}
	return blur
}
