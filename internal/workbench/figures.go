package workbench

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/expected"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/experiment/summary"
	"github.com/ckptsim/ckptsim/internal/render/report"
	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
	"github.com/ckptsim/ckptsim/model"
)

// outcome is the first answer to a change: what one variant's checkpoints do, and why.
type outcome struct {
	Verdict  verdict.Status `json:"verdict"`
	Headline string         `json:"headline"`
	// Provisional says that the run had not settled, and that the page should ask for "settled".
	Provisional bool `json:"provisional"`
	// Reasons are the rest of the verdict, and then what holds the checkpoints up.
	Reasons []string `json:"reasons"`
	// Warnings are of this variant alone. They leave out what the verdict says.
	Warnings []lineProblem `json:"warnings"`
	// Bottleneck is the subtask that sets the pace, as count[1], or "".
	Bottleneck string                `json:"bottleneck"`
	Figures    []figure              `json:"figures"`
	Loads      map[string]model.Load `json:"loads"` // by vertex
	// Trust says how well an imported scenario fits the real job, unless the verdict does.
	Trust string `json:"trust"`
	// Reduced says so if the run was, and how far to trust it.
	Reduced string `json:"reduced"`
	// Scope says so if the figures are of another run than the verdict.
	Scope string `json:"scope"`
	// Forecast is a table, for a job whose state grows.
	Forecast template.HTML `json:"forecast"`
	// WasDown says that the job failed, so that its loads understate the backpressure.
	WasDown bool `json:"wasDown"`
}

type figure struct {
	Name   string   `json:"name"`
	Text   string   `json:"text"`
	Value  *float64 `json:"value"` // nil if the run has no such figure
	Better better   `json:"better"`
	// Enough says that more would be no better, so that a fall is no loss.
	Enough bool `json:"enough"`
	// Note says what the figure is made of.
	Note string `json:"note"`
	// Added says that it is of an added failure, and so no measure for one of the job's own.
	Added bool `json:"added"`
	// Needless hides it, unless the run from before the change needs it.
	Needless bool `json:"needless"`
}

// better says which way a figure improves.
type better int

const (
	lower   better = -1
	neither better = 0
	higher  better = 1
)

// slowest is that of the verdict's sentence: of any status, and of the whole run, since what
// a backlog or a stall does early on is no warm-up.
func slowest(result *model.Result) figure {
	f := figure{Name: "Slowest checkpoint", Text: layout.None, Better: lower}
	if c, ok := summary.Longest(result.Checkpoints); ok {
		f.Text, f.Value = runs.AtLeast(units.Millis(c.Duration), c.Status != model.Completed), new(float64(c.Duration))
	}
	return f
}

// The first is the one that the page repeats beside the controls.
var shownFigures = []struct {
	name string
	summary.Metric
	better
}{
	{"Median checkpoint", summary.DurationP50, lower},
	{"Completed", summary.Completed, neither},
	{"Failed", summary.Failed, lower},
	{"Checkpoint size", summary.Size, lower},
	{"Job restarts", summary.Restarts, lower},
	{"Time to recover", summary.RecoveryTime, lower},
	{"Throughput", summary.Throughput, higher},
	{"Useful work", summary.Useful, higher},
	{"Records lost", summary.Lost, lower},
	{"Lag at the end", summary.Lag, lower},
}

// isHeldBack reports whether some vertex is backpressured for over a tenth of its time,
// which is where Flink's UI stops calling that OK. Otherwise the input sets the pace.
func isHeldBack(result *model.Result) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(result.Vertices)), func(l model.Load) bool { return l.Backpressured > 0.1 })
}

// figures answers at once, even if the run has not settled by then.
func (b *Bench) figures(ctx context.Context, d draft) ([]byte, error) { return b.outcome(ctx, d, true) }

// settled takes as long as the commands do.
func (b *Bench) settled(ctx context.Context, d draft) ([]byte, error) {
	return b.outcome(ctx, d, false)
}

func (b *Bench) outcome(ctx context.Context, d draft, hurried bool) ([]byte, error) {
	l, err := b.load(d)
	if err == nil {
		err = affordable(l.chosen)
	}
	if err != nil {
		return nil, err
	}
	result, figures, err := b.runOptions().Measure(ctx, l.chosen.Job, 0, 1, true)
	if err != nil {
		return nil, err
	}
	c := verdict.NewCase(l.source, l.chosen, verdict.Goals{})
	c.Hurried, c.Gaps = hurried, b.idleParallelism(l)
	v, err := c.Judge(ctx, result, b.runOptions())
	if err != nil {
		return nil, err
	}
	why, err := v.Why(ctx, b.runOptions())
	if err != nil {
		return nil, err
	}

	o := outcome{Verdict: v.Status, Provisional: hurried && !v.Settled(), Loads: result.Vertices}
	o.Headline, o.Reasons = v.Headline()
	alone, err := l.alone().Load()
	if err != nil {
		return nil, err
	}
	o.Warnings = atLines(l.source.Name, l.chosen.WithoutTrust(v.Unsaid(alone.Warnings)))
	o.Trust = plain.Text(strings.Join(v.Unsaid(l.chosen.Trust()), " "))
	o.Reduced = runs.ReductionNote(result.Reduction)
	o.WasDown = len(result.Restarts) > 0 || result.Outcome == model.JobFailed
	if why != nil {
		if o.Reasons = append(o.Reasons, why.Summary); isHeldBack(v.Run.Result) {
			o.Bottleneck = why.Bottleneck
		}
		if v.Run.Figures.Failed > 0 {
			o.Reasons = append(o.Reasons, why.Notes...)
		}
	}
	judged := v.Run.Figures
	own := slices.Insert(figuresOf(figures, judged.Paced && judged.Behind == 0), 1, slowest(result))
	o.Figures = append(rangesOf(v), own...)
	differ := judged.Median != figures.Duration.P50 || judged.Longest > 0 && !strings.HasSuffix(own[1].Text, units.Millis(judged.Longest))
	if ran := v.Run.Job.Duration; ran > l.chosen.Job.Duration && differ {
		o.Scope = fmt.Sprintf("The figures from the median on, and the views below, are of the scenario's %s. The verdict is of a run of %s.", units.Duration(l.chosen.Job.Duration), units.Duration(ran))
	}
	if t := v.Run.Figures.Ahead.Table(); t != nil && !l.hasRealJob() { // else it stands beside the real trend
		if o.Forecast, err = report.TableHTML(t); err != nil {
			return nil, err
		}
	}
	return json.Marshal(o)
}

// rangesOf are the first figures of an imported job.
func rangesOf(v *verdict.Verdict) (all []figure) {
	e := v.Run.Figures.Expected
	if e == nil {
		return nil
	}
	for _, shown := range expected.Figures {
		f := figure{Name: shown.Name, Text: layout.None, Better: lower}
		if text, own, ok := shown.Of(e); ok {
			f.Text, f.Value = text, &own
		}
		if shown.Name == expected.SinkRate.Name {
			f.Better, f.Note = higher, expected.Heading+", over "+units.Duration(v.Run.Job.Duration)+". "+e.Advice()+" The figures below are of one simulated run."
		}
		all = append(all, f)
	}
	return all
}

func figuresOf(s summary.Summary, keepsUp bool) (all []figure) {
	for _, shown := range shownFigures {
		f := figure{Name: shown.name, Text: layout.None, Better: shown.better}
		if value, ok := shown.Of(s); ok {
			f.Text, f.Value = shown.Unit.Format(value), &value
		}
		switch shown.Name {
		case summary.RecoveryTime.Name:
			f.Text, f.Note, f.Added = runs.AtLeast(f.Text, summary.Unrecovered(s)), recoveryNote(s.Recovery), s.Recovery.Added
			if summary.Unrecovered(s) { // a lower bound that falls is no gain
				f.Better = neither
			}
		case summary.Throughput.Name:
			f.Enough = keepsUp
			// A job that keeps starting again reads more, and is none the better for it.
			if summary.Restarted(s) && s.Recovery.Redone > 0 {
				f.Note, f.Better = "That counts some records twice, as a restart does them again.", neither
			}
		case summary.Useful.Name:
			f.Needless, f.Enough = !summary.Restarted(s), keepsUp
		case summary.Lost.Name:
			f.Needless = s.LostRecords == 0
		}
		all = append(all, f)
	}
	return all
}

// recoveryNote says which recovery the figure is of, and gives its parts.
func recoveryNote(r summary.Recovery) string {
	if r.Slowest == nil {
		return ""
	}
	var parts []string
	for _, part := range summary.Parts {
		if took := part.In(r.Slowest.Parts); took > 0 {
			parts = append(parts, part.Label+" "+units.Millis(took))
		}
	}
	note := words.Capital(runs.CauseOf(r.Slowest.Cause)) + " at " + units.Millis(r.Slowest.Failed)
	if r.Added {
		note = "From a failure added " + runs.WorstMoment
	}
	if len(parts) > 0 {
		note += ": " + strings.Join(parts, ", ")
	}
	if r.GivesUp {
		return note + ". The job's restart strategy gives up there; this is for one that does not."
	}
	return note + "."
}
