package workbench

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// form is what the page shows of a draft before it has run: the controls and the graph.
type form struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Variants    []string      `json:"variants"` // empty if the scenario declares none
	Variant     string        `json:"variant"`
	Warnings    []lineProblem `json:"warnings"`

	Policy string `json:"policy"`
	// OwnPolicies are those of the program, beside Flink's four.
	OwnPolicies []string `json:"ownPolicies"`
	Debloat     bool     `json:"debloat"`
	// Dials are by the name of their control.
	Dials    map[string]dial `json:"dials"`
	Vertices []vertexForm    `json:"vertices"`
	Failures []string        `json:"failures"` // in words
	Midway   string          `json:"midway"`   // a time to offer for a new failure or stall
	// TaskManagers is how many the job runs on.
	TaskManagers int     `json:"taskManagers"`
	Changes      changes `json:"changes"`
	// Real says that the scenario has a real job's history.
	Real bool `json:"real"`
}

type vertexForm struct {
	Name        string          `json:"name"`
	Label       string          `json:"label"`
	Parallelism int             `json:"parallelism"`
	Inputs      []edge          `json:"inputs"`
	Dials       map[string]dial `json:"dials"`
	Stalls      []string        `json:"stalls"`
}

type edge struct {
	From      string          `json:"from"`
	Partition model.Partition `json:"partition"`
}

// dial is an amount that can be typed, or picked with a slider.
type dial struct {
	Text  string   `json:"text"`
	Steps []string `json:"steps"` // of the slider
	At    int      `json:"at"`    // the step that is nearest to Text
	Note  string   `json:"note"`  // what Text alone does not say
}

func (b *Bench) form(_ context.Context, d draft) ([]byte, error) {
	l, err := b.load(d)
	if err != nil {
		return nil, err
	}
	job := l.chosen.Job
	f := form{
		Name: l.scenario.Name, Description: l.scenario.Description, Variants: []string{}, Variant: l.declared(),
		Warnings: atLines(l.source.Name, l.chosen.WithoutTrust(l.scenario.Warnings)),
		Policy:   runs.PolicyOf(job), OwnPolicies: []string{}, Debloat: job.Debloat.Enabled,
		Dials: map[string]dial{}, Failures: []string{}, Midway: units.ExactDuration(midway(job.Duration)),
		TaskManagers: job.TaskManagersUsed(), Real: l.hasRealJob(),
	}
	if f.Changes, err = b.changesOf(l); err != nil {
		return nil, err
	}
	for _, v := range l.scenario.Variants {
		if l.scenario.HasVariants {
			f.Variants = append(f.Variants, v.Name)
		}
	}
	for _, policy := range b.Policies {
		f.OwnPolicies = append(f.OwnPolicies, policy.Name)
	}
	for name, t := range timeControls {
		f.Dials[name] = timeDial(t.of(job), t.least, t.most)
	}
	for _, failure := range job.Failures {
		f.Failures = append(f.Failures, failureText(failure))
	}
	for _, v := range job.Vertices {
		f.Vertices = append(f.Vertices, vertexFormOf(v))
	}
	return json.Marshal(f)
}

func vertexFormOf(v model.Vertex) vertexForm {
	f := vertexForm{Name: v.Name, Label: v.Label, Parallelism: v.Parallelism, Inputs: []edge{}, Stalls: []string{}}
	cost := timeDial(slices.Max(append([]time.Duration{0}, v.Cost...)), time.Microsecond, 100*time.Millisecond)
	if len(v.Cost) > 1 {
		cost.Note = "That is the slowest subtask's. A change scales them all."
	}
	f.Dials = map[string]dial{
		"cost":        cost,
		"parallelism": dialOf(v.Parallelism, []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256, 512, 1024}, strconv.Itoa),
	}
	if skew, ok := skewDial(v); ok {
		f.Dials["skew"] = skew
	}
	for _, in := range v.Inputs {
		f.Inputs = append(f.Inputs, edge{in.From, in.Partition})
	}
	for _, s := range v.Stalls {
		f.Stalls = append(f.Stalls, stallText(s))
	}
	return f
}

// skewDial is the share of the records that the busiest subtask gets. Only a hash edge to several subtasks has one.
func skewDial(v model.Vertex) (dial, bool) {
	i := slices.IndexFunc(v.Inputs, func(in model.Input) bool { return in.Partition == model.Hash })
	if i < 0 || v.Parallelism == 1 {
		return dial{}, false
	}
	in, even := v.Inputs[i], 1/float64(v.Parallelism)
	steps := []float64{even}
	for _, share := range []float64{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95} {
		if share > even {
			steps = append(steps, share)
		}
	}
	share := even
	if len(in.Weights) > 0 {
		share = slices.Max(in.Weights) / floats.Sum(in.Weights)
	}
	d := dialOf(share, steps, percent)
	d.Note = fmt.Sprintf("The busiest subtask's share of the records; %s is even.", percent(even))
	if in.Keys != nil {
		d.Text, d.Note = "", "The scenario lists the keys. Set the busiest subtask's share of the records to replace them."
	}
	return d, true
}

func percent(share float64) string { return units.PercentTo(share, 3) }

// timeDial has the round times from least to most as its steps.
func timeDial(value, least, most time.Duration) dial {
	var steps []time.Duration
	for _, unit := range []time.Duration{time.Microsecond, time.Millisecond} {
		for _, n := range []time.Duration{1, 2, 5, 10, 20, 50, 100, 250, 500} {
			steps = append(steps, n*unit)
		}
	}
	for _, n := range []time.Duration{1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 600, 1800, 3600} {
		steps = append(steps, n*time.Second)
	}
	steps = slices.DeleteFunc(steps, func(step time.Duration) bool { return step < least || step > most })
	return dialOf(value, steps, units.ExactDuration)
}

func dialOf[T ~int | ~int64 | ~float64](value T, steps []T, spell func(T) string) dial {
	d := dial{Text: spell(value)}
	distance := func(step T) float64 { return math.Abs(math.Log(float64(step) / float64(value))) }
	for i, step := range steps {
		d.Steps = append(d.Steps, spell(step))
		if distance(step) < distance(steps[d.At]) {
			d.At = i
		}
	}
	return d
}

// midway is half of a time, in whole seconds unless that would be none.
func midway(d time.Duration) time.Duration { return cmp.Or((d / 2).Truncate(time.Second), d/2) }
