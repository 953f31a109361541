package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/ckptsim/ckptsim/internal/input/flinkconf"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model"
	"github.com/ckptsim/ckptsim/model/barrier"
	"github.com/ckptsim/ckptsim/scenarios"
)

// A change goes into a variant of the workbench's own, which starts as a copy of
// the chosen one. So the job as it was stays in the file, with its comments, and
// the variant lists exactly the lines that were changed.
const (
	whatIf = "what-if"
	asIs   = "as-is" // the variant that a scenario with none gets beside it
)

// editRequest has a move, or overrides, or a real job's history to put into the scenario.
type editRequest struct {
	Draft     draft             `json:"draft"`
	Move      *move             `json:"move"`
	Overrides []string          `json:"overrides"`
	Real      *observed.History `json:"real"`
}

// mostOverrides bounds one edit, which loads the scenario once for each.
const mostOverrides = 200

func (b *Bench) edit(ctx context.Context, r editRequest) ([]byte, error) {
	l, err := b.load(r.Draft)
	if err != nil {
		return nil, err
	}
	var edited draft
	switch {
	case r.Real != nil:
		edited, err = b.withHistory(l, r.Real)
	case r.Move != nil && slices.Contains(eventControls, r.Move.Control):
		edited, err = b.editEvents(ctx, l, *r.Move)
	default:
		edited, err = b.editSettings(ctx, l, r)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(edited)
}

func (b *Bench) editSettings(ctx context.Context, l loaded, r editRequest) (_ draft, err error) {
	if r.Move != nil {
		if r.Overrides, err = r.Move.overrides(l.chosen.Job); err != nil {
			return draft{}, err
		}
	}
	edited, err := b.apply(ctx, l, editedName(l), append(r.Overrides, redeployed(l, r.Overrides)...))
	if err != nil {
		return draft{}, err
	}
	return b.lengthened(ctx, edited, l.chosen.Job)
}

// redeployed gives the vertices the parallelism that they get under --flink-conf, where a file's
// default one also replaces that of the vertices which had the scenario's default.
func redeployed(l loaded, overrides []string) (more []string) {
	i := slices.IndexFunc(overrides, func(o string) bool { return strings.HasPrefix(o, flinkconf.KeyParallelism+"=") })
	if i < 0 {
		return nil
	}
	source := l.alone()
	source.Options.FlinkConf = &scenarios.File{Name: "config.yaml", Data: []byte(strings.Replace(overrides[i], "=", ": ", 1))}
	deployed, err := source.Load()
	if err != nil {
		return nil // the override is then refused, or has no such effect
	}
	for _, v := range deployed.Variants[0].Job.Vertices {
		if was, _ := vertexNamed(l.chosen.Job, v.Name); was.Parallelism != v.Parallelism {
			more = append(more, fmt.Sprintf("%sparallelism=%d", pathOf(v), v.Parallelism))
		}
	}
	return more
}

// lengthened gives a job whose interval has grown the time for some checkpoints.
// A real config's interval is often longer than a whole built-in run.
func (b *Bench) lengthened(ctx context.Context, d draft, was model.Job) (draft, error) {
	const intervals, longest = 4, 12 * time.Hour // a longer run of a busy job is past the limit on work
	l, err := b.load(d)
	interval := spacing(l.chosen.Job)
	if err != nil || interval <= spacing(was) || interval > longest/intervals || intervals*interval <= l.chosen.Job.Duration {
		return d, err
	}
	return b.apply(ctx, l, l.chosen.Name, []string{durationOverride(intervals * interval)})
}

// withoutFlags takes the "--set KEY=VALUE: " off the loader's messages, since the user wrote none.
func withoutFlags(err error, overrides []string) error {
	text := err.Error()
	for _, override := range overrides {
		text = strings.ReplaceAll(text, loader.SetFlag(override)+": ", "")
	}
	return errors.New(text)
}

// apply writes, under a name, the variant that --set would make of the chosen one.
func (b *Bench) apply(ctx context.Context, l loaded, name string, overrides []string) (draft, error) {
	if len(overrides) > mostOverrides {
		return draft{}, fmt.Errorf("%w: one change sets at most %d keys", model.ErrLimit, mostOverrides)
	}
	source := l.alone()
	changed, err := source.Load(overrides...)
	if err != nil {
		return draft{}, withoutFlags(err, overrides)
	}
	want := changed.Variants[0]
	if same(want, l.chosen) {
		return l.draft(), nil
	}

	file, err := parseFile(source.File)
	if err != nil {
		return draft{}, err
	}
	variant := file.copyOfVariant(l.declared())
	for _, override := range slices.Concat(overrides, resizedLists(variant, want.Job, overrides)) {
		key, value, _ := strings.Cut(override, "=")
		if variant, err = variant.with(strings.TrimSpace(key), value); err != nil {
			return draft{}, err
		}
	}
	gives := func(v overrideList) (draft, bool) {
		d := draft{source.Name, file.withVariant(name, v), name}
		got, err := b.load(d)
		return d, err == nil && got.chosen.Name == name && same(got.chosen, want)
	}
	edited, ok := gives(variant)
	if !ok {
		return draft{}, fmt.Errorf("this change cannot be written into the scenario by itself; add it to the YAML: %s", strings.Join(overrides, ", "))
	}
	// A line that changes nothing is left out, as when a control goes back to where it was.
	for _, override := range overrides {
		key, _, _ := strings.Cut(override, "=")
		shorter := variant.without(strings.TrimSpace(key))
		if d, ok := gives(shorter); ok {
			edited, variant = d, shorter
		}
		if err := ctx.Err(); err != nil {
			return draft{}, err
		}
	}
	return edited, nil
}

// editedName is the chosen variant's name if that is a what-if, and else a new one.
func editedName(l loaded) string {
	if strings.HasPrefix(l.chosen.Name, whatIf) {
		return l.chosen.Name
	}
	taken := map[string]bool{}
	for _, v := range l.scenario.Variants {
		taken[v.Name] = true
	}
	name := whatIf
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", whatIf, n)
	}
	return name
}

// resizedLists rewrite the variant's lists that have a value for each subtask,
// when their vertex gets another parallelism. The loader has resized them in want.
func resizedLists(variant overrideList, want model.Job, overrides []string) (more []string) {
	for _, v := range want.Vertices {
		if !slices.ContainsFunc(overrides, func(o string) bool { return strings.HasPrefix(o, pathOf(v)+"parallelism=") }) {
			continue
		}
		rewrite := func(field, list string) {
			if variant.hasList(pathOf(v) + field) {
				more = append(more, pathOf(v)+field+"="+list)
			}
		}
		rewrite("cost", listOf(v.Cost, units.ExactDuration))
		rewrite("sync", listOf(v.Sync, units.ExactDuration))
		for _, in := range v.Inputs {
			rewrite("inputs."+in.From+".weights", listOf(in.Weights, plain.Number))
		}
	}
	return more
}

// same also looks at the version and the options that leave the job as it is, since they bear on the verdict.
func same(a, b loader.Variant) bool {
	a.Job.Policy, b.Job.Policy = barrier.Spec{Name: a.Job.Policy.Name}, barrier.Spec{Name: b.Job.Policy.Name} // functions never compare equal
	sameOptions := a.Config.ChangesFrom(b.Config) == nil && b.Config.ChangesFrom(a.Config) == nil
	return reflect.DeepEqual(a.Job, b.Job) && a.Version == b.Version && sameOptions && slices.Equal(notSimulated(a), notSimulated(b))
}

func notSimulated(v loader.Variant) []string {
	return slices.DeleteFunc(v.Config.Overrides(), func(override string) bool {
		key, _, _ := strings.Cut(override, "=")
		o, _ := flinkconf.Lookup(key)
		return o.Modelled()
	})
}
