package report

import (
	"html/template"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/scenario/fitted"
	"github.com/ckptsim/ckptsim/internal/scenario/observed"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// realJob is what an imported job did, beside its simulation.
type realJob struct {
	Facts    []string
	Plots    []plot
	Observed []table
	// Simulated has the fit, and the forecast.
	Simulated []table
}

func (r *report) addRealJob(p *page) {
	variant := r.Comparison.Scenario.Variants[0]
	if variant.Observed == nil && variant.Fit == nil {
		return
	}
	p.Real = &realJob{}
	if variant.Observed != nil {
		named := *variant.Observed
		named.Name = p.Name
		p.addHistory(&named)
	}
	if variant.Fit != nil {
		p.Real.Simulated = p.tables(fitTable(variant.Fit))
	}
	if c := p.Conclusion; c != nil && c.Forecast != nil { // it stands beside the real trend
		c.Forecast[0].Title = "Simulated forecast of " + c.Subject
		c.Forecast[0].Notes = []string{"“now” is late in the simulated run, so the state has already grown past the real job's."}
		p.Real.Simulated, c.Forecast = append(p.Real.Simulated, c.Forecast...), nil
	}
}

func (p *page) addHistory(h *observed.History) {
	const checkpointRows, restartRows = 12, 8
	past := history.Of([]*observed.History{h}, verdict.Goals{})
	job := past.Jobs[0]
	p.Real.Facts = []string{"Checkpoints: " + job.Counts() + "."}
	if duration, size := job.Trends(); duration != "" {
		p.Real.Facts = append(p.Real.Facts, "Duration: "+duration+".", "Size: "+size+".")
	}
	for _, chart := range charts.History(past, charts.Layout{}) {
		if wide, narrow := chart.SVG(), chart.Narrow().SVG(); len(wide)+len(narrow) <= p.detail.plot {
			p.Real.Plots = append(p.Real.Plots, plot{Name: chart.Name, SVG: template.HTML(wide), Narrow: template.HTML(narrow)}) // a chart escapes users' text
		} else {
			p.leaveOut("The real job's plot is too large for the page; “ckptsim history --out DIR” draws it.")
		}
	}
	lists, thinned := job.Tables(checkpointRows, restartRows)
	if thinned {
		last := lists[len(lists)-1]
		last.Notes = append(last.Notes, history.ThinnedNote)
	}
	p.Real.Observed = p.tables(lists...)
}

// fitTable is of the job as it was imported, whatever has been changed since.
func fitTable(fit *fitted.Fit) *layout.Table {
	t := layout.New(layout.Left("Figure"), layout.Right("Observed"), layout.Right("Simulated"))
	t.Title = "The real job beside its simulation, at the import"
	for _, f := range fit.Figures {
		name := f.Name()
		if f.Off() {
			name += " (differs)"
		}
		t.Row(name, f.Kind.Spell(f.Observed), f.Kind.Spell(f.Simulated))
	}
	t.Notes = []string{"The simulation was watched as the real job was, and for as long. So these are not the figures of the comparison."}
	return t
}
