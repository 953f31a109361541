package cli

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/scenarios"
)

var listCommand = command{
	name:     "list",
	summary:  "list the built-in scenarios",
	help:     "Lists the built-in scenarios. Each shows one thing, and its name serves in place of a file.",
	examples: []string{"ckptsim list", "ckptsim list --format json"},
	setup: func(flags *pflag.FlagSet) action {
		format := formatFlag(flags, formatTable, formatJSON)
		return func(_ context.Context, env *env, _ string) error { return list(env, *format) }
	},
}

func list(env *env, format string) error {
	type entry struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Variants    []string `json:"variants"`
	}
	var entries []entry
	table := layout.New(layout.Left("Scenario"), layout.Left("Shows"))
	for _, name := range scenarios.Names() {
		data, _ := scenarios.Builtin(name)
		scenario, err := scenarios.Load(name, data, scenarios.Options{})
		if err != nil {
			return err
		}
		e := entry{Name: name, Description: scenario.Description}
		for _, v := range scenario.Variants {
			e.Variants = append(e.Variants, v.Name)
		}
		entries = append(entries, e)
		table.Row(name, scenario.Description)
	}
	if format == formatJSON {
		return env.writeJSON(struct {
			Format    int     `json:"format"`
			Scenarios []entry `json:"scenarios"`
		}{1, entries})
	}
	fmt.Fprint(env.stdout, table)
	return nil
}
