package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/lab/primer"
)

var primerCommand = command{
	name:     "primer",
	summary:  "read how Flink's checkpoints work, in ten minutes",
	help:     "Prints the primer and its glossary, for those who are new to Flink. In the workbench, each lab\nlinks to the same text with its pictures.",
	examples: []string{"ckptsim primer | more"},
	setup: func(*pflag.FlagSet) action {
		return func(_ context.Context, env *env, _ string) error {
			primer.WriteText(env.stdout)
			return nil
		}
	},
}
