package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/render/charts"
	"github.com/ckptsim/ckptsim/internal/render/replay"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
)

// page is what the templates read.
type page struct {
	assets
	origin
	Version, Name, Description, Terms string

	// Reduced says, if they were, that the runs were reduced. Only a whole page does, so that it is said once.
	Reduced string
	// Trust says, for a whole page too, how well an imported scenario fits the real job.
	Trust []string
	// Live says that the sections go into the workbench, which can simulate more.
	Live bool
	// OneSeed is the note, if there are several seeds, of a section that shows only the first.
	OneSeed string

	Conclusion *conclusionView
	Variants   *variantsView // nil with only one
	Real       *realJob      // nil unless something of it was observed
	Ahead      []table       // recoveries, and the forecasts that are not further up
	Panels     []variant
	Triggered  int // the most checkpoints that a panel's variant has
	Scenes     []scene
	NoReplay   string // why there are no scenes
	Why        []why
	Asked      int64 // the checkpoint that the request names, or 0
	Comparison []table
	Plots      []plot
	Runs       []runHistory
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
	ID       int64
	Replayed bool
	Summary  string
	Tables   []table
	Notes    []string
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

// leaveOut notes something that the page lacks, once. After a semicolon comes the way to get it on
// the command line, which is of no use to a reader of the workbench.
func (p *page) leaveOut(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if lack, _, ok := strings.Cut(note, "; "); ok && p.Live {
		note = lack + "."
	}
	if !slices.Contains(p.LeftOut, note) {
		p.LeftOut = append(p.LeftOut, note)
	}
}

func (r *report) page(d detail, scenes []replay.Scene, plots []plot) *page {
	c := r.Comparison
	p := &page{
		detail: d, Version: version.Number, Live: !r.wants(frame),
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
	if len(c.Seeds[0]) > 1 {
		p.OneSeed = fmt.Sprintf("This section covers the first of the %d seeds alone. The comparison covers them all.", len(c.Seeds[0]))
	}

	if r.wants(Replay) {
		r.addReplay(p, scenes)
	}
	if r.Conclusion != nil {
		r.addConclusion(p)
	}
	if r.wants(Why) {
		r.addWhy(p)
	}
	if all := len(c.Runs); all > len(r.panels) && r.wants(Replay|Why) {
		p.leaveOut("The replay and the explanation have the first %d of %s variants; --variant NAME shows any other.", len(r.panels), count(all))
	}
	p.addPlots(plots)
	if r.wants(Tables) {
		r.addTables(p, variants)
	}
	if r.wants(frame) {
		r.addRealJob(p)
		p.assets, p.origin = pageAssets(), r.origin(p)
		p.Reduced, p.Trust = c.ReductionNote(), r.trust(p)
	}
	return p
}

func (r *report) addWhy(p *page) {
	p.Asked = r.Checkpoint
	for i := range r.panels {
		if e := r.why(i); e != nil {
			p.Why = append(p.Why, why{p.Panels[i], e.Checkpoint, p.replays(e.Checkpoint), e.Summary, p.tables(e.Tables()...), e.Notes})
		}
	}
}

func (r *report) addTables(p *page, variants []variant) {
	c := r.Comparison
	p.Terms, p.Comparison = tables.Terms(c.Scenario, len(c.Seeds[0])), p.tables(tables.Comparison(c)...)
	for i := range min(len(c.Runs), p.detail.variants) {
		p.Runs = append(p.Runs, r.history(p, i, variants[i]))
	}
	if len(p.Runs) < len(c.Runs) {
		p.leaveOut("Only the first %d of %s variants list their checkpoints; --variant NAME reports on any one.", len(p.Runs), count(len(c.Runs)))
	}
}

// replays reports whether the reader can watch a checkpoint. The workbench films any that is asked for.
func (p *page) replays(id int64) bool {
	return p.Live || slices.ContainsFunc(p.Scenes, func(s scene) bool { return s.ID == id })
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
	p.Triggered = checkpoints
	switch {
	case checkpoints == 0:
		p.NoReplay = "No checkpoint was triggered, so there is nothing to replay. Set execution.checkpointing.interval, or lengthen the duration."
	case len(scenes) == 0:
		p.NoReplay = "The replay is too large for the page. Pick one variant with --variant NAME."
	case len(scenes) < checkpoints && p.Live:
		p.leaveOut("The replay lists %d of %s checkpoints. Open any other from its row in the tables.", len(scenes), count(checkpoints))
	case len(scenes) < checkpoints:
		p.leaveOut("The replay has %d of %s checkpoints; --checkpoint ID puts in any other.", len(scenes), count(checkpoints))
	}
}

// label names a scene in the list of checkpoints.
func (r *report) label(id int64) string {
	for _, run := range r.panels {
		switch c, ok := run.Checkpoint(id); {
		case !ok:
		case c.Type == model.TypeSavepoint:
			return fmt.Sprintf("%d (savepoint)", id)
		case c.Status == model.Failed && r.completesInSubject(id):
			return fmt.Sprintf("%d (fails in another variant)", id)
		case c.Status == model.Failed:
			return fmt.Sprintf("%d (fails)", id)
		}
	}
	return fmt.Sprint(id)
}

func (r *report) completesInSubject(id int64) bool {
	i := r.subject()
	return i >= 0 && slices.ContainsFunc(r.panels[i].Checkpoints, func(c model.Checkpoint) bool { return c.ID == id && c.Status == model.Completed })
}

// livePage is for a part of the workbench, which has no limit on its size.
func livePage() *page { return &page{detail: details[0], Live: true} }

func render[T any](name string, view T) ([]byte, error) {
	var html bytes.Buffer
	err := templates().ExecuteTemplate(&html, name, view)
	return html.Bytes(), err
}
