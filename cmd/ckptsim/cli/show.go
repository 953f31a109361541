package cli

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/scenarios"
)

var showCommand = command{
	name:     "show",
	operand:  "NAME",
	summary:  "print a built-in scenario's file, to copy and edit",
	help:     "Prints the file of a built-in scenario. Its comments say what to look at.",
	examples: []string{"ckptsim show slow-keyed > my-job.yaml"},
	names:    scenarios.Names,
	setup:    func(*pflag.FlagSet) action { return show },
}

func show(_ context.Context, env *env, name string) error {
	data, ok := scenarios.Builtin(name)
	if !ok {
		return unknownScenario("no built-in scenario", name)
	}
	_, err := env.stdout.Write(data)
	return err
}
