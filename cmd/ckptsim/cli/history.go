package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/history"
	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/importer/dump"
	"github.com/ckptsim/ckptsim/internal/input/observed"
	"github.com/ckptsim/ckptsim/internal/render/charts"
)

var historyCommand = command{
	name:    "history",
	operand: "URL|FILE...",
	summary: "show what a real job's checkpoints did, with no simulation",
	help: `Lists a job's checkpoints and restarts, names the causes of its failures, and says when a trend
reaches the timeout. With several jobs it gives a row for each, the most urgent first. The status
is 0 if every job is ok, and 1 for problems or unknown.

It reads what import reads, a saved /checkpoints reply alone, and JobManager logs of any size,
plain or gzipped. Flink's REST API lists only the last 10 checkpoints, so add the log for more.
A cluster whose job is behind is read twice, 20 s apart.`,
	examples: []string{
		"ckptsim history http://localhost:8081",
		"ckptsim history log/flink-*-standalonesession-*.log* --job orders --out plots",
		"kubectl logs deploy/orders | ckptsim history - --max-duration 30s",
	},
	setup: func(flags *pflag.FlagSet) action {
		f := historyFlags{importFlags: addImportFlags(flags), goals: goalFlags(flags)}
		f.format = formatFlag(flags, formatTable, formatJSON, formatCSV)
		f.out = plotFlags(flags, "also write history.csv, and a plot of each job, to `DIR`")
		for _, name := range []string{"detail", "x-scale"} { // taken as by the other commands, but of no use here
			_ = flags.MarkHidden(name)
		}
		return f.run
	},
}

type historyFlags struct {
	importFlags
	goals  *verdict.Goals
	format *string
	out    *plotDir
}

func (f historyFlags) run(ctx context.Context, env *env, _ string) error {
	if err := f.out.make(); err != nil {
		return err
	}
	jobs, err := f.histories(ctx, env)
	if err != nil {
		return err
	}
	report := history.Of(jobs, *f.goals)
	switch *f.format {
	case formatJSON:
		err = env.writeJSON(report)
	case formatCSV:
		err = report.WriteCSV(env.stdout)
	default:
		report.Write(env.stdout)
	}
	if f.out.given() {
		if err := f.out.write(ctx, env, "history.csv", report.WriteCSV, charts.History(report, f.out.Layout)); err != nil {
			return err
		}
	}
	if report.Status() != verdict.OK { // even if the reader of the output has gone
		return errSaid
	}
	return err
}

func (f historyFlags) histories(ctx context.Context, env *env) ([]*observed.History, error) {
	in, err := f.open(ctx, env)
	if err != nil {
		return nil, err
	}
	var replied []*observed.History
	notes := in.logs.Notes
	switch {
	case *f.save != "": // a dump is of one job, and has all that an import needs
		d, err := f.dump(ctx, in)
		if err != nil {
			return nil, err
		}
		env.warn(d.Notes...)
		return []*observed.History{d.History()}, nil
	case in.client != nil:
		if replied, err = in.client.Histories(ctx, *f.job, *f.sample); err != nil {
			return nil, in.clusterError(err)
		}
	case len(in.files) > 0:
		var unused []string
		if replied, unused, err = dump.ReadHistories(ctx, in.files...); err != nil {
			return nil, badInput(err)
		}
		notes = append(notes, unused...)
	}
	jobs := observed.Join(slices.Concat(replied, in.logs.Histories())...)
	if len(jobs) == 0 {
		return nil, usagef("%s", strings.Join(append(notes, "no job was found; give a JobManager's log at level INFO, a dump, or the reply to /jobs/ID/checkpoints"), "\n"))
	}
	env.warn(notes...)
	want := *f.job
	if in.client != nil && (want != "" || in.address.Job != "") {
		want = replied[0].ID
	}
	if want == "" {
		return jobs, nil
	}
	var listed []dump.Listed
	for _, h := range jobs {
		listed = append(listed, dump.Listed{ID: h.ID, Name: h.Name, State: strings.ToUpper(string(h.State))})
	}
	id, err := dump.Choose(listed, want)
	return slices.DeleteFunc(jobs, func(h *observed.History) bool { return h.ID != id }), badInput(err)
}
