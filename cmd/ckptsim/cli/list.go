package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/text/layout"
	"github.com/ckptsim/ckptsim/scenarios"
)

var listCommand = command{
	name:     "list",
	summary:  "list the built-in scenarios",
	help:     "Lists the built-in scenarios, with a few to start with first.\nEach shows one thing, and its name serves in place of a file.",
	examples: []string{"ckptsim list", "ckptsim list --format json"},
	setup: func(flags *pflag.FlagSet) action {
		format := formatFlag(flags, formatTable, formatJSON)
		return func(_ context.Context, env *env, _ string) error { return list(env, *format) }
	},
}

// starters show the main ideas, in the order in which to meet them.
var starters = []string{"healthy", "slow-keyed", "hot-key", "slow-storage", "restart-loop"}

func list(env *env, format string) error {
	type entry struct {
		Name        string   `json:"name"`
		Description string   `json:"description"`
		Variants    []string `json:"variants"`
	}
	var entries []entry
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
	}
	if format == formatJSON {
		return env.writeJSON(struct {
			Format    int     `json:"format"`
			Scenarios []entry `json:"scenarios"`
		}{1, entries})
	}
	first, rest := layout.New(layout.Left("Start with"), layout.Left("Shows")), layout.New(layout.Left("More scenarios"), layout.Left("Shows"))
	for _, name := range starters {
		first.Row(name, entries[slices.IndexFunc(entries, func(e entry) bool { return e.Name == name })].Description)
	}
	for _, e := range entries {
		if !slices.Contains(starters, e.Name) {
			rest.Row(e.Name, e.Description)
		}
	}
	fmt.Fprint(env.stdout, first, "\n", rest, "\nNext: `ckptsim compare slow-keyed` runs one, and `ckptsim show slow-keyed` prints its file.\n")
	return nil
}
