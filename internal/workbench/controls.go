package workbench

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// move is one use of a control.
type move struct {
	Control string `json:"control"`
	Vertex  string `json:"vertex"`
	// Value is as the user typed it. For a removal it is the event's text.
	Value string `json:"value"`
	// Length is of a new stall, or the time until a killed TaskManager is replaced.
	Length      string `json:"length"`
	TaskManager string `json:"taskmanager"`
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
	}
	v, err := vertexNamed(job, m.Vertex)
	if err != nil {
		return nil, err
	}
	return m.vertexOverrides(job, v)
}

func vertexNamed(job model.Job, name string) (model.Vertex, error) {
	i := slices.IndexFunc(job.Vertices, func(v model.Vertex) bool { return v.Name == name })
	if i < 0 {
		return model.Vertex{}, fmt.Errorf("there is no vertex %s", units.Quote(name))
	}
	return job.Vertices[i], nil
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
	}
	return nil, fmt.Errorf("there is no control %s", units.Quote(m.Control))
}

func durationOverride(d time.Duration) string { return "duration=" + units.ExactDuration(d) }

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

// listOf writes a YAML list on one line.
func listOf[T any](items []T, spell func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = spell(item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
