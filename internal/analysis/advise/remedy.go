package advise

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/explain"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// Remedy is a change to the job or its machines that meets the goals, or lets the job
// keep up, where no setting does. It comes on top of the changes that the report shows.
type Remedy struct {
	Paths []string `json:"paths"`
	// Factor is what their values must be multiplied by.
	Factor float64 `json:"factor"`
	Text   string  `json:"text"`
}

// remedyKinds says what to try against each cause, the likeliest first.
var remedyKinds = map[explain.Cause][]kind{
	explain.Sync:            {syncTimes, flushes, diskSpeeds, state},
	explain.Upload:          {state, storageBandwidth, storageLatency},
	explain.SharedFile:      {storageBandwidth, storageLatency},
	explain.Stall:           {stalls},
	explain.Timers:          {windows, costs},
	explain.BlockedThread:   {costs, selectivities},
	explain.Network:         {networkBandwidth, networkLatency},
	explain.AsyncQueue:      {callLatencies},
	explain.Flush:           {flushes, costs},
	explain.FullBatch:       {flushes},
	explain.Commit:          {commits},
	explain.CheckpointLock:  {firstReads, costs},
	explain.BufferCost:      {cores},
	explain.TooLarge:        {state},
	explain.LostTaskManager: {},
	explain.Overhead:        {storageLatency},
}

// againstQueues is for every other cause: data that is read too slowly.
var againstQueues = []kind{callLatencies, flushes, costs, cores}

// remedySteps are how many times better an input is made, the gentlest first.
var remedySteps = []float64{1.25, 1.5, 2, 3, 4, 5, 10, 20, 50, 100}

// findRemedies looks for the inputs that would be enough for a trial, and for how much of each.
func (s *search) findRemedies(ctx context.Context, t *trial) error {
	candidates := s.remedyCandidates(t)
	mostRemedies, mostKinds := 2, 4
	if s.budget.large {
		mostRemedies, mostKinds = 1, 1
	}
	for _, knobs := range candidates[:min(len(candidates), mostKinds)] {
		step, err := s.gentlestStep(ctx, t, knobs)
		if err != nil {
			return err
		}
		if step > 0 {
			s.remedies = append(s.remedies, remedyOf(t.job, knobs, step))
		}
		if len(s.remedies) == mostRemedies {
			break
		}
	}
	return nil
}

// remedyCandidates are groups of knobs of one kind, at the place of the trouble.
func (s *search) remedyCandidates(t *trial) (groups [][]knob) {
	why := cmp.Or(t.why, s.now.why)
	add := func(k kind, vertices ...string) { groups = addGroup(groups, t.job, k, vertices...) }
	if len(s.harmFindings(t)) > 0 && t.figures.Paced && s.lacksCapacity() {
		for _, k := range againstQueues {
			add(k, t.figures.Busiest)
		}
	}
	if _, outgrows := t.figures.Ahead.First(); outgrows {
		add(growth, anyVertex)
		add(storageBandwidth, anyVertex)
	}
	if s.slowToRecover(t) && !s.tooLarge(t) {
		add(costs, t.figures.Busiest)
	}
	if s.tooLarge(t) {
		add(state, anyVertex)
	}
	if s.silent(t) {
		add(stalls, anyVertex)
		add(state, anyVertex)
	}
	kinds, known := remedyKinds[why.Cause]
	if !known {
		kinds = againstQueues
	}
	for _, k := range kinds {
		if k == state || k == stalls || k == syncTimes { // the next vertex may have as much
			add(k, anyVertex)
		} else {
			add(k, why.BottleneckVertex, why.Vertex)
		}
	}
	add(costs, t.figures.Busiest)
	return groups
}

const anyVertex = "*"

// addGroup adds the knobs of a kind, at the first of some vertices that has any,
// unless there is a group of that kind already.
func addGroup(groups [][]knob, job model.Job, k kind, vertices ...string) [][]knob {
	if slices.ContainsFunc(groups, func(known []knob) bool { return known[0].kind == k }) {
		return groups
	}
	for _, vertex := range vertices {
		group := slices.DeleteFunc(knobsOf(job), func(n knob) bool {
			return n.kind != k || n.vertex != "" && vertex != anyVertex && n.vertex != vertex
		})
		if len(group) > 0 {
			return append(groups, group)
		}
	}
	return groups
}

func improve(job model.Job, knobs []knob, step float64) model.Job {
	return variation{knobs: knobs, factor: 1 / step, opposed: true}.apply(job)
}

// gentlestStep bisects the steps. It is 0 if none that it tried is enough.
func (s *search) gentlestStep(ctx context.Context, t *trial, knobs []knob) (best float64, err error) {
	probes := 5
	if s.budget.large {
		probes = 2
	}
	// Most figures are proportional to their cause, which gives the first guess.
	next, _ := slices.BinarySearch(remedySteps, 1.1*slices.Max(s.Goals.Ratios(t.figures)))
	if f := t.figures; f.Behind > 0 {
		next, _ = slices.BinarySearch(remedySteps, 1.05/max(0.01, shareOfInput(f)))
	} else if f.Failed > 0 || s.checkpointsWell(t) { // the figures do not say by how much it misses
		next = len(remedySteps) / 2
	}
	for low, high := 0, len(remedySteps)-1; low <= high && probes > 0; next, probes = (low+high)/2, probes-1 {
		next = min(next, high)
		probe := t.withJob(improve(t.job, knobs, remedySteps[next]))
		if probe.loaded = new(s.improveCandidates(t, knobs, remedySteps[next])); probe.job.Validate() != nil {
			return best, nil
		}
		if err := s.simulate(ctx, []*trial{probe}); err != nil {
			return 0, err
		}
		if s.meets(probe) { // other seeds, or a narrow margin, may still fail it
			if err := s.judge(ctx, probe); err != nil {
				return 0, err
			}
		}
		if probe.skipped { // a faster job can be too much to simulate
			high = next - 1
			continue
		}
		if s.meets(probe) && s.lostThroughput(probe) == "" {
			best, high = remedySteps[next], next-1
		} else {
			low = next + 1
		}
	}
	return best, nil
}

func remedyOf(job model.Job, knobs []knob, step float64) Remedy {
	better, k := improve(job, knobs, step), knobs[0].kind
	r := Remedy{Factor: 1 / step}
	if k.moreIsBetter {
		r.Factor = step
	}
	var values []string
	for _, n := range knobs {
		r.Paths = append(r.Paths, n.path)
		values = append(values, fmt.Sprintf("%s at %s instead of %s", n.path, n.show(better), n.show(job)))
	}
	r.Text = k.better + ": " + words.SomeOf(values)
	return r
}

func (s *search) remedyNote(shown *trial) string {
	if len(s.remedies) == 0 {
		return ""
	}
	var texts []string
	for _, r := range s.remedies {
		texts = append(texts, r.Text)
	}
	lead := "What would meet the goal"
	if shown.figures.Behind > 0 && s.checkpointsWell(shown) {
		lead = "What would let the job keep up"
	}
	if shown != s.now {
		lead += ", together with the change above,"
	}
	return lead + " is " + strings.Join(texts, "; or ") + "."
}
