package report

import (
	"html/template"
	"strings"

	"github.com/ckptsim/ckptsim/internal/render/charts"
)

// plot is a chart with its data. The browser makes a PNG from the SVG.
type plot struct {
	Name string
	SVG  template.HTML
	// Narrow is the same chart, laid out for a phone.
	Narrow template.HTML
	CSV    string // empty if it is left out
}

func (r *report) plots() (all []plot, err error) {
	if !r.wants(Plots) {
		return nil, nil
	}
	for _, chart := range charts.Comparison(r.Comparison) {
		var data strings.Builder
		if err := chart.WriteCSV(&data); err != nil {
			return nil, err
		}
		all = append(all, plot{chart.Name, template.HTML(chart.SVG()), template.HTML(chart.Narrow().SVG()), data.String()}) // a chart escapes users' text
	}
	return all, nil
}

func (p *page) addPlots(all []plot) {
	for _, plot := range all {
		if len(plot.SVG)+len(plot.Narrow) > p.detail.plot {
			p.leaveOut("Some plots are too large for the page; “ckptsim compare --out DIR” draws them all.")
			continue
		}
		if len(plot.CSV) > p.detail.plot {
			plot.CSV = ""
			p.leaveOut("The data of some plots is too large for the page; “ckptsim compare --out DIR” writes it all.")
		}
		p.Plots = append(p.Plots, plot)
	}
}
