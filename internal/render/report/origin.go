package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/scenarios"
)

// origin is what a reader needs to make the page again. It names no folder of
// the machine that made it.
type origin struct {
	Command  string
	SaveAs   string // the scenario's file, unless it is built in
	Source   string
	Options  []table
	Warnings []string
}

const mostWarnings = 20

func (r *report) origin(p *page) origin {
	source, scenario := r.Source, r.Comparison.Scenario
	o := origin{SaveAs: fileName(source.Name)}
	if data, ok := scenarios.Builtin(source.Name); ok && string(data) == string(source.Data) {
		o.SaveAs = ""
	}
	o.Command = r.command(cmp.Or(o.SaveAs, source.Name))

	text, _ := yamlfile.Text(source.Name, source.Data, &problem.List{}) // it has been loaded
	if o.Source = text; len(text) > p.detail.source {
		o.Source = strings.ToValidUTF8(text[:p.detail.source], "") + "\n…"
		p.leaveOut("The scenario is cut after %s bytes.", count(p.detail.source))
	}
	folders := []string{source.Name, fileName(source.Name)}
	if conf := source.Options.FlinkConf; conf != nil {
		folders = append(folders, conf.Name, fileName(conf.Name))
		p.leaveOut("The file %s is not included, since it may hold secrets. The options that it set are in the last table.", fileName(conf.Name))
	}
	warnings := scenario.Variants[0].WithoutTrust(scenario.Warnings)
	for _, warning := range warnings[:min(mostWarnings, len(warnings))] {
		o.Warnings = append(o.Warnings, clip(strings.NewReplacer(folders...).Replace(warning), longestText))
	}
	if more := len(warnings) - mostWarnings; more > 0 {
		p.leaveOut("There are %s more warnings; “ckptsim check” prints them.", count(more))
	}
	o.Options = p.tables(r.options(p.detail.variants))
	return o
}

// trust follows the verdict on an imported job. It leaves out what that says.
func (r *report) trust(p *page) (sentences []string) {
	origin := r.Comparison.Runs[0].Origin
	if !origin.Imported {
		return nil
	}
	all := origin.Trust()
	if p.Conclusion != nil {
		all = p.Conclusion.Unsaid(all)
	}
	for _, sentence := range all[:min(mostWarnings, len(all))] {
		sentences = append(sentences, clip(sentence, longestText))
	}
	return append(sentences, "The checkpoints on this page are simulated, unless they are marked as observed: their IDs and times are not the real job's.")
}

// fileName is a path's last part, written so that it cannot pass for a flag.
func fileName(path string) string {
	name := filepath.Base(path)
	if strings.HasPrefix(name, "-") {
		return "./" + name
	}
	return name
}

func (r *report) command(scenario string) string {
	words := []string{"ckptsim", "report", scenario}
	flag := func(given bool, name, value string) {
		if given {
			words = append(words, name, value)
		}
	}
	options := r.Source.Options
	if options.FlinkConf != nil {
		flag(true, "--flink-conf", fileName(options.FlinkConf.Name))
	}
	flag(options.Variant != "", "--variant", options.Variant)
	for _, set := range options.Set {
		flag(true, "--set", set)
	}
	if options.Seed != nil {
		flag(true, "--seed", fmt.Sprint(*options.Seed))
	}
	seeds := len(r.Comparison.Seeds[0])
	flag(seeds > 1, "--seeds", fmt.Sprint(seeds))
	flag(r.Checkpoint != 0, "--checkpoint", fmt.Sprint(r.Checkpoint))
	flag(r.Options.Detail == model.Full || r.Options.Detail == model.Reduced, "--detail", string(r.Options.Detail))
	flag(r.Options.MaxEvents > model.DefaultMaxEvents, "--max-events", fmt.Sprint(r.Options.MaxEvents))
	flag(true, "--out", "report.html")
	for i, word := range words {
		words[i] = plain.ShellWord(word)
	}
	return strings.Join(words, " ")
}

// options lists what the first variants run with, whichever layer set it.
func (r *report) options(variants int) *layout.Table {
	t := layout.New(layout.Left("Option"), layout.Left("Value"))
	t.Title = "Flink options that differ from the defaults of Flink 2.2"
	all := r.Comparison.Runs
	for _, run := range all[:min(variants, len(all))] {
		t.Section(run.Variant)
		defaults := model.NewJob(run.Job.Duration)
		for _, o := range flinkconf.Options() {
			if o.Modelled() && o.Of(run.Job) != o.Of(defaults) {
				t.Row(o.Key, o.Of(run.Job).String())
			}
		}
	}
	return t
}
