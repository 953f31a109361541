package loader

import (
	"cmp"
	"slices"

	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// These warn of a job that is valid, but probably not the one that was meant, because a
// field was left out. Nothing else would show that its default decides the result.

func (d *decoder) warnOfSlips() {
	list := d.root.Get("vertices")
	if d.problems.Failed() || len(d.job.Vertices) < 2 || list == nil {
		return
	}
	d.warnOfLostInputs(list.Items)
	d.warnOfDefaultSizes(list.Items)
}

// warnOfLostInputs looks for a vertex that became a source by mistake, and so split the job in two.
func (d *decoder) warnOfLostInputs(written []*yamlfile.Node) {
	vertices := d.job.Vertices
	pipelineOf := map[string][]model.Vertex{}
	for _, pipeline := range d.job.Pipelines() {
		for _, v := range pipeline {
			pipelineOf[v.Name] = pipeline
		}
	}
	for i, v := range vertices {
		isSource := slices.ContainsFunc(sourceFields, func(f field) bool { return written[i].Get(f.key) != nil })
		alone, apart := len(pipelineOf[v.Name]) == 1, pipelineOf[v.Name][0].Name != vertices[0].Name
		switch {
		case len(v.Inputs) > 0 || v.Label != "" && isSource: // as an import has it
		case !alone && slices.Equal(keysOf(written[i]), keysOf(written[0])): // it is written as the first source is
		case apart && !isSource:
			d.problems.Warnf(written[i].Pos, "vertices.%s has no inputs, so it is a source, in a pipeline of its own; add `inputs: [{from: %s, partition: hash}]`, or a rate if it is meant so",
				v.Name, vertices[i-1].Name)
		case alone && slices.ContainsFunc(vertices, func(x model.Vertex) bool { return len(x.Inputs) > 0 }):
			d.problems.Warnf(written[i].Pos, "vertices.%s is a source that no vertex reads; name it in a vertex's inputs", v.Name)
		}
	}
}

// warnOfDefaultSizes names the vertices that emit records of the default size, although
// their own input has a very different one. A size is not handed on, which a newcomer may expect.
func (d *decoder) warnOfDefaultSizes(written []*yamlfile.Node) {
	const key = "record-size"
	const fewRecords = 0.01 // as a sink's writer sends to its committer
	usual := model.NewVertex("", 1).RecordSize
	emits, sizes := map[string]bool{}, map[string]model.Bytes{}
	farOff := func(in model.Input) bool {
		size := cmp.Or(in.RecordSize, sizes[in.From])
		return size > 2*usual || size < usual/2
	}
	for _, v := range d.job.Vertices {
		sizes[v.Name] = v.RecordSize
		for _, in := range v.Inputs {
			emits[in.From] = emits[in.From] || in.RecordSize == 0
		}
	}
	var names []string
	var first problem.Pos
	handsOn := false
	for i, v := range d.job.Vertices {
		if len(v.Inputs) > 0 && emits[v.Name] && v.Selectivity > fewRecords && written[i].Get(key) == nil {
			names, first = append(names, v.Name), cmp.Or(first, written[i].Pos)
			handsOn = handsOn || slices.ContainsFunc(v.Inputs, farOff)
		}
	}
	if handsOn {
		d.problems.Notef(first, "record-size is not handed on, so it is the default of %s for %s; it decides how many records queue in front of a barrier, so set it",
			units.ExactSize(usual), shortList(names))
	}
}

func keysOf(mapping *yamlfile.Node) (keys []string) {
	for _, e := range mapping.Entries {
		keys = append(keys, e.Key)
	}
	return keys
}
