package report

import (
	"html/template"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/input/fitted"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/text/layout"
)

// realJob is what an imported job did, beside its simulation.
type realJob struct {
	pastView
	// Simulated has the fit, and the forecast.
	Simulated []table
}

// pastView is what the templates read of a job's history.
type pastView struct {
	*history.Job
	Facts    []string
	Plots    []plot
	Observed []table
}

func (r *report) addRealJob(p *page) {
	var ahead []table
	c := p.Conclusion
	if c != nil {
		ahead = c.Forecast
	}
	if p.Real = p.realJob(r.Comparison.Scenario.Variants[0], ahead); p.Real != nil && ahead != nil {
		ahead[0].Title, c.Forecast = "Simulated forecast of "+c.Subject, nil // it stands beside the real trend
	}
}

// RealJobHTML shows what the real job of a variant did, beside its simulation and the forecast in
// a verdict on it. It is for a page that has the [Assets], and is empty if there is no such job.
func RealJobHTML(name string, variant loader.Variant, v *verdict.Verdict) ([]byte, error) {
	p := livePage()
	p.Name = clip(name, longestName)
	p.Real = p.realJob(variant, forecast(p, v, "Simulated forecast, with your changes"))
	return render("sections.html", p)
}

// HistoriesHTML shows what some real jobs did, for such a page. Each has a button with data-beside.
func HistoriesHTML(jobs []*observed.History) ([]byte, error) {
	var views []pastView
	for _, h := range jobs {
		views = append(views, livePage().past(h))
	}
	return render("histories", views)
}

// realJob is nil for a scenario that was not imported.
func (p *page) realJob(variant loader.Variant, ahead []table) *realJob {
	if variant.Observed == nil && variant.Fit == nil {
		return nil
	}
	job := &realJob{}
	if variant.Observed != nil {
		named := *variant.Observed
		named.Name = p.Name
		job.pastView = p.past(&named)
	}
	if variant.Fit != nil {
		job.Simulated = p.tables(fitTable(variant.Fit))
	}
	job.Simulated = append(job.Simulated, ahead...)
	return job
}

func (p *page) past(h *observed.History) pastView {
	const checkpointRows, restartRows = 12, 8
	past := history.Of([]*observed.History{h}, verdict.Goals{})
	job := past.Jobs[0]
	v := pastView{Job: job, Facts: []string{"Checkpoints: " + job.Counts() + "."}}
	if duration, size := job.Trends(); duration != "" {
		v.Facts = append(v.Facts, "Duration: "+duration+".", "Size: "+size+".")
	}
	for _, chart := range charts.History(past, charts.Layout{}) {
		if wide, narrow := chart.SVG(), chart.Narrow().SVG(); len(wide)+len(narrow) <= p.detail.plot {
			v.Plots = append(v.Plots, plot{Name: chart.Name, SVG: template.HTML(wide), Narrow: template.HTML(narrow)}) // a chart escapes users' text
		} else {
			p.leaveOut("The real job's plot is too large for the page; “ckptsim history --out DIR” draws it.")
		}
	}
	lists, thinned := job.Tables(checkpointRows, restartRows)
	if thinned {
		last := lists[len(lists)-1]
		last.Notes = append(last.Notes, history.ThinnedNote)
	}
	v.Observed = p.tables(lists...)
	return v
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
