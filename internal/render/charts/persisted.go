package charts

import (
	"fmt"

	"gonum.org/v1/plot/vg"

	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
)

// light is the opacity of a variant's colour for the lesser part of a bar.
const light = 90

func (c comparison) persisted() Chart {
	chart := Chart{
		Name:   "persisted",
		Title:  title(c.Scenario.Name, "persisted in-flight data by subtask"),
		legend: []key{swatchKey("from its input queues", look{colour: grey}.tint(light).colour), swatchKey("from its output queues", grey)},
	}
	examples := c.examples()
	chart.data = func(row func(...string)) {
		row("variant", "checkpoint", "vertex", "index", "persisted_input_bytes", "persisted_output_bytes", "persisted_bytes")
		for _, e := range examples {
			for _, s := range e.checkpoint.Subtasks {
				row(plain.Cell(c.variants[e.variant]), plain.Number(e.checkpoint.ID), plain.Cell(s.Vertex), plain.Number(s.Index),
					plain.Number(s.PersistedInputBytes), plain.Number(s.PersistedOutputBytes), plain.Number(s.PersistedBytes))
			}
		}
	}
	size := func(r subtaskRow) float64 { return float64(r.PersistedBytes) }
	most := 0.0
	for _, e := range examples {
		most = max(most, summary.SpreadOf(e.rows, size).Max)
	}
	if most == 0 {
		chart.AllZero = true
		return chart.empty("Nothing was persisted.")
	}
	var blocks []block
	var none []string
	for _, e := range examples {
		cp, l, name := e.checkpoint, c.looks[e.variant], short(c.variants[e.variant])
		if cp.PersistedBytes == 0 {
			none = append(none, name)
			continue
		}
		rows := largest(e.rows, mostRows, size)
		blocks = append(blocks, block{
			heading: fmt.Sprintf("%s: %s in %s %d", name, units.Size(cp.PersistedBytes), cp.Type, cp.ID),
			note:    selection(rows, e.rows, "largest"),
			look:    l,
			axis:    func(length vg.Length) axis { return barsAxis("Persisted Data", sizes, most, length, 48) },
			labels:  labelsOf(rows),
			row: func(p panel, i int, y vg.Length) {
				r, label := rows[i], units.Size(rows[i].PersistedBytes)
				if r.waiting != "" {
					label = "no acknowledgement"
				}
				p.bar(l.tint(light).colour, 0, float64(r.PersistedInputBytes), y-5, y+5)
				p.bar(l.colour, float64(r.PersistedInputBytes), size(r), y-5, y+5)
				p.note(vg.Point{X: p.x(size(r)) + 4, Y: y}, label)
			},
		})
	}
	if len(none) > 0 {
		chart.Subtitle = "Nothing was persisted under " + suggest.Or(none) + "."
	}
	return chart.stack(blocks)
}
