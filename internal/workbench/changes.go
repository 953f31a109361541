package workbench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/hazard"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/yamlfile"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/problem"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// changes are all that the chosen variant changes in the job as it is written.
type changes struct {
	// Lines are to be pasted into a config file. Comments in them say what to change elsewhere.
	Lines string `json:"lines"`
	// Warnings say how the step to the changed job can fail.
	Warnings []string `json:"warnings"`
	// Overruled are the lines of the file that have no effect, since the variant has its own value.
	Overruled []lineProblem `json:"overruled"`
}

func (b *Bench) changesOf(l loaded) (changes, error) {
	c := changes{Warnings: []string{}, Overruled: []lineProblem{}}
	var ignored problem.List // the file has been loaded
	top := yamlfile.Read(l.source.Name, l.source.Data, &ignored)
	variant := top.Get("variants").Get(l.declared())
	if variant == nil || len(variant.Entries) == 0 {
		return c, nil
	}
	file, err := loader.Inspect(loader.File(l.source.File), loader.Options{Policies: b.Policies})
	if err != nil {
		return c, err
	}
	written, settings := file.Base, flinkconf.Flatten(variant, nil, &ignored)
	c.Lines = linesOf(settings, written, l.chosen)
	for _, h := range hazard.OfChange(hazard.Setup{Job: written.Job, Config: written.Config}, hazard.Setup{Job: l.chosen.Job, Config: l.chosen.Config}) {
		if text := words.Capital(words.Stop(h.String())); h.Quiet {
			c.Lines += "# " + plain.Text(text) + "\n"
		} else {
			c.Warnings = append(c.Warnings, text)
		}
	}
	if mode := l.chosen.Job.Checkpointing.Mode; mode == model.AtLeastOnce && written.Job.Checkpointing.Mode != mode {
		c.Warnings = append(c.Warnings, "At least once, a restart can count records twice, in the job's state and in its output.")
	}
	for _, s := range settings {
		if line := writtenAt(top, written, s.Key); line > 0 && line != s.Pos.Line {
			text := fmt.Sprintf("This value has no effect: variant %s sets %s, in line %d.", units.Quote(l.chosen.Name), s.Key, s.Pos.Line)
			c.Overruled = append(c.Overruled, lineProblem{line, text})
		}
	}
	return c, nil
}

// idleParallelism is for a variant whose default parallelism, as from a dropped config, has resized no
// vertex. The scenario does not say which vertices follow the default, so the real job may change all the same.
func (b *Bench) idleParallelism(l loaded) []flinkconf.Gap {
	n := l.chosen.Config.Parallelism()
	// Flink's own config has a default of 1, and jobs pass -p over it.
	if n == 1 || !l.scenario.HasVariants {
		return nil
	}
	file, err := loader.Inspect(loader.File(l.source.File), loader.Options{Policies: b.Policies})
	if err != nil || file.Base.Config.Parallelism() == n {
		return nil
	}
	widest := 0
	for _, v := range l.chosen.Job.Vertices {
		if was, _ := vertexNamed(file.Base.Job, v.Name); was.Parallelism != v.Parallelism {
			return nil
		}
		widest = max(widest, v.Parallelism)
	}
	if n == widest {
		return nil
	}
	return []flinkconf.Gap{{
		Key: fmt.Sprintf("a parallelism of %d", n), Pos: l.chosen.Config.Pos(l.chosen.Config.ParallelismKey()),
		Reason: "every vertex states its own; change those that take the default, or delete this line if the job's code sets them all",
	}}
}

// writtenAt is the line at which the job itself has a value for an override's key, or 0.
func writtenAt(top *yamlfile.Node, written loader.Variant, key string) int {
	if o, ok := loader.OptionOf(key); ok && written.Config.IsSet(o.Key) {
		return written.Config.Pos(o.Key).Line
	}
	if n, _ := loader.NodeAt(top, key); n != nil {
		return n.Pos.Line
	}
	return 0
}

// ofTheRun are the fields that describe the experiment, and nothing that one could deploy.
var ofTheRun = []string{"duration", "warmup", "seed", "start", "age", "failures", "mean-time-between-failures", "savepoints", "rescalings", "stalls", "description", "flink-version"}

func linesOf(settings []flinkconf.Setting, written, now loader.Variant) string {
	var options []flinkconf.Line
	var comments strings.Builder
	comment := func(text string) { comments.WriteString("# " + plain.Text(text) + ".\n") }
	for _, s := range settings {
		o, isOption := loader.OptionOf(s.Key)
		switch {
		case !isOption:
			steps := strings.Split(s.Key, ".")
			if slices.Contains(ofTheRun, steps[0]) || steps[0] == "vertices" && len(steps) > 2 && slices.Contains(ofTheRun, steps[2]) {
				continue
			}
			comment("Not in a config file, but in the job or its cluster: make " + s.Key + " " + s.Value.OneLine())
		case !o.ReadBy(now.Version):
			comment(fmt.Sprintf("Flink %s has no option %s", now.Version, o.Key))
		case !now.Config.IsSet(o.Key):
			if written.Config.IsSet(o.Key) {
				comment("Remove " + o.KeyIn(now.Version))
			}
		case s.Value.Text == flinkconf.HiddenDirectory(s.Value.Text):
			comment("Keep the " + o.KeyIn(now.Version) + " of your config file")
		default:
			value := now.Config.Value(o.Key).String()
			if value == "" || value != plain.Text(value) {
				value = s.Value.OneLine()
			}
			options = append(options, flinkconf.Line{Option: o, Value: plain.Text(value)})
		}
	}
	return flinkconf.Paste(now.Version, options) + comments.String()
}
