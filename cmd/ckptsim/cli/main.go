// Package cli is the ckptsim command. A program with barrier policies of its own
// gets every command by calling [Main]:
//
//	func main() { os.Exit(cli.Main(myPolicy())) }
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ckptsim/ckptsim/internal/host/atomicfile"
	"github.com/ckptsim/ckptsim/internal/host/version"
	"github.com/ckptsim/ckptsim/internal/text/suggest"
	"github.com/ckptsim/ckptsim/internal/text/units"
	"github.com/ckptsim/ckptsim/model/barrier"
)

// grace is how long an interrupted command has to hand over what it finished.
const grace = 700 * time.Millisecond

// Main runs the command in [os.Args] and returns the exit status: 0 done, 1 the
// work failed or a goal was missed, 2 wrong usage or input, 130 interrupted.
// Scenarios can name the given policies, beside Flink's own, with `policy: NAME`.
func Main(policies ...barrier.Spec) int {
	// A closed pipe then shows as a failed write, and files are still finished.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	env := newEnv(os.Stdin, os.Stdout, os.Stderr, policies)
	done := make(chan int, 1)
	go func() { done <- execute(ctx, env, os.Args[1:]) }()
	select {
	case code := <-done:
		return code
	case <-ctx.Done():
	}
	select {
	case code := <-done:
		return code
	case <-time.After(grace): // it waits on a terminal, or in code that cannot be stopped
		atomicfile.Abandon()
		return env.report(errInterrupted)
	}
}

// execute runs one command line, and returns its exit status.
func execute(ctx context.Context, env *env, args []string) int {
	err := dispatch(ctx, env, args)
	env.progress.clear()
	if flushed := env.stdout.Flush(); err == nil && flushed != nil {
		err = flushed
	}
	if ctx.Err() != nil && err != nil {
		err = errInterrupted
	}
	return env.report(err)
}

func dispatch(ctx context.Context, env *env, args []string) error {
	if len(args) == 0 {
		writeOverview(env.stderr)
		return badInput(errSaid)
	}
	switch name := args[0]; name {
	case "--version", "-version", "-v", "-V", "version":
		fmt.Fprintln(env.stdout, "ckptsim", version.Number)
		return nil
	case cobra.ShellCompRequestCmd:
		return complete(env, args)
	case "--help", "-help", "-h", "help":
		if len(args) == 1 || args[1] == "help" || strings.HasPrefix(args[1], "-") {
			writeOverview(env.stdout)
			return nil
		}
		args = []string{args[1], "--help"}
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		return unknownCommand(args[0])
	}
	return commands[i].run(ctx, env, args[1:])
}

func commandNames() (names []string) {
	for _, c := range commands {
		names = append(names, c.name)
	}
	return names
}

func unknownCommand(name string) error {
	if strings.HasPrefix(name, "-") {
		return usagef("flags go after the command, as in `ckptsim run slow-keyed --seed 2`; see `ckptsim --help`")
	}
	if _, err := os.Stat(name); err == nil || isBuiltin(name) {
		return usagef("%s is no command; did you mean `ckptsim run %s`?", units.Quote(name), name)
	}
	if near, ok := suggest.Nearest(name, commandNames()); ok {
		return usagef("unknown command %s; did you mean `%s`?", units.Quote(name), near)
	}
	return usagef("unknown command %s; `ckptsim --help` lists them", units.Quote(name))
}

func (c command) run(ctx context.Context, env *env, args []string) error {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := c.setup(flags)
	help := flags.BoolP("help", "h", false, "show this help")

	err := flags.Parse(args)
	if *help {
		c.writeHelp(env.stdout, flags)
		return nil
	}
	optional := c.operand == "" || strings.HasPrefix(c.operand, "[")
	allowed := c.mostOperands()
	switch {
	case err != nil:
		err = explainFlag(err, flags)
	case flags.NArg() == 0 && !optional:
		err = fmt.Errorf("%s needs %s", c.name, c.operand)
	case flags.NArg() > allowed:
		err = fmt.Errorf("unexpected argument %s", units.Quote(flags.Arg(allowed)))
	default:
		return act(ctx, env, flags.Arg(0))
	}
	return usagef("%w\nusage: %s; see `ckptsim %s --help`", err, c.synopsis(), c.name)
}

// explainFlag adds the mend to pflag's errors.
func explainFlag(err error, flags *pflag.FlagSet) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name, dashes := unknown.GetSpecifiedName(), "--"
	if short := unknown.GetSpecifiedShortnames(); short != "" {
		name, _, _ = strings.Cut(short, "=")
		dashes = "-"
	}
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	if near, ok := suggest.Nearest(name, names); ok {
		return fmt.Errorf("unknown flag %s%s; did you mean `--%s`?", dashes, name, near)
	}
	return fmt.Errorf("unknown flag %s%s", dashes, name)
}
