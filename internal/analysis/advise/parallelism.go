package advise

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/model"
)

// These are the levers that give vertices more subtasks.

func parallelismKey(v model.Vertex) string { return "vertices." + v.Name + ".parallelism" }

// scaling is how far one vertex can be scaled up, with all that forward edges tie to it.
type scaling struct {
	name  string
	group []model.Vertex
	need  float64 // the subtasks that would just keep up
	// keyGroups is the most subtasks with which all of the group is sure to restore.
	keyGroups int
	steps     []int
}

func (c scaling) parallelism() int { return c.group[0].Parallelism }

// parallelisms scales up the vertices that hold the checkpoint up, and the busiest.
func (s *search) parallelisms(result *model.Result) (levers []*lever) {
	needs, why := subtasksNeeded(s.job, result), s.now.why
	urge := func(v model.Vertex) float64 {
		_, outgrows := s.now.figures.Ahead.First()
		if v.Name == cmp.Or(why.BottleneckVertex, why.Vertex) || outgrows && v.State.Grows > 0 ||
			s.slowToRecover(s.now) && v.Name == s.now.figures.Busiest { // spare capacity shortens a catch-up
			return math.Inf(1)
		}
		return needs[v.Name] / float64(v.Parallelism)
	}
	vertices := slices.Clone(s.job.Vertices)
	slices.SortStableFunc(vertices, func(a, b model.Vertex) int { return cmp.Compare(urge(b), urge(a)) })
	taken := map[string]bool{}
	var short []scaling // those that are too slow for the input, or nearly so
	for _, v := range vertices {
		if urge(v) < 0.5 || taken[v.Name] {
			continue
		}
		c := scaling{name: v.Name, group: forwardGroup(s.job, v), keyGroups: math.MaxInt}
		for _, tied := range c.group {
			groups, _ := hazard.SureKeyGroups(s.job, tied)
			taken[tied.Name], c.need, c.keyGroups = true, max(c.need, needs[tied.Name]), min(c.keyGroups, groups)
		}
		if slices.ContainsFunc(c.group, runsAlone) {
			continue
		}
		if c.steps = s.stepsOf(c); len(c.steps) > 0 && c.need > 0.9*float64(v.Parallelism) {
			short = append(short, c)
		}
		if len(c.steps) > 0 && len(levers) < mostVertices {
			levers = append(levers, s.scaleUp("parallelism "+v.Name, c))
		}
	}
	if len(short) > 1 { // the next would hold the job up, so none helps alone
		levers = slices.Insert(levers, 0, s.scaleUp("parallelism of all", short...))
	}
	return levers
}

// subtasksNeeded is how many subtasks of each vertex would be busy all the time, if the
// job read all that arrives. Busy time counts sync phases, batches and waits for calls.
func subtasksNeeded(job model.Job, result *model.Result) map[string]float64 {
	// shortfall is how many times more records a vertex would then get.
	shortfall := map[string]float64{}
	for range job.Vertices { // each round gets at least one edge further
		for _, v := range job.Vertices {
			times := 1.0
			if read := result.Vertices[v.Name].Intake; len(v.Rate) > 0 && read > 0 {
				times = max(1, float64(v.Rate[len(v.Rate)-1].Rate/read))
			}
			for _, in := range v.Inputs {
				times = max(times, shortfall[in.From])
			}
			shortfall[v.Name] = times
		}
	}
	needs := map[string]float64{}
	for _, v := range job.Vertices {
		need := float64(v.Parallelism) * result.Vertices[v.Name].Busy
		// A queue of calls takes no busy time until it is full.
		if a := v.Async; a != nil {
			calls := float64(result.Vertices[v.Name].Intake) * v.Selectivity * a.Latency.Seconds()
			need = max(need, calls/float64(cmp.Or(a.Capacity, job.Table.LookupCapacity)))
		}
		needs[v.Name] = need * shortfall[v.Name]
	}
	return needs
}

// stepsOf gives a few rising parallelisms, of which the first should keep up.
func (s *search) stepsOf(c scaling) (steps []int) {
	const count, headroom, widest = 3, 1.15, 1 << 15
	now, keyed := c.parallelism(), slices.ContainsFunc(c.group, isKeyed)
	enough := int(math.Ceil(min(headroom*c.need, widest)))
	want := max(enough, 2*now)
	if keyed { // evenShares rounds it up
		want = max(enough, now+(now+3)/4)
	}
	for last := now; last < c.keyGroups && len(steps) < count; want = 2 * last {
		if last = min(want, c.keyGroups); keyed {
			last = evenShares(last, c.keyGroups)
		}
		steps = append(steps, last)
	}
	if now < c.keyGroups && c.need <= float64(c.keyGroups) {
		return steps
	}
	// The key groups are in the way. Say so, or go past them if that is allowed.
	beyond := max(enough, 2*c.keyGroups)
	for _, h := range hazard.OfChange(s.setup(s.now), hazard.Setup{Job: rescaled(s.job, c, beyond), Config: s.config}) {
		switch {
		case h.ID != hazard.IDKeyGroups || !s.mayChange(h.Key):
		case s.tolerated(h):
			steps = append(steps, beyond)
		default:
			s.noteWithheld(h, s.now)
		}
	}
	return steps
}

func isKeyed(v model.Vertex) bool {
	return slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Hash })
}

// evenShares is a parallelism from n on that divides the key groups. If none is
// near, it is one at which the fullest subtask holds no more than an n-th of them.
func evenShares(n, keyGroups int) int {
	for divisor := n; divisor <= min(2*n, keyGroups); divisor++ {
		if keyGroups%divisor == 0 {
			return divisor
		}
	}
	each := keyGroups / n
	return (keyGroups + each - 1) / each
}

func rescaled(job model.Job, c scaling, n int) model.Job {
	job.Vertices = slices.Clone(job.Vertices)
	for i, v := range job.Vertices {
		if slices.ContainsFunc(c.group, func(tied model.Vertex) bool { return tied.Name == v.Name }) {
			job.Vertices[i].Parallelism = n
		}
	}
	return job
}

// unchained is n, or a number near it if operators would chain at n.
func (s *search) unchained(job model.Job, c scaling, n int) int {
	others := []int{n, n + 1, n + 2, n - 1}
	if slices.ContainsFunc(c.group, isKeyed) && n < c.keyGroups {
		others = slices.Insert(others, 1, evenShares(n+1, c.keyGroups))
	}
	for _, other := range others {
		if other > c.parallelism() && other <= max(n, c.keyGroups) && !hazard.Rechains(s.job, rescaled(job, c, other)) {
			return other
		}
	}
	return n
}

// scaleUp makes a lever that takes all of some scalings through their steps together.
func (s *search) scaleUp(name string, all ...scaling) *lever {
	l := &lever{name: name, tier: jobTier}
	var moved []model.Vertex
	steps := 0
	for _, c := range all {
		moved, steps = append(moved, c.group...), max(steps, len(c.steps))
	}
	l.caveats = parallelismCaveats(s.job, moved)
	for step := range steps {
		job := s.job
		var titles []string
		var changes []change
		for _, c := range all {
			n := s.unchained(job, c, c.steps[min(step, len(c.steps)-1)])
			job, titles = rescaled(job, c, n), append(titles, fmt.Sprintf("%s to %d", c.name, n))
			for _, v := range c.group {
				changes = append(changes, change{parallelismKey(v), strconv.Itoa(n),
					fmt.Sprintf("give %s a parallelism of %d, not %d", v.Name, n, v.Parallelism)})
			}
		}
		title := "raise the parallelism of " + strings.Join(titles, ", and of ")
		if memory := s.networkMemoryFor(changes); memory != nil {
			l.add(title+"; "+memory.title, append(changes, memory.changes...)...).caveats = append(slices.Clone(l.caveats), memory.caveats...)
		} else {
			l.add(title, changes...)
		}
	}
	return l
}

// runsAlone reports whether more subtasks of a vertex would get no work: a global
// edge feeds only the first, and a legacy source's first read is one query. A sink's
// committer or coordinator that has one subtask is built so, and takes no more.
func runsAlone(v model.Vertex) bool {
	head, _, _ := strings.Cut(cmp.Or(v.Label, v.Name), " -> ")
	global := slices.ContainsFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Global })
	return v.Parallelism == 1 && (global || v.FirstRead > 0 || single.MatchString(head))
}

var single = regexp.MustCompile(`(?i)committer|coordinator`)

// parallelismCaveats list what more subtasks take, and what their price takes for granted.
func parallelismCaveats(job model.Job, moved []model.Vertex) []string {
	all := []string{"It needs more slots, and a hot key or a slow machine stays as it is.", coresCaveat(job)}
	if isSQL(job) {
		all = append(all, "In SQL, set it by pipeline.jobvertex-parallelism-overrides (from Flink 1.17).")
	} else {
		all = append(all, "Set it on every operator of the chain. A chain that is split restores its state only if its operators have uids.")
	}
	if slices.ContainsFunc(moved, func(v model.Vertex) bool { return v.Async != nil || v.Batch != nil || v.Waiting > 0.5 }) {
		all = append(all, "The system that it calls must bear the higher load.")
	}
	if slices.ContainsFunc(moved, func(v model.Vertex) bool { return len(v.Inputs) == 0 && len(v.Splits) == 0 }) {
		all = append(all, "The source needs a partition for each subtask.")
	}
	return all
}

// coresCaveat says which processors the new subtasks were given.
func coresCaveat(job model.Job) string {
	switch c := job.Cluster; {
	case c.Cores == 0:
		return "The price assumes a free core for each subtask; set cluster.cores to see."
	case c.TaskManagers == 0:
		return "The price assumes more TaskManagers for those slots, each with cores of its own."
	default:
		return "The new subtasks share the cores that the job has now."
	}
}

// forwardGroup is a vertex and all that forward edges tie to its parallelism.
func forwardGroup(job model.Job, v model.Vertex) []model.Vertex {
	tied := map[string]bool{v.Name: true}
	for grew := true; grew; {
		grew = false
		for _, to := range job.Vertices {
			for _, in := range to.Inputs {
				if in.Partition == model.Forward && tied[in.From] != tied[to.Name] {
					tied[in.From], tied[to.Name], grew = true, true, true
				}
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(job.Vertices), func(v model.Vertex) bool { return !tied[v.Name] })
}
