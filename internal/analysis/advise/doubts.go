package advise

import (
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/scenario/guesses"
	"github.com/ckptsim/ckptsim/model"
)

// doubts are the inputs that may be wrong, and the ways to vary them.
type doubts struct {
	marked     bool     // the scenario marks its guesses; if not, its costs are doubted
	varied     []string // paths
	fixed      []string // the paths of guesses that have no half or double
	variations []variation
}

// variation scales some inputs.
type variation struct {
	name   string
	knobs  []knob
	factor float64
	// opposed turns the factor round for bandwidths, so that all inputs err the
	// same way instead of making up for each other.
	opposed bool
}

// knob is an input that can be scaled.
type knob struct {
	path, kind string
	set        bool // it has a value other than 0 or unlimited
	scale      func(job *model.Job, factor float64)
}

func (v variation) apply(job model.Job) model.Job {
	job.Vertices = slices.Clone(job.Vertices)
	for _, k := range v.knobs {
		if v.opposed && strings.HasSuffix(k.path, "bandwidth") {
			k.scale(&job, 1/v.factor)
		} else {
			k.scale(&job, v.factor)
		}
	}
	return job
}

// doubtsOf varies each kind of doubted input on its own, or with together, all at once.
func doubtsOf(source runs.Source, job model.Job, together bool) doubts {
	knobs := slices.DeleteFunc(knobsOf(job), func(k knob) bool { return !k.set })
	var d doubts
	doubted := make([]bool, len(knobs))
	for _, g := range guesses.In(source.Data) {
		if slices.ContainsFunc(source.Options.Set, func(set string) bool { return strings.HasPrefix(set, g.Path+"=") }) {
			continue // the user knows better
		}
		found := false
		for i, k := range knobs {
			if strings.HasPrefix(k.path+".", g.Path+".") || strings.HasPrefix(g.Path, k.path+".") {
				doubted[i], found, d.marked = true, true, true
			}
		}
		if !found {
			d.fixed = append(d.fixed, g.Path)
		}
	}

	var all []knob
	var kinds []string
	byKind := map[string][]knob{}
	for i, k := range knobs {
		if doubted[i] || !d.marked && k.kind == costs {
			if byKind[k.kind] == nil {
				kinds = append(kinds, k.kind)
			}
			d.varied = append(d.varied, k.path)
			all, byKind[k.kind] = append(all, k), append(byKind[k.kind], k)
		}
	}
	if len(kinds) == 1 || !together {
		for _, kind := range kinds {
			name := kind
			if d.marked {
				name = "the guessed " + kind
			}
			d.variations = append(d.variations,
				variation{name: name + " halved", knobs: byKind[kind], factor: 0.5},
				variation{name: name + " doubled", knobs: byKind[kind], factor: 2})
		}
	}
	if len(kinds) > 1 {
		d.variations = append(d.variations,
			variation{name: "every guess twice as favourable", knobs: all, factor: 0.5, opposed: true},
			variation{name: "every guess twice as bad", knobs: all, factor: 2, opposed: true})
	}
	return d
}

const costs = "costs"

// scaled never gives 0, which would mean unlimited.
func scaled[T ~int64](x T, factor float64) T {
	if x == 0 {
		return 0
	}
	return max(1, T(min(float64(x)*factor, 1<<62)))
}

func field[T ~int64](job model.Job, path, kind string, of func(*model.Job) *T) knob {
	return knob{path, kind, *of(&job) != 0, func(job *model.Job, factor float64) { *of(job) = scaled(*of(job), factor) }}
}

func knobsOf(job model.Job) []knob {
	type bandwidth = model.BytesPerSecond
	all := []knob{
		field(job, "cluster.storage.latency", "storage latency", func(j *model.Job) *time.Duration { return &j.Cluster.Storage.Latency }),
		field(job, "cluster.storage.bandwidth", "storage bandwidth", func(j *model.Job) *bandwidth { return &j.Cluster.Storage.Bandwidth }),
		field(job, "cluster.storage.total-bandwidth", "storage bandwidth", func(j *model.Job) *bandwidth { return &j.Cluster.Storage.TotalBandwidth }),
		field(job, "cluster.network.latency", "network latency", func(j *model.Job) *time.Duration { return &j.Cluster.Network.Latency }),
		field(job, "cluster.network.bandwidth", "network bandwidth", func(j *model.Job) *bandwidth { return &j.Cluster.Network.Bandwidth }),
	}
	for i := range job.Vertices {
		all = append(all, vertexKnobs(job, i)...)
	}
	return all
}

// vertexKnobs replace the slices that they scale, which jobs may share.
func vertexKnobs(job model.Job, i int) []knob {
	v := job.Vertices[i]
	at := "vertices." + v.Name + "."
	on := func(name, kind string, set bool, scale func(*model.Vertex, float64)) knob {
		return knob{at + name, kind, set, func(job *model.Job, factor float64) { scale(&job.Vertices[i], factor) }}
	}
	times := func(all []time.Duration, factor float64) (result []time.Duration) {
		for _, d := range all {
			result = append(result, scaled(d, factor))
		}
		return result
	}
	some := func(all []time.Duration) bool { return len(all) > 0 && slices.Max(all) > 0 }
	return []knob{
		on("cost", costs, some(v.Cost), func(v *model.Vertex, f float64) { v.Cost = times(v.Cost, f) }),
		on("sync", "sync times", some(v.Sync), func(v *model.Vertex, f float64) { v.Sync = times(v.Sync, f) }),
		on("selectivity", "selectivities", v.Selectivity > 0, func(v *model.Vertex, f float64) { v.Selectivity *= f }),
		on("rate", "rates", len(v.Rate) > 0, func(v *model.Vertex, f float64) {
			v.Rate = slices.Clone(v.Rate)
			for p := range v.Rate {
				v.Rate[p].Rate *= model.Rate(f)
			}
		}),
		on("state.changed", "state", v.State.Changed != nil, func(v *model.Vertex, f float64) { v.State.Changed = new(scaled(*v.State.Changed, f)) }),
		on("window", "windows", v.Window != nil, func(v *model.Vertex, f float64) {
			v.Window = new(*v.Window)
			v.Window.Records = scaled(v.Window.Records, f)
		}),
		field(job, at+"state.total", "state", func(j *model.Job) *model.Bytes { return &j.Vertices[i].State.Total }),
		field(job, at+"sync-per-record", "sync times", func(j *model.Job) *time.Duration { return &j.Vertices[i].SyncPerRecord }),
		field(job, at+"record-size", "record sizes", func(j *model.Job) *model.Bytes { return &j.Vertices[i].RecordSize }),
		field(job, at+"backlog", "backlogs", func(j *model.Job) *int64 { return &j.Vertices[i].Backlog }),
	}
}
