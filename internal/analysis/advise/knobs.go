package advise

import (
	"slices"
	"time"

	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// knob is an input of the job that no option sets, and that can be scaled: to
// see whether an answer depends on a guess, or to find how much would help.
type knob struct {
	path   string
	vertex string // empty for the cluster's
	kind   kind
	set    bool // it has a value other than 0 or unlimited
	// scale needs a job with its own copy of Vertices, and copies all else that it changes.
	scale func(job *model.Job, factor float64)
	show  func(job model.Job) string
}

// kind is what knobs of one sort have in common.
type kind struct {
	name         string
	better       string // what a change for the better is called
	moreIsBetter bool
}

var (
	costs            = kind{name: "costs", better: "more capacity"}
	syncTimes        = kind{name: "sync times", better: "a shorter sync phase"}
	diskSpeeds       = kind{name: "disk speeds", better: "a faster local disk", moreIsBetter: true}
	selectivities    = kind{name: "selectivities", better: "less output for each record"}
	rates            = kind{name: "rates"}
	backlogs         = kind{name: "backlogs"}
	recordSizes      = kind{name: "record sizes"}
	state            = kind{name: "state", better: "less state"}
	growth           = kind{name: "growth", better: "state that grows more slowly"}
	windows          = kind{name: "windows", better: "fewer timers in each window"}
	stalls           = kind{name: "stalls", better: "shorter stalls"}
	flushes          = kind{name: "flush times", better: "a cheaper flush"}
	commits          = kind{name: "commit times", better: "a quicker commit"}
	callLatencies    = kind{name: "call latencies", better: "quicker calls"}
	firstReads       = kind{name: "first reads", better: "a shorter first read"}
	cores            = kind{name: "cores", better: "more cores", moreIsBetter: true}
	bufferCosts      = kind{name: "buffer cost"}
	storageLatency   = kind{name: "storage latency", better: "storage that answers sooner"}
	storageBandwidth = kind{name: "storage bandwidth", better: "faster storage", moreIsBetter: true}
	networkLatency   = kind{name: "network latency", better: "a lower network latency"}
	networkBandwidth = kind{name: "network bandwidth", better: "a faster network", moreIsBetter: true}
)

// scaled never gives 0, which would mean unlimited.
func scaled[T ~int64](x T, factor float64) T {
	if x == 0 {
		return 0
	}
	return max(1, T(min(float64(x)*factor, 1<<62)))
}

// own gives a job its own copy of what p points to, which other jobs may share.
func own[T any](p **T) *T {
	*p = new(**p)
	return *p
}

// knobList collects the knobs of the cluster or of one vertex.
type knobList struct {
	job            model.Job
	vertex, prefix string
	all            []knob
}

// addKnob adds the knob of one value. The function "at" finds that value, after
// copying whatever holds it.
func addKnob[T any](l *knobList, name string, k kind, at func(*model.Job) *T, set func(T) bool, scale func(T, float64) T, show func(T) string) {
	read := func(job model.Job) T {
		job.Vertices = slices.Clone(job.Vertices)
		return *at(&job)
	}
	l.all = append(l.all, knob{
		path: l.prefix + name, vertex: l.vertex, kind: k, set: set(read(l.job)),
		scale: func(job *model.Job, factor float64) { p := at(job); *p = scale(*p, factor) },
		show:  func(job model.Job) string { return show(read(job)) },
	})
}

func addWhole[T ~int64](l *knobList, name string, k kind, show func(T) string, at func(*model.Job) *T) {
	addKnob(l, name, k, at, func(x T) bool { return x != 0 }, scaled, show)
}

func (l *knobList) addTime(name string, k kind, at func(*model.Job) *time.Duration) {
	addWhole(l, name, k, units.Duration, at)
}

func (l *knobList) addSpeed(name string, k kind, at func(*model.Job) *model.BytesPerSecond) {
	addWhole(l, name, k, units.Bandwidth, at)
}

func (l *knobList) addNumber(name string, k kind, at func(*model.Job) *float64) {
	addKnob(l, name, k, at, func(x float64) bool { return x > 0 }, func(x, factor float64) float64 { return x * factor }, units.Number)
}

// addList adds a knob that scales one figure of each item, and shows the largest.
func addList[E any, T ~int64 | ~float64](l *knobList, name string, k kind, show func(T) string, at func(*model.Job) *[]E, figure func(*E) *T) {
	largest := func(items []E) (most T) {
		for _, item := range items {
			most = max(most, *figure(&item))
		}
		return most
	}
	scale := func(items []E, factor float64) []E {
		items = slices.Clone(items)
		for i := range items {
			x := figure(&items[i])
			*x = T(min(float64(*x)*factor, 1<<62))
		}
		return items
	}
	addKnob(l, name, k, at, func(items []E) bool { return largest(items) > 0 }, scale, func(items []E) string { return show(largest(items)) })
}

func (l *knobList) addTimes(name string, k kind, at func(*model.Job) *[]time.Duration) {
	addList(l, name, k, units.Duration, at, func(d *time.Duration) *time.Duration { return d })
}

// knobsOf lists the knobs that have a value in job.
func knobsOf(job model.Job) []knob {
	return slices.DeleteFunc(allKnobs(job), func(k knob) bool { return !k.set })
}

func allKnobs(job model.Job) []knob {
	type speed = model.BytesPerSecond
	l := &knobList{job: job, prefix: "cluster."}
	l.addTime("storage.latency", storageLatency, func(j *model.Job) *time.Duration { return &j.Cluster.Storage.Latency })
	l.addSpeed("storage.bandwidth", storageBandwidth, func(j *model.Job) *speed { return &j.Cluster.Storage.Bandwidth })
	l.addSpeed("storage.total-bandwidth", storageBandwidth, func(j *model.Job) *speed { return &j.Cluster.Storage.TotalBandwidth })
	l.addTime("network.latency", networkLatency, func(j *model.Job) *time.Duration { return &j.Cluster.Network.Latency })
	l.addSpeed("network.bandwidth", networkBandwidth, func(j *model.Job) *speed { return &j.Cluster.Network.Bandwidth })
	l.addNumber("cores", cores, func(j *model.Job) *float64 { return &j.Cluster.Cores })
	l.addTime("buffer-cost", bufferCosts, func(j *model.Job) *time.Duration { return &j.Cluster.BufferCost })
	for i, v := range job.Vertices {
		l.vertex, l.prefix = v.Name, "vertices."+v.Name+"."
		at := func(j *model.Job) *model.Vertex { return &j.Vertices[i] }
		l.addVertex(v, at)
		l.addOperators(v, at)
	}
	return l.all
}

func (l *knobList) addVertex(v model.Vertex, at func(*model.Job) *model.Vertex) {
	l.addTimes("cost", costs, func(j *model.Job) *[]time.Duration { return &at(j).Cost })
	l.addTimes("sync", syncTimes, func(j *model.Job) *[]time.Duration { return &at(j).Sync })
	l.addTime("sync-per-record", syncTimes, func(j *model.Job) *time.Duration { return &at(j).SyncPerRecord })
	l.addNumber("selectivity", selectivities, func(j *model.Job) *float64 { return &at(j).Selectivity })
	addWhole(l, "record-size", recordSizes, units.Size, func(j *model.Job) *model.Bytes { return &at(j).RecordSize })
	addWhole(l, "backlog", backlogs, units.Count, func(j *model.Job) *int64 { return &at(j).Backlog })
	addWhole(l, "first-read", firstReads, units.Count, func(j *model.Job) *int64 { return &at(j).FirstRead })
	addWhole(l, "state.total", state, units.Size, func(j *model.Job) *model.Bytes { return &at(j).State.Total })
	l.addSpeed("state.grows", growth, func(j *model.Job) *model.BytesPerSecond { return &at(j).State.Grows })
	l.addSpeed("state.flush", diskSpeeds, func(j *model.Job) *model.BytesPerSecond { return &at(j).State.Flush })
	if v.State.Changed != nil {
		l.addSpeed("state.changed", state, func(j *model.Job) *model.BytesPerSecond { return own(&at(j).State.Changed) })
	}
	addList(l, "rate", rates, units.Rate, func(j *model.Job) *[]model.Phase { return &at(j).Rate }, func(p *model.Phase) *model.Rate { return &p.Rate })
	addList(l, "stalls", stalls, units.Duration, func(j *model.Job) *[]model.Stall { return &at(j).Stalls }, func(s *model.Stall) *time.Duration { return &s.For })
	for k, in := range v.Inputs {
		input := func(j *model.Job) *model.Input {
			at(j).Inputs = slices.Clone(at(j).Inputs)
			return &at(j).Inputs[k]
		}
		path := "inputs." + in.From + "."
		l.addTimes(path+"cost", costs, func(j *model.Job) *[]time.Duration { return &input(j).Cost })
		addWhole(l, path+"record-size", recordSizes, units.Size, func(j *model.Job) *model.Bytes { return &input(j).RecordSize })
		if in.Selectivity != nil {
			l.addNumber(path+"selectivity", selectivities, func(j *model.Job) *float64 { return own(&input(j).Selectivity) })
		}
	}
}

func (l *knobList) addOperators(v model.Vertex, at func(*model.Job) *model.Vertex) {
	l.addTime("commit", commits, func(j *model.Job) *time.Duration { return &at(j).Commit })
	if v.Window != nil {
		addWhole(l, "window.records", windows, units.Count, func(j *model.Job) *int64 { return &own(&at(j).Window).Records })
		l.addTime("window.cost", costs, func(j *model.Job) *time.Duration { return &own(&at(j).Window).Cost })
	}
	if v.Bundle != nil {
		l.addTime("bundle.cost", flushes, func(j *model.Job) *time.Duration { return &own(&at(j).Bundle).Cost })
	}
	if v.Async != nil {
		l.addTime("async.latency", callLatencies, func(j *model.Job) *time.Duration { return &own(&at(j).Async).Latency })
	}
	if v.Batch != nil {
		l.addTime("batch.cost", flushes, func(j *model.Job) *time.Duration { return &own(&at(j).Batch).Cost })
		l.addTime("batch.latency", flushes, func(j *model.Job) *time.Duration { return &own(&at(j).Batch).Latency })
	}
}
