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
	// Kinds, if set, keeps apart the subtasks for which it differs.
	Kinds []string
}

// Classify labels the subtasks for [Graph.Merge]. A vertex gets about keep classes
// of like subtasks, and some more for those that stand out. The blur, by vertex, is
// how far the highest subtask of a trait is above the mean of its class, from 0 to 1.
func (g *Graph) Classify(differences []Differences, keep int) (labels []int, blur []float64) {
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
		labels, blur = append(labels, r.labels...), append(blur, r.blur)
	}
	return labels, blur
}

// region is vertices that forward edges join. Their subtasks of one index form a
// pipeline, and so must be classed together.
type region struct {
	width int
	Differences
	labels []int
	blur   float64
}

func (g *Graph) regions(differences []Differences) (regionOf, regions []*region) {
	regionOf = make([]*region, len(differences))
	var join func(v int, r *region)
	join = func(v int, r *region) {
		regionOf[v] = r
		r.Traits = append(r.Traits, differences[v].Traits...)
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

// lookAtWider makes a subtask stand out if one of its neighbours does.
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
			highest := make([]float64, r.width)
			for i := range highest {
				highest[i] = slices.Max(trait[neighbours(i).From:neighbours(i).To])
			}
			r.Traits = append(r.Traits, highest)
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
	r.labels = make([]int, r.width)
	if r.width <= keep {
		for i := range r.labels {
			r.labels[i] = i
		}
		return
	}
	r.normalise()
	groups := r.byKind()
	for range keep {
		worst := slices.MaxFunc(groups, func(a, b *alikeGroup) int { return cmp.Compare(a.spread, b.spread) })
		if worst.spread < alike {
			break
		}
		groups = append(groups, r.split(worst))
	}
	// A large group becomes several classes, so that their queues can differ by chance.
	label := 0
	for _, group := range groups {
		size := len(group.members)
		parts := max(1, (size*keep+r.width/2)/r.width)
		if r.isHot(group.members) { // chance decides which of them holds a sender back
			parts = max(parts, min(size, keep/2))
		}
		for i, member := range group.members {
			r.labels[member] = label + i*parts/size
		}
		label += parts
		r.blur = max(r.blur, r.blurOf(group.members))
	}
}

// normalise scales each trait so that its highest value is 1, and drops the even ones.
func (r *region) normalise() {
	var uneven [][]float64
	for _, trait := range r.Traits {
		if highest := slices.Max(trait); highest > slices.Min(trait) {
			scaled := make([]float64, len(trait))
			for i, x := range trait {
				scaled[i] = x / highest
			}
			uneven = append(uneven, scaled)
		}
	}
	r.Traits = uneven
}

// alikeGroup is subtasks of one kind, and the trait in which they differ most.
type alikeGroup struct {
	members        []int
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

// isHot reports whether some subtasks have the highest value of an uneven trait.
func (r *region) isHot(members []int) bool {
	return slices.ContainsFunc(r.Traits, func(trait []float64) bool {
		return slices.ContainsFunc(members, func(i int) bool { return trait[i] == 1 })
	})
}

func (r *region) blurOf(members []int) (blur float64) {
	for _, trait := range r.Traits {
		sum, high := 0.0, 0.0
		for _, i := range members {
			sum, high = sum+trait[i], max(high, trait[i])
		}
		if high == 1 {
			blur = max(blur, 1-sum/float64(len(members)))
		}
	}
	return blur
}
