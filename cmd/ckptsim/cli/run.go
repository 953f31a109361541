package cli

import (
	"context"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/analysis/verdict"
	"github.com/ckptsim/ckptsim/internal/experiment/runs"
	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/input/loader"
	"github.com/ckptsim/ckptsim/internal/render/chrometrace"
	"github.com/ckptsim/ckptsim/internal/render/tables"
	"github.com/ckptsim/ckptsim/internal/text/plain"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/internal/text/words"
)

var runCommand = command{
	name:    "run",
	operand: "SCENARIO",
	summary: "simulate each variant, and show its checkpoints down to the subtask",
	help: `
Simulates each variant. The tables show its checkpoint history, why any checkpoint did not complete,
its failures and rescalings, and the subtasks of one checkpoint: the median, unless you choose
another. JSON and CSV hold every subtask of every checkpoint.`,
	examples: []string{
		"ckptsim run slow-keyed",
		"ckptsim run slow-keyed --variant aligned --checkpoint 3",
		"ckptsim run my-job.yaml --set execution.checkpointing.interval=10s --format json",
	},
	setup: func(flags *pflag.FlagSet) action {
		r := &runFlags{
			format:     formatFlag(flags, formatTable, formatJSON, formatCSV),
			checkpoint: countFlag(flags, "checkpoint", "show the subtasks of checkpoint `ID`"),
			all:        flags.Bool("all", false, "show every row of a long history, of many failures and of a wide job"),
			trace:      pathFlag(flags, "trace", "also write every barrier event to `FILE`, in the Chrome trace format, for Perfetto"),
			scenario:   addScenarioFlags(flags),
		}
		return r.run
	},
}

type runFlags struct {
	format     *string
	checkpoint *int64
	all        *bool
	trace      *string
	scenario   *scenarioFlags
}

// Past manyRows the result is most of the heap, which garbage would double. So
// garbage may then add only thriftyGC percent.
const manyRows, thriftyGC = 1_000_000, 25

func (r *runFlags) run(ctx context.Context, env *env, operand string) error {
	if *r.checkpoint != 0 && *r.format != formatTable {
		return usagef("--checkpoint is for the table; --format %s has every checkpoint", *r.format)
	}
	scenario, err := r.scenario.load(env, operand)
	if err != nil {
		return err
	}
	if past := scenario.Variants[0].Observed; past != nil { // this command gives no verdict, which would say it
		if v := verdict.OfHistory(past, verdict.Goals{}); v.Status == verdict.Problems {
			env.note("note: %s The runs may not show that; `verify` has the whole verdict.", plain.Text(words.Stop(verdict.Claim(v.Findings[0].Text))))
		}
	}
	if runs.MostRows(scenario.Variants) > manyRows {
		defer debug.SetGCPercent(debug.SetGCPercent(thriftyGC))
	}
	all, err := r.simulate(ctx, env, operand, scenario)
	if err == nil && *r.format != formatCSV {
		err = runs.Expect(ctx, scenario.Variants, all, r.scenario.runOptions(env))
	}
	if err != nil {
		return err
	}
	if note := runs.ReductionNote(runs.Reductions(all)...); note != "" && *r.format != formatTable {
		env.note("%s", note)
	}
	switch *r.format {
	case formatJSON:
		return runs.WriteJSON(env.stdout, scenario.Name, all)
	case formatCSV:
		return runs.WriteCSV(env.stdout, all)
	}
	if err := checkChosen(env, all, *r.checkpoint); err != nil {
		return err
	}
	tables.WriteRuns(env.stdout, scenario, all, tables.Detail{Checkpoint: *r.checkpoint, All: *r.all})
	return nil
}

// simulate runs the variants, and writes their trace if that is asked for.
func (r *runFlags) simulate(ctx context.Context, env *env, operand string, scenario *loader.Scenario) (all []runs.Run, err error) {
	options := r.scenario.runOptions(env)
	switch *r.trace {
	case "":
		return runs.All(ctx, scenario.Variants, options)
	case "-":
		return nil, usagef("--trace needs a file, since the results go to standard output")
	}
	if err := prepareFile("--trace", *r.trace, operand, *r.scenario.flinkConf); err != nil {
		return nil, err
	}
	err = atomicfile.Write(*r.trace, func(w io.Writer) error {
		all, err = chrometrace.Run(ctx, w, scenario, options)
		return err
	})
	if err == nil {
		env.note("wrote %s; open it in Perfetto", *r.trace)
	}
	return all, err
}

// checkChosen refuses a --checkpoint that no variant has, and warns of those that lack it.
func checkChosen(env *env, all []runs.Run, id int64) error {
	var lacking []string
	var last int64
	for _, run := range all {
		if _, ok := run.Checkpoint(id); !ok && id != 0 {
			lacking = append(lacking, fmt.Sprintf("variant %s has no checkpoint %d", units.Quote(run.Variant), id))
		}
		if n := len(run.Checkpoints); n > 0 {
			last = max(last, run.Checkpoints[n-1].ID)
		}
	}
	switch {
	case len(lacking) < len(all):
		env.warn(lacking...)
		return nil
	case last == 0:
		return usagef("--checkpoint: no checkpoint was triggered")
	default:
		return usagef("--checkpoint: there is no simulated checkpoint %d; the last is %d", id, last)
	}
}
