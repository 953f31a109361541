package model

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/model/internal/graph"
)

// regionPlan is a failover region: the subtasks that channels join, and which so restart
// together. In a reduced run it can stand for several real ones.
type regionPlan struct {
	subtasks, channels []int
	// parts are the real regions, and size is all their subtasks.
	parts []*realRegion
	size  int
}

type realRegion struct {
	subtasks int
	hosts    []int // TaskManagers, rising
}

// partition sorts numbers into sets. Each set is known by its lowest member.
type partition []int

func newPartition(n int) partition {
	p := make(partition, n)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for p[i] != i {
		p[i], i = p[p[i]], p[i]
	}
	return i
}

func (p partition) join(a, b int) {
	a, b = p.find(a), p.find(b)
	p[max(a, b)] = min(a, b)
}

// eachLink calls visit for some pairs of real subtasks: enough to connect all that the edge
// connects.
func (p *plan) eachLink(e graph.Edge, visit func(from, to int)) {
	senders, receivers := p.Real.Of(e.From), p.Real.Of(e.To)
	for i := range senders.Len() {
		visit(senders.From+i, receivers.From+e.Consumers(i).From)
	}
	for j := range receivers.Len() {
		visit(senders.From+e.Producers(j).From, receivers.From+j)
	}
}

func (p *plan) findRegions() {
	whole, classes := newPartition(len(p.ClassOf)), newPartition(len(p.Subtasks))
	for _, e := range p.Edges {
		p.eachLink(e, func(from, to int) {
			whole.join(from, to)
			classes.join(p.ClassOf[from], p.ClassOf[to])
		})
	}
	p.regionOf = make([]int, len(p.Subtasks))
	for i := range p.Subtasks {
		if p.regionOf[i] = p.regionOf[classes.find(i)]; classes.find(i) == i {
			p.regionOf[i], p.regions = len(p.regions), append(p.regions, regionPlan{})
		}
		r := &p.regions[p.regionOf[i]]
		r.subtasks, r.size = append(r.subtasks, i), r.size+p.Subtasks[i].Weight
	}
	for i, c := range p.Channels {
		r := &p.regions[p.regionOf[c.From]]
		r.channels = append(r.channels, i)
	}
	p.realRegionOf = make([]*realRegion, len(p.ClassOf))
	for id, s := range p.Real.Subtasks {
		part := p.realRegionOf[whole.find(id)]
		if part == nil {
			r := &p.regions[p.regionOf[p.ClassOf[id]]]
			part = &realRegion{}
			r.parts = append(r.parts, part)
		}
		p.realRegionOf[id], part.subtasks, part.hosts = part, part.subtasks+1, append(part.hosts, s.TaskManager)
	}
	for _, r := range p.regions {
		for _, part := range r.parts {
			slices.Sort(part.hosts)
			part.hosts = slices.Compact(part.hosts)
		}
	}
}

func (r *realRegion) runsOn(host int) bool {
	_, found := slices.BinarySearch(r.hosts, host)
	return found
}

// thrower is the real subtask that throws in a failure.
func (p *plan) thrower(f Failure) int {
	if f.Vertex != "" {
		subtasks := p.Real.Of(p.positions()[f.Vertex])
		return subtasks.From + f.Subtask%subtasks.Len() // a rescaling from a savepoint comes late, or not at all
	}
	largest := slices.MaxFunc(p.realRegionOf, func(a, b *realRegion) int { return cmp.Compare(a.subtasks, b.subtasks) })
	return slices.Index(p.realRegionOf, largest)
}

// seesLoss reports whether a subtask elsewhere reads from one on a TaskManager, and so finds its
// channel broken when that is killed. A sender only finds that its receiver takes nothing.
func (p *plan) seesLoss(host int) (regions map[int]bool) {
	regions = map[int]bool{}
	there := func(id int) bool { return p.Real.Subtasks[id].TaskManager == host }
	note := func(from, to int) {
		if there(from) && !there(to) {
			regions[p.regionOf[p.ClassOf[to]]] = true
		}
	}
	for _, e := range p.Edges {
		if e.Pointwise {
			p.eachLink(e, note)
			continue
		}
		senders, receivers := p.Real.Of(e.From), p.Real.Of(e.To)
		from := senders.From
		for from < senders.To-1 && !there(from) {
			from++
		}
		for to := receivers.From; to < receivers.To; to++ {
			note(from, to)
		}
	}
	return regions
}
