package loader

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/scenario/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

func (d *decoder) vertex(p place, end time.Duration) model.Vertex {
	v := model.NewVertex("", 1)
	if !d.mapping(p, vertexShape) {
		return v
	}
	read(d, d.required(p, "name", "Name", "count"), parseText, &v.Name)
	read(d, d.child(p, "label", "Label"), parseText, &v.Label)
	if parallelism := d.child(p, "parallelism", "Parallelism"); parallelism.node != nil && !read(d, parallelism, parseInt, &v.Parallelism) {
		v.Parallelism = 0 // so that nothing is measured against it
	}

	d.perSubtask(d.child(p, "cost", "Cost"), v, &v.Cost)
	read(d, d.child(p, "cost-distribution", "CostDistribution"), parseDistribution, &v.CostDistribution)
	read(d, d.child(p, "record-size", "RecordSize"), units.ParseSize[model.Bytes], &v.RecordSize)
	if v.Window = d.window(d.child(p, "window", "Window")); v.Window != nil {
		v.Selectivity = 0
	}
	read(d, d.child(p, "selectivity", "Selectivity"), units.ParseNumber, &v.Selectivity)

	v.State = d.state(d.child(p, "state", "State"))
	d.perSubtask(d.child(p, "sync", "Sync"), v, &v.Sync)
	read(d, d.child(p, "sync-per-record", "SyncPerRecord"), units.ParseDuration, &v.SyncPerRecord)
	for _, stall := range d.items(d.child(p, "stalls", "Stalls"), "") {
		v.Stalls = append(v.Stalls, d.stall(stall, end))
	}

	v.Rate = d.rate(d.child(p, "rate", "Rate"))
	v.Backlog = d.backlog(d.child(p, "backlog", "Backlog"), v.Rate)
	for _, input := range d.items(d.child(p, "inputs", "Inputs"), "from") {
		v.Inputs = append(v.Inputs, d.input(input, v))
	}
	return v
}

// list reads a list of plain values. It returns nil after an error.
func list[T any](d *decoder, p place, parse func(string) (T, error)) []T {
	items := d.items(p, "")
	values := make([]T, len(items))
	ok := len(items) > 0
	for i, item := range items {
		ok = read(d, item, parse, &values[i]) && ok
	}
	if p.node.Is(yamlfile.List) && len(p.node.Items) == 0 {
		d.fail(p, "the list is empty; give one value for each subtask, or remove it")
	}
	if !ok {
		return nil
	}
	return values
}

// outgrown reports whether a list of n values was written for a parallelism that
// an override has replaced, and so is to be resized.
func (d *decoder) outgrown(v model.Vertex, n int) bool {
	return n != v.Parallelism && v.Parallelism >= 1 && v.Parallelism <= maxItems &&
		slices.Contains(d.earlier[v.Name], n) && d.budget.spend(v.Parallelism/copiesPerValue)
}

func (d *decoder) perSubtask(p place, v model.Vertex, into *[]time.Duration) {
	if !p.node.Is(yamlfile.List) {
		var all time.Duration
		if read(d, p, units.ParseDuration, &all) {
			*into = []time.Duration{all}
		}
		return
	}
	switch each := list(d, p, units.ParseDuration); {
	case d.outgrown(v, len(each)):
		*into = resizeTimes(each, v.Parallelism)
	case len(each) == 1 && v.Parallelism > 1: // which the model would take for all
		d.fail(p, "the list has 1 value for a parallelism of %d; give one for each subtask, or drop the brackets", v.Parallelism)
	default:
		*into = each
	}
}

func (d *decoder) window(p place) *model.Window {
	if !d.mapping(p, windowShape) {
		return nil
	}
	var w model.Window
	read(d, d.required(p, "every", "Every", "10s"), units.ParseDuration, &w.Every)
	read(d, d.required(p, "records", "Records", "1000"), units.ParseCount, &w.Records)
	read(d, d.child(p, "cost", "Cost"), units.ParseDuration, &w.Cost)
	read(d, d.child(p, "interruptible", "Interruptible"), units.ParseBool, &w.Interruptible)
	return &w
}

func (d *decoder) state(p place) (s model.State) {
	if !p.node.Is(yamlfile.Map) {
		read(d, p, units.ParseSize[model.Bytes], &s.Total)
		return s
	}
	d.mapping(p, stateShape)
	read(d, d.required(p, "total", "Total", "1gb"), units.ParseSize[model.Bytes], &s.Total)
	var changed model.BytesPerSecond
	if read(d, d.child(p, "changed", "Changed"), units.ParseBandwidth[model.BytesPerSecond], &changed) {
		s.Changed = &changed
	}
	return s
}

func (d *decoder) stall(p place, end time.Duration) (s model.Stall) {
	if !d.mapping(p, stallShape) {
		return s
	}
	d.moment(p, &s.At, end)
	read(d, d.required(p, "for", "For", "3s"), units.ParseDuration, &s.For)
	if every := d.child(p, "every", "Every"); read(d, every, units.ParseDuration, &s.Every) && s.Every == 0 {
		d.fail(every, "must be longer than the stall; for a single stall, remove it")
	}
	var subtask int
	if read(d, d.child(p, "subtask", "Subtask"), parseInt, &subtask) {
		s.Subtask = &subtask
	}
	return s
}

func (d *decoder) rate(p place) []model.Phase {
	if p.node == nil || isUnlimited(p.node.Text) {
		return nil
	}
	if !p.node.Is(yamlfile.List) || len(p.node.Items) == 0 {
		steady := model.Phase{Rate: 1} // after an error, it spares the backlog another
		read(d, p, units.ParseRate[model.Rate], &steady.Rate)
		return []model.Phase{steady}
	}
	items := d.items(p, "")
	phases := make([]model.Phase, len(items))
	for i, item := range items {
		if d.mapping(item, phaseShape) {
			read(d, d.required(item, "at", "At", "0s"), units.ParseDuration, &phases[i].At)
			read(d, d.required(item, "rate", "Rate", "1000"), units.ParseRate[model.Rate], &phases[i].Rate)
		}
	}
	return phases
}

// backlog is a count, or a duration's worth of the first phase's rate.
func (d *decoder) backlog(p place, rate []model.Phase) (records int64) {
	text := strings.TrimSpace(p.node.String())
	behind, notTime := units.ParseDuration(text)
	_, notCount := units.ParseCount(text)
	switch {
	case notTime != nil && notCount != nil && strings.ContainsAny(strings.ToLower(text), "smhd"):
		d.fail(p, "%v", notTime)
	case notTime != nil || behind == 0 && notCount == nil:
		read(d, p, units.ParseCount, &records)
	case notCount == nil && strings.HasSuffix(text, "M"):
		d.fail(p, "%s is ambiguous: it may be minutes or millions; write 1min, or 1e6", units.Quote(text))
	case behind == 0:
	case len(rate) == 0:
		return 1 // for the model to refuse
	case rate[0].Rate == 0:
		d.fail(p, "a duration holds no records while the rate is 0; give a number of records")
	default:
		return int64(min(math.Round(float64(rate[0].Rate)*behind.Seconds()), 1<<62))
	}
	return records
}

func (d *decoder) input(p place, to model.Vertex) model.Input {
	in := model.Input{Partition: model.Hash}
	if p.node.Is(yamlfile.Scalar) {
		d.fail(p, "an input is a mapping; write {from: %s, partition: hash}", units.Quote(p.node.Text))
		return in
	}
	if !d.mapping(p, inputShape) {
		return in
	}
	read(d, d.required(p, "from", "From", "NAME"), parseText, &in.From)
	read(d, d.required(p, "partition", "Partition", "hash"), parsePartition, &in.Partition)
	unaligned := true
	read(d, d.child(p, "unaligned", "ForceAligned"), units.ParseBool, &unaligned)
	in.ForceAligned = !unaligned

	if in.Weights = list(d, d.child(p, "weights", "Weights"), units.ParseNumber); d.outgrown(to, len(in.Weights)) {
		in.Weights = resizeWeights(in.Weights, to.Parallelism)
	}
	if keys := d.child(p, "keys", "Keys"); d.mapping(keys, keysShape) {
		in.Keys = &model.Keys{}
		read(d, d.required(keys, "count", "Count", "1000"), parseInt, &in.Keys.Count)
		read(d, d.child(keys, "zipf", "Zipf"), units.ParseNumber, &in.Keys.Zipf)
	}
	return in
}
