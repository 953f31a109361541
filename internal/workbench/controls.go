package workbench

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// move is one use of a control.
type move struct {
	Control string `json:"control"`
	Vertex  string `json:"vertex"`
	// Value is as the user typed it. For a removal it is a position in the list, from 0.
	Value string `json:"value"`
	// Length is of a new stall.
	Length string `json:"length"`
}

// timeControls each set one time of the job. Least and most are the ends of the slider.
var timeControls = map[string]struct {
	key         string
	of          func(model.Job) time.Duration
	least, most time.Duration
}{
	"interval":        {flinkconf.KeyInterval, func(j model.Job) time.Duration { return j.Checkpointing.Interval }, 250 * time.Millisecond, 10 * time.Minute},
	"timeout":         {flinkconf.KeyTimeout, func(j model.Job) time.Duration { return j.Checkpointing.Timeout }, 250 * time.Millisecond, time.Hour},
	"aligned-timeout": {flinkconf.KeyAlignedTimeout, func(j model.Job) time.Duration { return j.Checkpointing.AlignedTimeout }, 50 * time.Millisecond, time.Minute},
	"debloat-target":  {flinkconf.KeyDebloatTarget, func(j model.Job) time.Duration { return j.Debloat.Target }, 50 * time.Millisecond, 10 * time.Second},
	"duration":        {"duration", func(j model.Job) time.Duration { return j.Duration }, 10 * time.Second, time.Hour},
}

// overrides are the KEY=VALUE texts that carry the move out on a job.
func (m move) overrides(job model.Job) ([]string, error) {
	if t, ok := timeControls[m.Control]; ok {
		d, err := units.ParseDuration(m.Value)
		return []string{t.key + "=" + units.ExactDuration(d)}, err
	}
	switch m.Control {
	case "policy":
		return policyOverrides(job, m.Value), nil
	case "debloat":
		on, err := units.ParseBool(m.Value)
		return []string{flinkconf.KeyDebloat + "=" + strconv.FormatBool(on)}, err
	case "add-failure":
		at, err := momentOf(job, m.Value)
		return failureOverrides(append(slices.Clone(job.Failures), model.Failure{At: at})), err
	case "remove-failure":
		return failureOverrides(without(job.Failures, m.Value)), nil
	}
	i := slices.IndexFunc(job.Vertices, func(v model.Vertex) bool { return v.Name == m.Vertex })
	if i < 0 {
		return nil, fmt.Errorf("there is no vertex %s", units.Quote(m.Vertex))
	}
	return m.vertexOverrides(job, job.Vertices[i])
}

func (m move) vertexOverrides(job model.Job, v model.Vertex) ([]string, error) {
	switch m.Control {
	case "parallelism":
		n, err := units.ParseCount(m.Value)
		return parallelismOverrides(job, v, n), err
	case "cost":
		cost, err := units.ParseDuration(m.Value)
		return []string{pathOf(v) + "cost=" + scaledCosts(v.Cost, cost)}, err
	case "skew":
		return skewOverrides(v, m.Value)
	case "add-stall":
		at, atErr := momentOf(job, m.Value)
		length, err := units.ParseDuration(m.Length)
		return stallOverrides(v, append(slices.Clone(v.Stalls), model.Stall{At: at, For: length})), errors.Join(atErr, err)
	case "remove-stall":
		return stallOverrides(v, without(v.Stalls, m.Value)), nil
	}
	return nil, fmt.Errorf("there is no control %s", units.Quote(m.Control))
}

func pathOf(v model.Vertex) string { return "vertices." + v.Name + "." }

// policyOverrides use Flink's own options where it has them, since users paste the lines.
func policyOverrides(job model.Job, policy string) []string {
	mode, unaligned, timeout := model.ExactlyOnce, true, time.Duration(0)
	switch policy {
	case "unaligned":
	case "aligned":
		unaligned = false
	case "at-least-once":
		mode, unaligned = model.AtLeastOnce, false
	case "timeout":
		if timeout = job.Checkpointing.AlignedTimeout; timeout == 0 {
			timeout = time.Second
		}
	default:
		return []string{"policy=" + strconv.Quote(policy)}
	}
	return []string{
		"policy=null", flinkconf.KeyMode + "=" + string(mode),
		flinkconf.KeyUnaligned + "=" + strconv.FormatBool(unaligned), flinkconf.KeyAlignedTimeout + "=" + units.ExactDuration(timeout),
	}
}

// parallelismOverrides also resize the vertices that forward edges tie to v, which Flink needs to be as wide.
func parallelismOverrides(job model.Job, v model.Vertex, n int64) (overrides []string) {
	tied := []string{v.Name}
	for i := 0; i < len(tied); i++ {
		overrides = append(overrides, fmt.Sprintf("vertices.%s.parallelism=%d", tied[i], n))
		for _, other := range job.Vertices {
			for _, in := range other.Inputs {
				if in.Partition != model.Forward || in.From != tied[i] && other.Name != tied[i] {
					continue
				}
				for _, end := range []string{in.From, other.Name} {
					if !slices.Contains(tied, end) {
						tied = append(tied, end)
					}
				}
			}
		}
	}
	return overrides
}

// scaledCosts keeps a straggler: the slowest subtask gets the new cost, and the others stay in proportion.
func scaledCosts(costs []time.Duration, slowest time.Duration) string {
	if len(costs) <= 1 || slices.Max(costs) == 0 {
		return units.ExactDuration(slowest)
	}
	factor := float64(slowest) / float64(slices.Max(costs))
	return listOf(costs, func(cost time.Duration) string {
		return units.ExactDuration(time.Duration(math.Round(units.Round(float64(cost)*factor, 4))))
	})
}

// skewOverrides give the busiest subtask a percentage of each hash input, and share the rest evenly.
func skewOverrides(v model.Vertex, text string) (overrides []string, err error) {
	share, err := units.ParseNumber(strings.TrimSuffix(strings.TrimSpace(text), "%"))
	if even := 100 / float64(v.Parallelism); err == nil && (share < 0.99*even || share > 100) {
		err = fmt.Errorf("the busiest subtask's share is between %s, which is even, and 100%%", percent(even/100))
	}
	if err != nil || v.Parallelism == 1 {
		return nil, err
	}
	for _, in := range v.Inputs {
		if in.Partition != model.Hash {
			continue
		}
		weights := slices.Repeat([]float64{units.Round((100-share)/float64(v.Parallelism-1), 3)}, v.Parallelism)
		busiest := 0
		if len(in.Weights) == v.Parallelism {
			busiest = slices.Index(in.Weights, slices.Max(in.Weights))
		}
		weights[busiest] = share
		overrides = append(overrides, pathOf(v)+"inputs."+in.From+".weights="+listOf(weights, plain.Number))
	}
	return overrides, nil
}

func momentOf(job model.Job, text string) (time.Duration, error) {
	at, err := units.ParseDuration(text)
	if err == nil && at >= job.Duration {
		err = fmt.Errorf("the run ends at %s; choose an earlier moment, or simulate for longer", units.Duration(job.Duration))
	}
	return at, err
}

func stallOverrides(v model.Vertex, stalls []model.Stall) []string {
	return []string{pathOf(v) + "stalls=" + listOf(stalls, func(s model.Stall) string {
		text := fmt.Sprintf("{at: %s, for: %s", units.ExactDuration(s.At), units.ExactDuration(s.For))
		if s.Every > 0 {
			text += ", every: " + units.ExactDuration(s.Every)
		}
		if s.Subtask != nil {
			text += fmt.Sprintf(", subtask: %d", *s.Subtask)
		}
		return text + "}"
	})}
}

// listOf writes a YAML list on one line.
func listOf[T any](items []T, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func without[T any](items []T, position string) (rest []T) {
	for i, item := range items {
		if strconv.Itoa(i) != position {
			rest = append(rest, item)
		}
	}
	return rest
}
