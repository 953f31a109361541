package report

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/render/replay"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// page is what the templates read.
type page struct {
	assets
	origin
	Version, Name, Description, Terms string

	Panels     []variant
	Scenes     []scene
	NoReplay   string // why there are no scenes
	Why        []why
	Comparison []*layout.Table
	Plots      []template.HTML
	Runs       []history
	LeftOut    []string

	detail detail
}

type variant struct{ Name, Colour string }

type scene struct {
	ID      int64
	Label   string
	Opening bool
	Takes   []string // base64, and empty for a variant that has none
}

type why struct {
	variant
	Summary string
	Tables  []*layout.Table
	Notes   []string
}

// The most letters of a name, and of any other text.
const longestName, longestText = 120, 1500

func clip(text string, letters int) string {
	if runes := []rune(text); len(runes) > letters {
		text = string(runes[:letters]) + "…"
	}
	return plain.Lines(text)
}

// abridge cuts the middle out of a long name: similar names differ at their ends.
func abridge(name string) string {
	const kept = longestName / 2
	if runes := []rune(name); len(runes) > 2*kept+1 {
		name = string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
	}
	return plain.Lines(name)
}

// Crowded reports whether a panel's name may not fit beside its figures.
func (p *page) Crowded() bool {
	const panels, letters = 3, 9
	return len(p.Panels) > panels || slices.ContainsFunc(p.Panels, func(v variant) bool { return len(v.Name) > letters })
}

func count(n int) string { return units.Count(int64(n)) }

// leaveOut notes something that the page lacks, once.
func (p *page) leaveOut(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(p.LeftOut, note) {
		p.LeftOut = append(p.LeftOut, note)
	}
}

func (r *report) page(assets assets, d detail, scenes []replay.Scene, plots []template.HTML) *page {
	c := r.Comparison
	p := &page{
		assets: assets, detail: d, Version: version.Number, Terms: tables.Terms(c.Scenario, len(c.Seeds[0])),
		Name: clip(c.Scenario.Name, longestName), Description: clip(c.Scenario.Description, longestText),
	}
	var names []string
	for _, run := range c.Runs {
		names = append(names, run.Variant)
	}
	var variants []variant
	for i, colour := range charts.Colours(names) {
		variants = append(variants, variant{abridge(names[i]), colour})
	}
	p.Panels = variants[:len(r.panels)]

	r.addReplay(p, scenes)
	for i, run := range r.panels {
		if c, ok := r.why(run); ok {
			e := r.explained[i][c.ID]
			p.Why = append(p.Why, why{variants[i], e.Summary, p.tables(e.Tables()...), e.Notes})
		}
	}
	p.Comparison = p.tables(tables.Comparison(c)...)
	for _, plot := range plots {
		if len(plot) <= d.plot {
			p.Plots = append(p.Plots, plot)
		} else {
			p.leaveOut("Some plots are too large for the page; “ckptsim compare --out DIR” draws them all.")
		}
	}
	for i := range min(len(c.Runs), d.variants) {
		p.Runs = append(p.Runs, r.history(p, i, variants[i]))
	}
	if len(p.Runs) < len(c.Runs) {
		p.leaveOut("Only the first %d of %s variants list their checkpoints; --variant NAME reports on any one.", len(p.Runs), count(len(c.Runs)))
	}
	p.origin = r.origin(p)
	return p
}

func (r *report) addReplay(p *page, scenes []replay.Scene) {
	for _, s := range scenes {
		out := scene{ID: s.ID, Label: r.label(s.ID), Opening: s.ID == r.ids[0]}
		for _, take := range s.Takes {
			out.Takes = append(out.Takes, base64.StdEncoding.EncodeToString(take))
		}
		p.Scenes = append(p.Scenes, out)
	}
	slices.SortFunc(p.Scenes, func(a, b scene) int { return cmp.Compare(a.ID, b.ID) })

	checkpoints := 0
	for _, run := range r.panels {
		checkpoints = max(checkpoints, len(run.Checkpoints))
	}
	switch {
	case checkpoints == 0:
		p.NoReplay = "No checkpoint was triggered, so there is nothing to replay. Set execution.checkpointing.interval, or lengthen the duration."
	case len(scenes) == 0:
		p.NoReplay = "The replay is too large for the page. Pick one variant with --variant NAME."
	case len(scenes) < checkpoints:
		p.leaveOut("The replay has %d of %s checkpoints; --checkpoint ID puts in any other.", len(scenes), count(checkpoints))
	}
	if all := len(r.Comparison.Runs); all > len(r.panels) {
		p.leaveOut("The replay and the explanation have the first %d of %s variants; --variant NAME shows any other.", len(r.panels), count(all))
	}
}

// label names a scene in the list of checkpoints.
func (r *report) label(id int64) string {
	for _, run := range r.panels {
		switch c, ok := run.Checkpoint(id); {
		case !ok:
		case c.Type == model.TypeSavepoint:
			return fmt.Sprintf("%d (savepoint)", id)
		case c.Status == model.Failed:
			return fmt.Sprintf("%d (fails)", id)
		}
	}
	return fmt.Sprint(id)
}

// tables drops the empty ones, and cuts the others down to the page's detail.
func (p *page) tables(all ...*layout.Table) []*layout.Table {
	all = slices.DeleteFunc(all, func(t *layout.Table) bool { return len(t.Rows) == 0 })
	for _, t := range all {
		if more := len(t.Rows) - p.detail.rows; more > 0 {
			t.Rows = append(t.Rows[:p.detail.rows], []string{fmt.Sprintf("… %s left out", count(more))})
			p.leaveOut("Tables stop after %d rows; “ckptsim run --all” and “ckptsim compare” print them whole.", p.detail.rows)
		}
		if more := len(t.Notes) - p.detail.rows; more > 0 {
			t.Notes = append(t.Notes[:p.detail.rows], fmt.Sprintf("… %s left out", count(more)))
		}
		for _, texts := range append([][]string{t.Notes}, t.Rows...) {
			for i, text := range texts {
				texts[i] = clip(text, longestText)
			}
		}
	}
	return all
}
