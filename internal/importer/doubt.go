package importer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/scenario/guesses"
	"github.com/ckptsim/ckptsim/internal/stats"
)

// One reading of a job cannot show everything. Where a step had to choose, it
// leaves a rival: the scenario as it would be with the other choice. A rival that
// fits the job as well, and answers a what-if differently, makes the import unsure.

// rival is another scenario that may fit the job.
type rival struct {
	why, settle string // a clause and a sentence, both without a full stop
	// sets turn the scenario into the rival. If apply is not nil, it does so first.
	apply func()
	sets  []string
}

// doubt leaves a rival, which apply makes out of the finished scenario.
func (j *job) doubt(why, settle string, apply func()) {
	j.rivals = append(j.rivals, rival{why: why, settle: settle, apply: apply})
}

// cause is one way to explain something that a vertex does.
type cause struct {
	name  string
	apply func()
}

// choice is the causes that only a simulation can tell apart, the likeliest first.
type choice struct {
	what, settle string // as in a rival
	causes       []cause
}

const askFlameGraph = "A flame graph of that vertex would tell"

// equalFit is the difference in misfit that the noise of a few checkpoints explains.
const equalFit = 0.15

// supposing calls look with a change applied, and then undoes that change.
// Inferred values are replaced and never edited in place, so copies of the structs do.
func (j *job) supposing(change, look func()) {
	job, vertices := *j, mapped(j.vertices, func(v *vertex) vertex { return *v })
	var edges []*edge
	for _, v := range j.vertices {
		edges = append(edges, v.inputs...)
	}
	saved := mapped(edges, func(e *edge) edge { return *e })
	change()
	look()
	*j = job
	for i, v := range j.vertices {
		*v = vertices[i]
	}
	for i, e := range edges {
		*e = saved[i]
	}
}

// choose takes the cause whose checkpoints are most like the job's. The others become rivals.
func (j *job) choose(ctx context.Context, c choice) (err error) {
	misfits, settings := make([]float64, len(c.causes)), make([][]setting, len(c.causes))
	best := 0
	for i := 0; i < len(c.causes) && len(c.causes) > 1 && err == nil; i++ {
		j.supposing(c.causes[i].apply, func() {
			settings[i] = j.settings()
			misfits[i], err = j.misfit(ctx, nil)
		})
		if misfits[i] < misfits[best]-max(equalFit/2, j.noise()) {
			best = i
		}
	}
	c.causes[best].apply()
	for i, other := range c.causes {
		if i != best && err == nil {
			j.rivals = append(j.rivals, rival{
				why:    fmt.Sprintf("%s may come from %s, as the scenario has it, or from %s", c.what, c.causes[best].name, other.name),
				settle: c.settle, sets: overrides(settings[best], settings[i]),
			})
		}
	}
	return err
}

// noise is the misfit that comes from having seen only a few checkpoints.
func (j *job) noise() float64 {
	durations := mapped(filtered(j.present(), completed), durationOf)
	return standardError(durations) / max(meanOf(durations), 5*TimeFloor)
}

// misfit is how far the simulated checkpoints are from the job's: in their mean
// duration, and in the vertex whose barriers are furthest off. 1 is a whole duration.
// A throughput that is off adds to it.
func (j *job) misfit(ctx context.Context, sets []string) (float64, error) {
	job, result, err := j.simulateWith(ctx, sets...)
	seen := filtered(j.present(), completed)
	if err != nil || len(seen) == 0 {
		return 0, err
	}
	arrivals := map[string][]seconds{}
	for _, c := range steadyCheckpoints(job, result) {
		for _, s := range c.Subtasks {
			arrivals[s.Vertex] = append(arrivals[s.Vertex], (s.StartDelay + s.Sync).Duration().Seconds())
		}
	}
	var worst seconds
	var slower float64
	for _, v := range j.vertices {
		if got := float64(result.Throughput[v.name]); j.hasSteadyRate(v) && !near(got, v.throughput(), Tolerance, 1) {
			slower = max(slower, math.Abs(got-v.throughput())/max(got, v.throughput()))
		}
		observed := mapped(v.allAcks(), func(ack *dump.Ack) seconds { return fromMillis(ack.StartDelay + ack.Phases.Sync) })
		if len(observed) > 0 {
			worst = max(worst, math.Abs(meanOf(arrivals[v.name])-stats.Mean(observed)))
		}
	}
	took := stats.Mean(mapped(seen, durationOf))
	return (math.Abs(j.answerOf(job, result).took-took)+worst)/2/max(took, 5*TimeFloor) + slower, nil
}

// runsPerRival are one for its fit, and one for each what-if.
const runsPerRival = 5

// mostRivals is how many are tried: fewer for a job whose runs are slow.
func (j *job) mostRivals() int {
	const allRivals seconds = 30
	return int(clamp(ratio(allRivals, runsPerRival*j.work(whenReduced)*j.duration.value.Seconds()), 1, 8))
}

// weighRivals keeps, as doubts, the rivals that fit as well and answer differently.
func (j *job) weighRivals(ctx context.Context) error {
	if len(j.rivals) == 0 || !j.hasOption(flinkconf.KeyInterval) {
		return nil
	}
	own, err := j.misfit(ctx, nil)
	if err != nil {
		return err
	}
	answers, left := map[string]*answer{}, j.mostRivals()
	var untried []string
	for _, r := range j.rivals {
		if r.apply != nil {
			before := j.settings()
			j.supposing(r.apply, func() { r.sets = overrides(before, j.settings()) })
		}
		if len(r.sets) == 0 {
			continue
		}
		if left--; left < 0 {
			untried = append(untried, r.why)
			continue
		}
		if misfit, err := j.misfit(ctx, r.sets); err != nil || misfit > own+equalFit {
			continue
		}
		if d, ok := j.questionRival(ctx, r, answers); ok {
			j.doubts = append(j.doubts, d)
		}
	}
	if len(untried) > 0 {
		j.notef("To keep the import quick, it was not tried whether these matter: %s.", firstFew(untried))
	}
	return ctx.Err()
}

// questionRival asks a rival each what-if. own keeps the scenario's answers. A
// what-if that the job cannot run, such as one past a limit, is left out.
func (j *job) questionRival(ctx context.Context, r rival, own map[string]*answer) (d guesses.Doubt, differs bool) {
	ask := func(sets []string) *answer {
		job, result, err := j.simulateWith(ctx, sets...)
		if err != nil {
			return nil
		}
		return new(j.answerOf(job, result))
	}
	var contrasts []string
	for _, w := range j.whatIfs() {
		if _, asked := own[w.name]; !asked {
			own[w.name] = ask(w.sets)
		}
		if other := ask(slices.Concat(r.sets, w.sets)); own[w.name] != nil && other != nil {
			if contrast := own[w.name].contrast(*other); contrast != "" {
				contrasts, d.About = append(contrasts, fmt.Sprintf("With %s, %s.", w.name, contrast)), append(d.About, w.about...)
			}
		}
	}
	d.Text, d.Rival = fmt.Sprintf("%s The reason is that %s. %s.", strings.Join(contrasts, " "), r.why, r.settle), r.sets
	return d, len(contrasts) > 0
}
